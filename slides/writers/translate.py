"""Translates the words that code put on a slide. Figures, code and formulas are never sent."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from deercore.chat import BadReply, Chat, estimate_tokens
from deercore.facts import check_text
from deercore.language import UNSPACED
from deercore.report import Report
from deercore.tasks import gather_or_cancel
from deercore.text import clean
from slides.outline import Slide
from slides.phrases import phrases_of
from slides.writers.rewriter import PROMPTS

# The fields that stay on a slide when a model has written its title, takeaway and notes.
LABELS = frozenset(
    {"kicker", "caption", "alt", "header", "rows", "chart", "figures", "steps", "quote", "attribution", "footnote"}
)
EVERYTHING = LABELS | {"title", "subtitle", "takeaway", "notes", "points", "left", "right"}
# Within those, what is no text.
KEPT = frozenset({"type", "values", "level"})
WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\u9fff]")
COUNTER = re.compile(r"[\u3040-\u9fff]+")
NUMBERED = re.compile(r"(?m)^\s*(\d+)\s?[.)、:：]\s*(\S.*)$")
BATCH_TOKENS = 400
BATCH_TEXTS = 25


class Translator:
    """Each text is translated once, so that a heading reads the same wherever it stands."""

    def __init__(self, chat: Chat, report: Report, language: str) -> None:
        self._chat, self._report, self._language = chat, report, language
        words = phrases_of(language)
        self._known = {text: text for text in words.words.values() if words.is_own}

    async def translate(self, slides: list[tuple[Slide, frozenset[str]]]) -> list[Slide]:
        """Each slide with those of its fields translated. Raises UnusableReply or PromptTooLong."""
        texts: dict[str, str] = {}
        for slide, fields in slides:
            self._changed(slide, fields, lambda text: texts.setdefault(text, text))
        await gather_or_cancel(map(self._learn, _batches(text for text in texts if text not in self._known)))
        return [self._changed(slide, fields, self._known.__getitem__) for slide, fields in slides]

    def _changed(self, slide: Slide, fields: frozenset[str], change: Callable[[str], str]) -> Slide:
        def walk(name: str, value: Any) -> Any:
            if isinstance(value, dict):
                return {key: each if key in KEPT else walk(key, each) for key, each in value.items()}
            if isinstance(value, list):
                return [walk(name, each) for each in value]
            if name == "unit" or (name == "value" and fields == LABELS):
                # Code wrote it in the deck's language, but for a Chinese word for what is counted.
                return value if self._language in UNSPACED else COUNTER.sub(lambda word: change(word[0]), value)
            return change(value) if WORD.search(value) else value

        data = slide.model_dump()
        return slide.model_validate(data | {name: walk(name, data[name]) for name in data if name in fields})

    async def _learn(self, texts: list[str]) -> None:
        numbered = "\n".join(f"{number}. {clean(text)}" for number, text in enumerate(texts, 1))
        prompt = PROMPTS.render(
            "translate", language=self._language, title=self._report.title, texts=numbered, count=len(texts)
        )

        def parse(reply: str) -> list[str]:
            lines = {int(number): clean(text) for number, text in NUMBERED.findall(reply)}
            for number, text in enumerate(texts, 1):
                if not lines.get(number):
                    raise BadReply(f"Line {number} is missing. Give all {len(texts)} lines, each with its number.")
                checks = check_text(text, {"translation": lines[number]}, self._report.language)
                if lost := next(
                    (each for each in checks if each.kind == "figure" and not each.ok and re.search(r"\d", each.text)),
                    None,
                ):
                    raise BadReply(f'Line {number} must keep the figure "{lost.text}".')
            return [lines[number] for number in range(1, len(texts) + 1)]

        most = 3 * estimate_tokens(numbered) + 100
        self._known.update(zip(texts, await self._chat.ask(prompt, parse, role="write", max_tokens=most), strict=True))


def _batches(texts: Iterable[str]) -> list[list[str]]:
    batches: list[list[str]] = []
    for text in texts:
        if (
            not batches
            or len(batches[-1]) == BATCH_TEXTS
            or estimate_tokens(" ".join([*batches[-1], text])) > BATCH_TOKENS
        ):
            batches.append([])
        batches[-1].append(text)
    return batches
