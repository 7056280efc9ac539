"""The writer that uses a chat model: an outline first, then each slide from its passages."""

import asyncio
import re
from collections import defaultdict
from dataclasses import replace

from deercore.chat import BadReply, Chat, PromptTooLong, UnusableReply, truncate_to_tokens
from deercore.errors import DeercastError
from deercore.language import LANGUAGE_NAMES
from deercore.numbers import find_quantities
from deercore.report import ListBlock
from deercore.run import Run
from deercore.tasks import gather_or_cancel
from slides.outline import Slide
from slides.writers.builtin import BuiltinWriter
from slides.writers.draft import FRAME_KINDS, Draft
from slides.writers.forms import Form
from slides.writers.rewriter import PROMPTS, SlideRewriter
from slides.writers.translate import EVERYTHING, LABELS, Translator

# The model chooses among this many drafts for each slide of the deck.
CHOICE = 1.5
MENU_ENTRIES = 20
ENTRY_TOKENS = 45
CHOSEN = re.compile(
    r"^\W*(?:slide\s)?(\d+)[^\w\n]*(?:([a-z]+)[a-z_, ]*(?:\][\s|]*|\|\s*))?(.*)$", re.IGNORECASE | re.MULTILINE
)


class ModelWriter:
    def __init__(self, run: Run, chat: Chat, builtin: BuiltinWriter) -> None:
        self._run, self._chat, self._builtin = run, chat, builtin
        self._material = builtin.material
        report = self._material.report
        self._language = run.options.language or report.language
        self._rewriter = SlideRewriter(run, chat, report, self._language)
        self._translator = Translator(chat, report, self._language) if self._language != report.language else None
        self.findings = self._rewriter.findings
        self._readers: dict[str, list[Draft]] = defaultdict(list)

    async def plan(self) -> list[Draft]:
        room = max(self._builtin.total - 4, 1)
        drafts = await asyncio.to_thread(self._builtin.best, round(room * CHOICE) + 2)
        in_order = sorted(drafts, key=lambda draft: draft.place)
        menus = -(-len(drafts) // MENU_ENTRIES)
        parts = [in_order[at * len(drafts) // menus : (at + 1) * len(drafts) // menus] for at in range(menus)]
        await gather_or_cancel(self._choose(part, -(-room * len(part) // len(drafts))) for part in parts)
        # Whatever the model chose, the deck keeps its best charts and the best slide of each chapter.
        kept = [*{each.chapter: each for each in reversed(drafts[:room])}.values()]
        kept += [each for each in drafts[: room // 2 + 1] if each.slide.kind == "chart"]
        ranked = sorted(drafts, key=lambda draft: (draft not in kept, not draft.message))
        plan = await asyncio.to_thread(self._builtin.arrange, ranked)
        for draft in plan:
            for block_id in draft.slide.sources if draft.slide.kind != "takeaways" else []:
                self._readers[block_id].append(draft)
        fields = [EVERYTHING if draft.slide.kind in FRAME_KINDS else self._kept_fields(draft) for draft in plan]
        slides = await self._translated([(draft.slide, each) for draft, each in zip(plan, fields, strict=True)])
        if not (self._translator or self._material.words.is_own):
            slides = await self._with_own_words(slides)
        return [replace(draft, slide=slide) for draft, slide in zip(plan, slides, strict=True)]

    async def write(self, draft: Draft) -> Slide:
        if draft.slide.kind in FRAME_KINDS:
            return draft.slide
        form = next((each for each in self._forms(draft) if each == draft.form), self._rewriter.form_of(draft.slide))
        others = [
            each
            for block_id in draft.passages
            for each in self._readers[block_id]
            if each.place != draft.place or each.slide.title != draft.slide.title
        ]
        elsewhere = (
            [] if form == "takeaways" else list(dict.fromkeys(each.message or each.slide.title for each in others))
        )
        try:
            slide = await self._rewriter.write(draft, form, elsewhere=elsewhere[:4])
        except (UnusableReply, PromptTooLong):
            self._run.warn(
                "outline",
                f"The model gave no usable slide for “{draft.slide.title}”, so it is in the report's own words.",
            )
            return (await self._translated([(draft.slide, EVERYTHING - self._kept_fields(draft))]))[0]
        if self._translator:
            return slide
        # What the model left out or got wrong is filled from the draft.
        gaps = {
            name: getattr(draft.slide, name, "") for name in ("notes", "takeaway") if getattr(slide, name, None) == ""
        }
        return slide.model_copy(update=gaps)

    def _kept_fields(self, draft: Draft) -> frozenset[str]:
        return (
            LABELS
            if self._rewriter.form_of(draft.slide) == "exhibit"
            else frozenset({"kicker", "title"} if draft.slide.kind == "takeaways" else {"kicker"})
        )

    async def _translated(self, slides: list[tuple[Slide, frozenset[str]]]) -> list[Slide]:
        try:
            return await self._translator.translate(slides) if self._translator else [slide for slide, _ in slides]
        except (UnusableReply, PromptTooLong) as error:
            raise DeercastError(
                f"{self._chat.model} could not put the slides into {LANGUAGE_NAMES[self._language]}.",
                "Run the command again, name a stronger model, or leave out --language.",
            ) from error

    async def _with_own_words(self, slides: list[Slide]) -> list[Slide]:
        """For a language with no phrases file, the model puts the deck's English words into it."""
        fields = {
            "agenda": {"title", "notes"},
            "takeaways": {"title"},
            "sources": {"title", "notes"},
            "cover": {"notes"},
            "section": {"kicker", "notes"},
        }
        wanted = [(slide, frozenset({"footnote", *fields.get(slide.kind, ())})) for slide in slides]
        try:
            return await Translator(self._chat, self._material.report, self._language).translate(wanted)
        except (UnusableReply, PromptTooLong):
            self._run.warn("outline", "The model could not translate the deck's own headings, so they are in English.")
            return slides

    def _forms(self, draft: Draft) -> list[Form]:
        """The forms that its matter allows."""
        own = self._rewriter.form_of(draft.slide)
        if own != "points":
            return [own]
        blocks = [self._material.passages[block_id].block for block_id in draft.slide.sources]
        text = " ".join(block.text for block in blocks)
        figures = find_quantities(text, self._material.report.language)
        dates = {each.text for each in figures if each.kind in ("year", "date")}
        amounts = {each.text for each in figures if each.kind in ("money", "percent", "multiple") or each.scale > 1}
        allowed: dict[Form, object] = {
            "points": True,
            "figures": len(amounts) > 1,
            "steps": len(dates) > 2 or any(isinstance(block, ListBlock) and block.ordered for block in blocks),
            "comparison": self._material.grammar.find("contrast", text),
        }
        return [form for form, is_allowed in allowed.items() if is_allowed]

    async def _choose(self, drafts: list[Draft], count: int) -> None:
        """Give a message, and a form, to each draft that the model wants in the deck."""
        options, report = self._run.options, self._material.report
        menu = "\n".join(f"{number}. {self._entry(draft)}" for number, draft in enumerate(drafts, 1))
        count = min(count, len(drafts))
        prompt = PROMPTS.render(
            "outline",
            title=report.title,
            menu=menu,
            count=count,
            language=report.language,
            audience=options.audience,
            focus=options.focus,
        )

        def parse(reply: str) -> dict[int, tuple[str, str]]:
            chosen = {
                int(number) - 1: (form.strip().lower(), max(point.split("; "), key=len).strip(" |*"))
                for number, form, point in CHOSEN.findall(reply)
            }
            chosen = {
                at: each for at, each in chosen.items() if 0 <= at < len(drafts) and self._is_about(each[1], drafts[at])
            }
            if len(chosen) < count / 2:
                raise BadReply(f'Give {count} lines such as "2 | points | what number 2 says".')
            return chosen

        try:
            chosen = await self._chat.ask(
                prompt, parse, role="plan", max_tokens=60 * count + 100, attempts=2, partial=True
            )
        except (UnusableReply, PromptTooLong):
            self._run.warn("outline", "The model gave no usable outline, so the built-in writer chose the slides.")
            return
        for at, (form, message) in chosen.items():
            drafts[at].form, drafts[at].message = form, message

    def _entry(self, draft: Draft) -> str:
        forms = self._forms(draft)
        matter = "; ".join(
            filter(
                None,
                [
                    draft.slide.kicker,
                    draft.slide.title,
                    *(line.text for line in draft.lines if line.claim != draft.slide.title),
                ],
            )
        )
        shape = draft.slide.kind if forms == ["exhibit"] else ", ".join(forms)
        return f"[{shape}] {truncate_to_tokens(matter, ENTRY_TOKENS)}"

    def _is_about(self, message: str, draft: Draft) -> bool:
        """Small models lose count, and give one slide's point to another."""
        matter = " ".join(
            [
                draft.slide.kicker,
                draft.slide.title,
                *(self._material.passages[each].block.text for each in draft.slide.sources),
            ]
        )
        terms = self._material.terms(message)
        return len(terms & self._material.terms(matter)) >= max(len(terms) / 3, 1)
