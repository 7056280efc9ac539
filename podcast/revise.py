"""Changing a script by instruction. A line that is not changed stays the same, and so keeps its speech."""

import re
from dataclasses import replace

from deercore.chat import BadReply, UnusableReply, within_window
from deercore.prompts import Prompt
from deercore.report import Report
from deercore.revision.instruction import Part, length_asked, locate, require_length
from deercore.run import Run
from deercore.statements import statements
from deercore.tasks import gather_or_cancel
from podcast.script import Line, Script
from podcast.writers.builtin import BuiltinWriter
from podcast.writers.model.checking import Editor, with_sources
from podcast.writers.model.desk import Desk
from podcast.writers.model.dialogue import read_turns
from podcast.writers.model.excerpts import Excerpt, Excerpts, as_text
from podcast.writers.model.fitting import trimmed
from podcast.writers.model.turn import Turn, without_gaps

# A longer chapter is edited in pieces, so that the model can give each one back whole.
LONGEST_PART_SECONDS = 120
SOURCE_TOKENS = 900
# What is left of a part that the model could not shorten, and that is cut instead.
SHORTENED = 0.6


async def revise_script(run: Run, report: Report, script: Script, instruction: str) -> Script:
    """Raises a DeercastError, and changes nothing, if the model cannot follow the instruction."""
    reviser = _Reviser(run, report, script, instruction)
    parts = _parts(script, reviser.desk)
    outline = [Part(lines[0].chapter, "\n".join(line.text for line in lines)) for lines in parts]
    chosen = await locate(reviser.desk.chat, instruction, outline, "script", script.locale)
    revised = dict(zip(chosen, await gather_or_cancel(reviser.revised(parts[at]) for at in chosen), strict=True))
    if all(lines == parts[at] for at, lines in revised.items()):
        raise UnusableReply(
            "The script is as it was: the model changed nothing, or nothing that the report supports.",
            "Say more exactly what should change, or edit script.json yourself.",
        )
    return script.model_copy(
        update={"lines": [line for at, part in enumerate(parts) for line in revised.get(at, part)]}
    )


def _parts(script: Script, desk: Desk) -> list[list[Line]]:
    """The script's chapters, with each line naming its own."""
    parts: list[list[Line]] = []
    chapter, seconds = "", 0.0
    for line in script.lines:
        if not parts or line.chapter not in ("", chapter) or seconds > LONGEST_PART_SECONDS:
            parts.append([])
            chapter, seconds = line.chapter or chapter, 0
        parts[-1].append(line.model_copy(update={"chapter": chapter}))
        seconds += desk.time(line.text)
    return parts


class _Reviser:
    def __init__(self, run: Run, report: Report, script: Script, instruction: str) -> None:
        self.desk = Desk(run, report, script.locale)
        self._instruction = instruction
        builtin = BuiltinWriter(run, report, script.locale)
        self._excerpts = Excerpts(report, statements(report))
        self._editor = Editor(self.desk, self._excerpts, builtin)
        self._show = script.show
        self._disclosure = builtin.sign_off()[0].text

    async def revised(self, lines: list[Line]) -> list[Line]:
        desk, before = self.desk, list(map(Turn.of, lines))
        try:
            turns = await self._rewritten(before)
        except UnusableReply:
            if length_asked(self._instruction) != "shorter":
                raise
            turns = before
        if length_asked(self._instruction) == "shorter" and desk.seconds(turns) >= desk.seconds(before):
            desk.warn(f'The model could not shorten "{lines[0].chapter}", so its last lines were cut.')
            turns = trimmed(before, desk.seconds(before) * SHORTENED, 0, desk)
        return [
            turn.line().model_copy(update={"chapter": lines[0].chapter})
            for turn in self._with_essentials(turns, before)
        ]

    async def _rewritten(self, before: list[Turn]) -> list[Turn]:
        desk = self.desk
        cited = [name for name in dict.fromkeys(n for turn in before for n in turn.sources) if name in desk.passages]
        reply_tokens = desk.reply_tokens(desk.seconds(before) * 1.5 + 20)
        text = " ".join(turn.text for turn in before)
        unchanged = {turn.text: turn for turn in before}
        shown: list[Excerpt] = []

        def build(room: int) -> Prompt:
            # Shortening needs no new facts, and a small model given some starts to tell them.
            half = 0 if length_asked(self._instruction) == "shorter" else min(room, SOURCE_TOKENS) // 2
            own = self._excerpts.about(text, cited, half)
            asked_for = self._excerpts.about(self._instruction, desk.passages, half)
            shown[:] = own + [excerpt for excerpt in asked_for if excerpt not in own]
            script = "\n".join(f"{desk.names[turn.speaker]}: {turn.text}" for turn in before)
            return desk.prompt("revise", excerpts=as_text(shown), script=script, instruction=self._instruction)

        def parse(reply: str) -> list[Turn]:
            if re.fullmatch(r"\W*REMOVED\W*", reply) and not length_asked(self._instruction):
                return []
            turns = read_turns(reply, desk, before[0].speaker, verbatim=unchanged)
            if not turns:
                raise BadReply("Give the lines, each starting with its host's name and a colon.")
            after = " ".join(turn.text for turn in turns)
            desk.require_language(after)
            require_length(self._instruction, text, after)
            return turns

        turns = await within_window(
            desk.chat,
            build,
            lambda prompt: desk.chat.ask(prompt, parse, role="write", max_tokens=reply_tokens, temperature=0.3),
            reply_tokens,
        )
        block_ids = list(dict.fromkeys([*cited, *(excerpt.block_id for excerpt in shown)]))

        async def settle(turn: Turn) -> Turn | None:
            if earlier := unchanged.get(turn.text):
                return replace(earlier, speaker=turn.speaker)
            return await self._editor.sound(turn)

        checked = without_gaps(await gather_or_cancel(map(settle, with_sources(turns, block_ids, desk))))
        return checked if checked or not turns else before

    def _with_essentials(self, turns: list[Turn], before: list[Turn]) -> list[Turn]:
        """The show is still named at its start, and the voices are still said to be synthetic."""
        if self._show in before[0].text and not any(self._show in turn.text for turn in turns[:2]):
            turns = [before[0], *turns]
        disclosing = [turn for turn in before if turn.text == self._disclosure]
        if disclosing and not any(turn.text == self._disclosure for turn in turns):
            last = [turn for turn in turns[-1:] if turn.text == before[-1].text]
            turns = [*turns[: len(turns) - len(last)], *disclosing, *last]
        return turns
