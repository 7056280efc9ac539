"""The plan of an episode. Code cuts the report into parts and shares out the time; the model finds the arc."""

import math
from dataclasses import replace

from pydantic import BaseModel, Field

from deercore.chat import BadReply, within_window
from deercore.prompts import Prompt
from deercore.statements import Topic, topics
from deercore.statements.grammar import grammar_of
from deercore.statements.tidy import heading
from deercore.tasks import gather_or_cancel
from deercore.text import word_count
from podcast.pace import words_for
from podcast.phrases import phrases_of
from podcast.plan import EpisodePlan, Segment
from podcast.writers.builtin.framing import SHORT_SECONDS
from podcast.writers.model.checking import faults
from podcast.writers.model.desk import Desk
from podcast.writers.model.dialogue import speakable
from podcast.writers.model.excerpts import Excerpts, as_text
from podcast.writers.model.turn import EXPLAINER, Turn

# Talk can run to this many times a report's own length before it is padding.
LONGEST_STRETCH = 3
SHORTEST_EPISODE_SECONDS = 45
LONGEST_SEGMENT_SECONDS = 100
PARTS_A_CALL = 12
TASTE_TOKENS = 260
LONGEST_TITLE_CHARACTERS = 80
WEIGHTS = {1: 0.7, 2: 1.0, 3: 1.3}


class Part(BaseModel):
    title: str = Field(description="chapter title")
    question: str = Field(description="the question that this part answers")
    weight: int = Field(default=2, description="1, 2 or 3")


class Arc(BaseModel):
    title: str
    hook: str
    parts: list[Part]


class Planner:
    def __init__(self, desk: Desk, excerpts: Excerpts, seconds: float, greeting: float, sign_off: float) -> None:
        """`greeting` and `sign_off` are the seconds that those fixed lines take."""
        self._desk = desk
        self._excerpts = excerpts
        words = sum(word_count(passage.block.text) for passage in desk.passages.values())
        read_aloud = 60 * words / words_for(60, desk.report.language)
        seconds = min(seconds, max(read_aloud * LONGEST_STRETCH, SHORTEST_EPISODE_SECONDS))
        framed = seconds >= SHORT_SECONDS - 10
        self._opening = greeting + framed * min(6 + 0.04 * seconds, 35)
        self._closing = sign_off + framed * min(7 + 0.05 * seconds, 70)
        self._body = max(seconds - self._opening - self._closing, 5)
        # Segments grow in length as well as in number: four in three minutes, eight in ten.
        count = round(self._body / min(26 + self._body / 14, LONGEST_SEGMENT_SECONDS))
        self._topics = topics(desk.report, count, desk.options.focus)

    def plain(self) -> EpisodePlan:
        """The plan that follows the report's own headings."""
        return self._plan(self._desk.report.title, "", self._topics, [""] * len(self._topics))

    async def with_arc(self) -> EpisodePlan:
        """Raises UnusableReply or PromptTooLong where the model cannot plan."""
        calls = math.ceil(len(self._topics) / PARTS_A_CALL)
        groups = [
            self._topics[at * len(self._topics) // calls : (at + 1) * len(self._topics) // calls] for at in range(calls)
        ]
        arcs = await gather_or_cancel(map(self._arc, groups))
        parts = [part for arc in arcs for part in arc.parts]
        planned = [
            replace(
                topic,
                title=self._title(part.title, topic.block_ids) or topic.title,
                weight=topic.weight * WEIGHTS.get(part.weight, 1),
            )
            for topic, part in zip(self._topics, parts, strict=True)
        ]
        title = (self._desk.translating and self._title(arcs[0].title, [])) or self._desk.report.title
        return self._plan(title, arcs[0].hook, planned, [part.question for part in parts])

    async def _arc(self, parts: list[Topic]) -> Arc:
        desk = self._desk
        reply_tokens = 200 + 90 * len(parts)

        def build(room: int) -> Prompt:
            each = min(room // len(parts), TASTE_TOKENS)
            tastes = [
                f"# Part {number}: {part.title}\n{as_text(self._excerpts.choose(part.block_ids, each))}"
                for number, part in enumerate(parts, 1)
            ]
            return desk.prompt("plan", count=len(parts), digest="\n\n".join([f"Title: {desk.report.title}", *tastes]))

        def check(arc: Arc) -> None:
            if len(arc.parts) != len(parts):
                raise BadReply(f"It had {len(arc.parts)} parts. Give exactly {len(parts)}.")
            if len({part.title.casefold() for part in arc.parts}) < len(parts):
                raise BadReply("Give each part a title of its own.")
            desk.require_language(" ".join([arc.hook, *(part.question for part in arc.parts)]))

        return await within_window(
            desk.chat,
            build,
            lambda prompt: desk.chat.ask_json(
                prompt, Arc, role="plan", max_tokens=reply_tokens, check=check, attempts=2
            ),
            reply_tokens,
        )

    def _title(self, proposed: str, block_ids: list[str]) -> str:
        """Titles are shown and may be spoken, so they are checked like lines. Empty if it fails."""
        title = heading(speakable(proposed, self._desk), grammar_of(self._desk.language))
        too_long = block_ids and len(title) > LONGEST_TITLE_CHARACTERS
        return "" if too_long or faults(Turn(EXPLAINER, title, tuple(block_ids)), self._desk) else title

    def _plan(self, title: str, hook: str, parts: list[Topic], questions: list[str]) -> EpisodePlan:
        say, show = phrases_of(self._desk.language).say, self._desk.options.show_name
        # Evened out, so that a short part still has time for an exchange.
        weights = [part.weight**0.7 for part in parts]
        everything = list(self._desk.passages)
        opening = Segment(
            index=0,
            kind="opening",
            title=say("chapter.opening", title=title, show=show),
            block_ids=everything,
            seconds=self._opening,
        )
        bodies = [
            Segment(
                index=index,
                kind="body",
                title=part.title,
                block_ids=part.block_ids,
                seconds=self._body * weight / sum(weights),
                angle=question,
            )
            for index, (part, weight, question) in enumerate(zip(parts, weights, questions, strict=True), 1)
        ]
        closing = Segment(
            index=len(bodies) + 1,
            kind="closing",
            title=say("chapter.takeaways", title=title, show=show),
            block_ids=everything,
            seconds=self._closing,
        )
        return EpisodePlan(title=title, language=self._desk.language, hook=hook, segments=[opening, *bodies, closing])
