from dataclasses import dataclass
from importlib.resources import files

import pytest

from deercore.readers.read import read_data
from deercore.tasks import gather_or_cancel
from podcast.pace import line_seconds
from podcast.script import Script
from podcast.writers.model import ModelWriter
from tests.servers.chat import chat_server, prompt_of
from tests.servers.scriptwriter import scriptwriter, task_of


@pytest.fixture(scope="session")
def report():
    return read_data((files("assets") / "samples" / "en.md").read_bytes(), "en.md").report


@dataclass
class Episode:
    plan: object
    segments: list
    findings: dict
    warnings: list
    requests: list

    @property
    def lines(self):
        return [line for lines in self.segments for line in lines]

    @property
    def text(self):
        return "\n".join(line.text for line in self.lines)

    @property
    def seconds(self):
        return sum(line_seconds(line.text, self.plan.language) for line in self.lines)

    @property
    def model_share(self):
        return Script(locale=self.plan.language, lines=self.lines).model_share()

    @property
    def smaller_share(self):
        male = sum(len(line.text) for line in self.lines if line.speaker == "male")
        share = male / sum(len(line.text) for line in self.lines)
        return min(share, 1 - share)

    def prompts(self, task):
        return [prompt_of(request) for request in self.requests if task_of(request) == task]


@pytest.fixture
def write(make_run, report):
    """Writes an episode with the scripted model. `replies` are those of its tasks that go otherwise."""

    async def write(replies=None, report=report, minutes=3, **options):
        with chat_server(scriptwriter(**replies or {})) as server:
            run = make_run(minutes=minutes, **options)
            async with run.resources:
                writer = ModelWriter(run, report, options.get("language", report.language))
                plan = await writer.plan(minutes * 60)
                segments = await gather_or_cancel(writer.write(plan, segment) for segment in plan.segments)
        return Episode(plan, segments, writer.findings, run.folder.record.warnings, server.requests)

    return write
