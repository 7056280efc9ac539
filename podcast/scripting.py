"""The script stage: choosing the writer, joining its segments, and recording their checks."""

from collections.abc import Mapping

from deercore.errors import InputError
from deercore.facts import Check, FactChecker, record_checks
from deercore.report import Report
from deercore.run import Run
from podcast.files import SCRIPT_FILE
from podcast.pace import line_seconds
from podcast.plan import JINGLE_SECONDS, EpisodePlan, Writer
from podcast.script import HOSTS, Line, Script
from podcast.script_file import script_json

WRITING_OPTIONS = {
    "minutes",
    "language",
    "format",
    "audience",
    "focus",
    "show_name",
    "male_name",
    "female_name",
    "strict",
}
LENGTH_TOLERANCE = 0.1


def script_key(run: Run, report: Report) -> str:
    options = run.options.model_dump(include=WRITING_OPTIONS)
    return run.writing_key(report.model_dump(exclude_defaults=True), options)


def choose_writer(run: Run, report: Report, language: str) -> Writer:
    if run.chat:
        from podcast.writers.model import ModelWriter

        return ModelWriter(run, report, language)
    from podcast.writers.builtin import BuiltinWriter

    return BuiltinWriter(run, report, language)


def talk_seconds(run: Run) -> float:
    return run.options.minutes * 60 - JINGLE_SECONDS


def episode_seconds(script: Script) -> float:
    return JINGLE_SECONDS + sum(line_seconds(line.text, script.locale) for line in script.lines)


def join_segments(run: Run, plan: EpisodePlan, segments: list[list[Line]]) -> Script:
    if not any(line.sources for lines in segments for line in lines):
        raise InputError(
            "The report has no statement that can be told aloud.",
            "Give a report with some running text, or name a chat model in OPENAI_MODEL.",
        )
    names = zip(HOSTS, (run.options.male_name, run.options.female_name), strict=True)
    return Script(
        locale=plan.language,
        title=plan.title,
        show=run.options.show_name,
        hosts={host: name for host, name in names if name},
        lines=[line for lines in segments for line in lines],
    )


def warn_about_length(run: Run, script: Script) -> None:
    asked, minutes = run.options.minutes, episode_seconds(script) / 60
    if minutes < asked * (1 - LENGTH_TOLERANCE):
        run.warn(
            "script",
            f"The report fills about {minutes:.1f} of the {asked:g} minutes asked for, so the episode is shorter.",
        )
    elif minutes > asked * (1 + LENGTH_TOLERANCE):
        run.warn("script", f"The episode runs about {minutes:.1f} minutes, over the {asked:g} asked for.")


def save_script(run: Run, report: Report, script: Script, findings: Mapping[str, list[Check]]) -> None:
    run.write("script", SCRIPT_FILE, script_json(script))
    check_script(run, report, script, findings)
    run.folder.record.writer = run.chat.model if run.chat else "builtin"
    run.finish("script", script_key(run, report))


def check_script(run: Run, report: Report, script: Script, findings: Mapping[str, list[Check]]) -> None:
    """Record each line's checks, with the writer's `findings` on its drafts. A user's edit is only warned of."""
    checker = FactChecker(report)
    everything = list(report.passages())
    checks = {}
    for number, line in enumerate(script.lines, 1):
        own = checker.check(line.text, line.sources or everything, language=script.locale)
        checks[number] = own + findings.get(line.text, [])
        for check in own:
            if not check.ok:
                run.warn("script", f"Line {number} does not match the report: {check.finding}")
    record_checks(run.folder, "script", checks)
    run.folder.record.model_share = script.model_share()
