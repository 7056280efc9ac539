"""What a conversion would spend, found without calling any service or writing any file."""

from pydantic import BaseModel

from deercast.conversion import Conversion
from deercast.pipeline import check_language, has_model
from deercore.errors import DeercastError
from deercore.report import Report
from deercore.run import Run
from deercore.run_folder import RunFolder
from podcast.scripting import talk_seconds
from podcast.writers.builtin import BuiltinWriter

TYPICAL_SLIDES = 14
# Cover, agenda and sources are made by code.
SLIDES_WITHOUT_A_CALL = 3


class Estimate(BaseModel):
    """Before retries and before what the cache already holds."""

    input: str
    unchanged: bool = False
    error: str = ""
    model_calls: int = 0
    speech_calls: int = 0
    speech_characters: int = 0


async def estimate(conversion: Conversion) -> Estimate:
    found = Estimate(input=", ".join(conversion.inputs))
    try:
        found.unchanged = conversion.unchanged() is not None
        if not found.unchanged:
            await _count(conversion, (await conversion.read()).report, found)
    except DeercastError as error:
        found.error = str(error)
    return found


async def _count(conversion: Conversion, report: Report, found: Estimate) -> None:
    options = conversion.options
    check_language(options, report.language)
    with_model = has_model(options)
    if options.wants_podcast:
        # A model writes to the same budget, so the built-in writer's script stands for its length too.
        run = Run(options, RunFolder(conversion.folder))
        writer = BuiltinWriter(run, report, report.language)
        plan = await writer.plan(talk_seconds(run))
        lines = [line for segment in plan.segments for line in await writer.write(plan, segment)]
        if with_model:
            found.model_calls += 1 + len(plan.segments) + (len(lines) if options.strict else 0)
        if options.wants_audio:
            found.speech_calls, found.speech_characters = len(lines), sum(len(line.text) for line in lines)
    if options.wants_deck and with_model:
        found.model_calls += 1 + (options.slides or TYPICAL_SLIDES) - SLIDES_WITHOUT_A_CALL
