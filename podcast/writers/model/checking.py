"""Naming each line's passages and holding it against them. A line that fails is rewritten, then replaced."""

from collections.abc import Sequence
from dataclasses import replace

from deercore.chat import BadReply, PromptTooLong, UnusableReply, within_window
from deercore.facts import Check, judge_claims
from deercore.tasks import gather_or_cancel
from deercore.text import sentences, word_count
from podcast.writers.builtin import BuiltinWriter
from podcast.writers.model.desk import Desk
from podcast.writers.model.dialogue import read_line
from podcast.writers.model.excerpts import Excerpts, as_text
from podcast.writers.model.turn import Turn, without_gaps

MOST_SOURCES = 4
# A passage is a sentence's source if it shares this much of what the closest passage shares.
NEARLY_AS_CLOSE = 0.7
SAME_SUBJECT_TERMS = 2
SOURCE_TOKENS = 700
SHOWN_CHARACTERS = 60


def with_sources(turns: list[Turn], block_ids: Sequence[str], desk: Desk) -> list[Turn]:
    """Each turn with the passages, of those the model was shown, whose words it uses.

    The model is not asked: it would name whichever passage made its figure pass, or none.
    """
    found: list[tuple[str, ...]] = []
    for at, turn in enumerate(turns):
        own = [name for part in sentences(turn.text, desk.language) for name in _closest(part, block_ids, desk)]
        # "About 4000." takes its subject from the question before it.
        own = own or _closest(f"{turns[at - 1].text if at else ''} {turn.text}", block_ids, desk)
        found.append(_widened(replace(turn, sources=tuple(dict.fromkeys(own))), block_ids, desk))
    # A reaction belongs to what was just said, and a first question to its answer.
    nearest = next(filter(None, found), tuple(block_ids[:1]))
    return [replace(turn, sources=(nearest := own or nearest)) for turn, own in zip(turns, found, strict=True)]


def faults(turn: Turn, desk: Desk) -> list[Check]:
    return [check for check in desk.checker.check(turn.text, turn.sources, language=desk.language) if not check.ok]


def _widened(turn: Turn, block_ids: Sequence[str], desk: Desk) -> tuple[str, ...]:
    """The turn's sources, with any other passage on its subject that its figures need."""
    if desk.translating:
        # A translation shares little more than digits and names with its passage, and perhaps not those.
        return tuple(block_ids) if not turn.sources or faults(turn, desk) else turn.sources
    words = {term for term in desk.terms(turn.text) if term.isalpha()}
    sources, failed = turn.sources, len(faults(turn, desk))
    for name in block_ids:
        if failed and name not in sources and len(words & desk.block_terms(name)) >= SAME_SUBJECT_TERMS:
            left = len(faults(replace(turn, sources=(*sources, name)), desk))
            if left < failed:
                sources, failed = (*sources, name), left
    return sources


def _closest(text: str, block_ids: Sequence[str], desk: Desk) -> list[str]:
    wanted = desk.terms(text)
    shared = {name: wanted & desk.block_terms(name) for name in block_ids}
    holders = {term: sum(term in terms for terms in shared.values()) for term in wanted}
    closeness = {name: sum(holders[term] ** -0.5 for term in sorted(terms)) for name, terms in shared.items() if terms}
    best = sorted(closeness, key=lambda name: -closeness[name])[:MOST_SOURCES]
    return [name for name in best if closeness[name] >= NEARLY_AS_CLOSE * closeness[best[0]]]


class Editor:
    def __init__(self, desk: Desk, excerpts: Excerpts, builtin: BuiltinWriter) -> None:
        self._desk = desk
        self._excerpts = excerpts
        self._builtin = builtin
        # The failed checks of lines that are gone without a successor.
        self.dropped: list[Check] = []

    async def checked(self, turns: list[Turn]) -> list[Turn]:
        return without_gaps(await gather_or_cancel(map(self.sound, turns)))

    async def sound(self, turn: Turn) -> Turn | None:
        """The turn, or what takes its place. It is never a wording that failed."""
        if turn.writer != "model":
            return turn
        verdicts = await self._verdicts(turn)
        failed = _as_draft(verdicts, turn)
        if not failed:
            return replace(turn, findings=(*turn.findings, *verdicts))
        if rewritten := await self._rewritten(turn, failed):
            verdicts = await self._verdicts(rewritten)
            if all(check.ok for check in verdicts):
                return replace(rewritten, findings=(*failed, *verdicts))
            failed += _as_draft(verdicts, rewritten)
        return self._replaced(turn, failed)

    async def _verdicts(self, turn: Turn) -> list[Check]:
        desk = self._desk
        if (failed := faults(turn, desk)) or not desk.options.strict:
            return failed
        return await judge_claims(desk.chat, turn.text, {name: desk.passages[name].block.text for name in turn.sources})

    async def _rewritten(self, turn: Turn, failed: list[Check]) -> Turn | None:
        desk = self._desk
        reply_tokens = desk.reply_tokens(desk.time(turn.text))

        def parse(reply: str) -> str:
            text = read_line(reply, desk)
            if not text or word_count(text) > 2 * word_count(turn.text) + 15:
                raise BadReply("Give the one line.")
            if len(desk.terms(text) & desk.terms(turn.text)) < min(2, len(desk.terms(turn.text)) // 2):
                raise BadReply("Keep to what the line is about.")
            desk.require_language(text)
            return text

        try:
            text = await within_window(
                desk.chat,
                lambda room: desk.prompt(
                    "mend",
                    source=as_text(self._excerpts.about(turn.text, turn.sources, min(room, SOURCE_TOKENS))),
                    line=turn.text,
                    findings=[check.finding for check in failed],
                ),
                lambda prompt: desk.chat.ask(
                    prompt, parse, role="write", max_tokens=reply_tokens, attempts=1, temperature=0.2
                ),
                reply_tokens,
            )
        except (UnusableReply, PromptTooLong):
            return None
        return replace(turn, text=text)

    def _replaced(self, turn: Turn, failed: list[Check]) -> Turn | None:
        desk = self._desk
        can_restate = not (desk.translating or turn.asks)
        line = self._builtin.restate(list(turn.sources), turn.text) if can_restate else None
        fate = "replaced with the report's own words" if line else "dropped"
        desk.warn(f'A line failed the fact check and was {fate}: "{turn.text[:SHOWN_CHARACTERS]}". {failed[0].finding}')
        if line is None:
            self.dropped += failed
            return None
        return replace(Turn.of(line), speaker=turn.speaker, findings=tuple(failed))


def _as_draft(verdicts: list[Check], turn: Turn) -> list[Check]:
    return [check.model_copy(update={"draft": turn.text}) for check in verdicts if not check.ok]
