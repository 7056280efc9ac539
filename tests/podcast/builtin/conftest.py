import pytest

from deercore.readers.read import read_data
from podcast.writers.builtin import BuiltinWriter


def read(markdown, language="en"):
    report = read_data(markdown.encode(), "report.md", min_words=1).report
    return report.model_copy(update={"language": language})


@pytest.fixture
def episode(make_run):
    """Writes a report's whole script, and gives its lines."""

    async def write(report, minutes=5, **options):
        writer = BuiltinWriter(make_run(minutes=minutes, **options), report, report.language)
        plan = await writer.plan(minutes * 60)
        return [line for segment in plan.segments for line in await writer.write(plan, segment)]

    return write
