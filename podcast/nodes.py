"""The podcast graph's states and nodes."""

import asyncio
import operator
from functools import cached_property
from typing import Annotated, Any, TypedDict

from langgraph.types import Send

from deercore.errors import SpeechError
from deercore.report import Report
from deercore.run import Run
from podcast.booth import Booth
from podcast.files import AUDIO_FILE, SCRIPT_FILE
from podcast.plan import EpisodePlan, Segment, Writer
from podcast.recording import audio_key, record_episode
from podcast.script import Line, Script
from podcast.script_file import read_script
from podcast.scripting import (
    check_script,
    choose_writer,
    episode_seconds,
    join_segments,
    save_script,
    script_key,
    talk_seconds,
    warn_about_length,
)


class EpisodeInput(TypedDict, total=False):
    """A report to write a script from, or a finished script."""

    report: Report
    script: Script


class EpisodeState(EpisodeInput, total=False):
    language: str
    needs_audio: bool


class ScriptState(EpisodeState, total=False):
    plan: EpisodePlan
    written: Annotated[list[tuple[int, list[Line]]], operator.add]


class SegmentTask(TypedDict):
    plan: EpisodePlan
    segment: Segment


class EpisodeNodes:
    _writer: Writer

    def __init__(self, run: Run, booth: Booth | None = None) -> None:
        self._run = run
        self._given_booth = booth
        self._seconds_written = 0.0

    @cached_property
    def _booth(self) -> Booth:
        return self._given_booth or Booth(self._run)

    async def prepare(self, state: EpisodeInput) -> EpisodeState:
        """Find out what an earlier run left to do."""
        run = self._run
        if "script" in state:
            return self._with_script(Script.model_validate(state["script"]))
        report = Report.model_validate(state["report"])
        if run.reuse("script", script_key(run, report)):
            script = read_script(run.folder.path / SCRIPT_FILE)
            if run.folder.is_edited(SCRIPT_FILE):
                run.inform(f"Following your edits to {SCRIPT_FILE}.")
                run.begin("script")
                await asyncio.to_thread(check_script, run, report, script, {})
                run.accept_edit("script", SCRIPT_FILE)
            return self._with_script(script)
        language = run.options.language or report.language
        return {"report": report, "language": language, "needs_audio": not run.options.script_only}

    def route(self, state: EpisodeState) -> list[str]:
        if "script" not in state:
            return ["script", "mix"] if state["needs_audio"] else ["script"]
        return ["speak", "mix"] if state["needs_audio"] else []

    async def plan(self, state: ScriptState) -> ScriptState:
        self._run.begin("script")
        self._writer = await asyncio.to_thread(choose_writer, self._run, state["report"], state["language"])
        return {"plan": await self._writer.plan(talk_seconds(self._run))}

    def fan_out(self, state: ScriptState) -> list[Send]:
        return [Send("write", SegmentTask(plan=state["plan"], segment=segment)) for segment in state["plan"].segments]

    async def write(self, state: SegmentTask) -> ScriptState:
        """Write and check one segment, and start its speech."""
        plan, segment = state["plan"], state["segment"]
        position = plan.segments.index(segment)
        lines = [line.model_copy(update={"chapter": segment.title}) for line in await self._writer.write(plan, segment)]
        if not self._run.options.script_only:
            self._booth.start(position, lines, plan.language, last=position == len(plan.segments) - 1)
        self._seconds_written += segment.seconds
        self._run.progress("script", self._seconds_written, sum(part.seconds for part in plan.segments))
        return {"written": [(position, lines)]}

    async def assemble(self, state: ScriptState) -> ScriptState:
        run = self._run
        segments = [lines for _, lines in sorted(state["written"], key=operator.itemgetter(0))]
        script = join_segments(run, state["plan"], segments)
        warn_about_length(run, script)
        if run.options.script_only and (run.folder.path / AUDIO_FILE).exists():
            run.inform(f"{AUDIO_FILE} is from an earlier script. Run without --script-only to make it again.")
        save_script(run, state["report"], script, self._writer.findings)
        self._hand_over(script)
        return {"script": script}

    async def speak(self, state: EpisodeState) -> dict[str, Any]:
        self._booth.start(0, state["script"].lines, state["language"], last=True)
        self._hand_over(state["script"])
        return {}

    async def mix(self, state: EpisodeState) -> dict[str, Any]:
        try:
            await record_episode(self._run, self._booth, state["language"])
        except SpeechError:
            # Raising now would cancel the writing, and the script is worth having without its audio.
            await self._booth.script
            raise
        finally:
            await self._booth.close()
        return {}

    def _with_script(self, script: Script) -> EpisodeState:
        run = self._run
        needs_audio = not (run.options.script_only or run.reuse("audio", audio_key(run, script)))
        return {"script": script, "language": script.locale, "needs_audio": needs_audio}

    def _hand_over(self, script: Script) -> None:
        self._booth.expected_seconds = episode_seconds(script)
        self._booth.script.set_result(script)
