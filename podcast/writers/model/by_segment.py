"""Drafting for a capable model: it writes a whole segment as dialogue, knowing what comes before and after."""

from deercore.chat import BadReply, within_window
from deercore.prompts import Prompt
from deercore.statements.ranking import content_terms
from podcast.pace import words_for
from podcast.plan import EpisodePlan, Segment
from podcast.writers.builtin.selection import Frame
from podcast.writers.model.checking import with_sources
from podcast.writers.model.desk import Desk
from podcast.writers.model.dialogue import read_turns, without_ceremony
from podcast.writers.model.excerpts import Excerpt, Excerpts, as_text
from podcast.writers.model.turn import CURIOUS, EXPLAINER, Turn, other

# Enough to choose from, without burying the points in it.
SOURCE_TOKENS_A_SECOND = 22
FEWEST_SOURCE_TOKENS = 600
TURN_SECONDS = 7
# How many parts on either side a segment is told of.
NEIGHBOURS = 5
# Dialogue that takes less of its vocabulary than this from the passages is about something else.
ON_SUBJECT = 0.15
TEMPERATURE = 0.7


class SegmentDrafter:
    def __init__(self, desk: Desk, excerpts: Excerpts, frame: Frame) -> None:
        self._desk = desk
        self._excerpts = excerpts
        self._frame = frame

    async def draft(self, plan: EpisodePlan, segment: Segment, seconds: float, so_far: list[Turn]) -> list[Turn]:
        desk = self._desk
        reply_tokens = desk.reply_tokens(seconds)
        wanted = max(round((seconds + desk.seconds(so_far)) * SOURCE_TOKENS_A_SECOND), FEWEST_SOURCE_TOKENS)
        first = other(so_far[-1].speaker) if so_far else EXPLAINER if segment.kind == "opening" else CURIOUS
        shown: list[Excerpt] = []

        def build(room: int) -> Prompt:
            shown[:] = self._choose(plan, segment, min(room, wanted))
            return desk.prompt(
                "segment",
                kind=segment.kind,
                outline=_running_order(plan, segment),
                excerpts=as_text(shown),
                so_far="\n".join(f"{desk.names[turn.speaker]}: {turn.text}" for turn in so_far),
                words=words_for(seconds, desk.language),
                turns=max(2, 2 * round(seconds / TURN_SECONDS / 2)),
            )

        def parse(reply: str) -> list[Turn]:
            read = (turn.reworded(without_ceremony(turn.text, desk)) for turn in read_turns(reply, desk, first))
            turns = [turn for turn in read if turn.text]
            if len({turn.speaker for turn in turns}) < (1 if so_far else 2):
                names = " or ".join(f'"{name}:"' for name in desk.names.values())
                raise BadReply(f"Both hosts must speak, and each line must start with {names}.")
            text = " ".join(turn.text for turn in turns)
            desk.require_language(text)
            used = desk.terms(text)
            known = content_terms(f"{plan.title} {as_text(shown)}", desk.report.language)
            if not desk.translating and len(used & known) <= ON_SUBJECT * len(used):
                raise BadReply("It strayed from the report. Talk about what the report says.")
            return turns

        turns = await within_window(
            desk.chat,
            build,
            lambda prompt: desk.chat.ask(
                prompt,
                parse,
                role="write",
                max_tokens=reply_tokens,
                attempts=1 if so_far else 3,
                temperature=TEMPERATURE,
                partial=True,
            ),
            reply_tokens,
        )
        return with_sources(turns, list(dict.fromkeys(excerpt.block_id for excerpt in shown)), desk)

    def _choose(self, plan: EpisodePlan, segment: Segment, tokens: int) -> list[Excerpt]:
        if segment.kind == "body":
            return self._excerpts.choose(segment.block_ids, tokens)
        kept = self._frame.opening if segment.kind == "opening" else self._frame.takeaways
        wanted = " ".join([plan.hook, *(statement.text for statement in kept)])
        near = self._excerpts.about(wanted, segment.block_ids, tokens // 2)
        return near + [each for each in self._excerpts.choose(segment.block_ids, tokens // 2) if each not in near]


def _running_order(plan: EpisodePlan, segment: Segment) -> str:
    rows = [f"Episode: {plan.title}", *[f"Hook: {plan.hook}"] * bool(plan.hook)]
    for part in plan.segments:
        if part.kind == "body" and abs(part.index - segment.index) <= NEIGHBOURS:
            mark = "NOW" if part.index == segment.index else "told" if part.index < segment.index else "to come"
            rows.append(f"- ({mark}) {part.title}{': ' * bool(part.angle)}{part.angle}")
    return "\n".join(rows)
