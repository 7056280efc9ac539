"""Has a model write one slide from its passages, and holds what it writes against them."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from deercore.chat import (
    BadReply,
    Chat,
    UnusableReply,
    estimate_tokens,
    truncate_to_tokens,
    within_window,
)
from deercore.chat.audition import reads_well
from deercore.facts import Check, FactChecker, judge_claims
from deercore.language import LANGUAGE_NAMES, detect_language
from deercore.prompts import Prompt, Prompts
from deercore.report import Report, Table
from deercore.run import Run
from deercore.statements.grammar import grammar_of
from deercore.statements.ranking import content_terms
from deercore.text import plain, sentences, word_count
from slides.checks import shown_text
from slides.outline import Slide
from slides.phrases import phrases_of
from slides.writers.draft import Draft
from slides.writers.forms import Form, SlideBuilder
from slides.writers.phrasing import Phraser
from slides.writers.reply import Reply, read_reply

PROMPTS = Prompts("slides")
REPLY_TOKENS = 450
# More than this is more than one slide's idea.
PASSAGE_TOKENS = 1200
# Room for a note on what was wrong with the last reply.
FEEDBACK_TOKENS = 150
# A line with less than this share of its words in the report is the model's own invention.
GROUNDED = 0.4
# A small model may only shorten: this share of a line's terms, and so many, must be in one sentence of the report.
CLOSE, CLOSE_TERMS = 0.9, 4
WORDS_TO_DETECT = 15
# In the prompt, what follows this is the form of the reply, which small models copy out.
FORM_START = "before the colons:"
SHORTEST_ECHO = 10

FORMS: dict[str, Form] = {
    "bullets": "points",
    "agenda": "points",
    "key_figures": "figures",
    "timeline": "steps",
    "comparison": "comparison",
    "takeaways": "takeaways",
    "cover": "heading",
    "section": "heading",
    "sources": "heading",
}


class SlideRewriter:
    def __init__(self, run: Run, chat: Chat, report: Report, language: str) -> None:
        self.findings: dict[str, list[Check]] = {}
        self._options, self._chat, self._report, self._language = run.options, chat, report, language
        self._passages = report.passages()
        self._checker = FactChecker(report)
        self._phraser = Phraser(grammar_of(language), phrases_of(language))
        self._auditioning = asyncio.Lock()
        self._reads_well: bool | None = None

    def form_of(self, slide: Slide) -> Form:
        """Whatever code copied from a table is an exhibit, whichever way it is shown."""
        blocks = [self._passages[block_id].block for block_id in slide.sources[:1] if block_id in self._passages]
        copied = slide.kind in ("key_figures", "timeline") and any(isinstance(block, Table) for block in blocks)
        return "exhibit" if copied else FORMS.get(slide.kind, "exhibit")

    async def write(self, draft: Draft, form: Form, *, elsewhere: Sequence[str] = (), instruction: str = "") -> Slide:
        """Raises UnusableReply or PromptTooLong if the model gives nothing that can be shown."""
        shown = self._shown(draft.slide) if instruction or form == "exhibit" else ""
        passages: dict[str, str] = {}
        checks: list[Check] = []
        # A presenter may ask for words of their own, and a translation shares none with its source.
        is_free = bool(instruction) or self._language != self._report.language
        keeps_close = not is_free and not await self._is_trusted()

        def build(room: int) -> Prompt:
            nonlocal passages
            passages = self._read(draft, min(room - FEEDBACK_TOKENS, PASSAGE_TOKENS), skip_tables=form == "exhibit")
            return PROMPTS.render(
                "slide",
                passages=self._with_headings(passages),
                form=form,
                language=self._language,
                audience=self._options.audience,
                focus=self._options.focus,
                exhibit=draft.slide.kind.replace("_", " "),
                shown=shown,
                message=draft.message,
                elsewhere=elsewhere,
                instruction=instruction,
            )

        async def ask(prompt: Prompt) -> Slide:
            before = draft.slide.model_copy(update={"sources": list(dict.fromkeys([*draft.slide.sources, *passages]))})
            matter = f"{self._report.title} {shown} {self._with_headings(passages)}"
            known = None if is_free else content_terms(matter, self._language)
            example = prompt.user.rpartition(FORM_START)[2].casefold()
            objection: Callable[[str], str] = partial(self._objection, before.sources, known, example, checks)
            if keeps_close:
                objection = self._only_shortening(objection, [*passages.values(), draft.slide.title])
            builder = SlideBuilder(self._phraser, objection, not is_free, keeps_close)
            return await self._ask(prompt, form, partial(builder.build, form=form, before=before), checks, keeps_close)

        self.findings[draft.slide.title] = checks
        slide = await within_window(self._chat, build, ask, REPLY_TOKENS)
        self.findings[slide.title] = self.findings.pop(draft.slide.title, checks)
        return slide

    async def _is_trusted(self) -> bool:
        async with self._auditioning:
            if self._reads_well is None:
                self._reads_well = await reads_well(self._chat)
            return self._reads_well

    def _only_shortening(self, objection: Callable[[str], str], passages: list[str]) -> Callable[[str], str]:
        rows = (row for passage in passages for row in passage.splitlines())
        originals = [content_terms(each, self._language) for row in rows for each in sentences(row, self._language)]

        def closer(text: str) -> str:
            terms = content_terms(text, self._language)
            if any(len(terms & each) >= max(CLOSE * len(terms), min(CLOSE_TERMS, len(each)), 1) for each in originals):
                return objection(text)
            return f'"{text}" is not what the passages say. Shorten their own sentences.'

        return closer

    async def _ask(
        self, prompt: Prompt, form: Form, make: Callable[[Reply], Slide], checks: list[Check], once: bool
    ) -> Slide:
        def parse(text: str) -> Slide:
            slide = make(read_reply(text))
            self._check_language(slide)
            return slide

        # A small model does no better for being told what was wrong.
        ask = partial(self._chat.ask, attempts=1) if once else self._chat.ask
        slide = await ask(prompt, parse, role="write", max_tokens=REPLY_TOKENS, partial=True)
        if self._options.strict and form != "heading" and (faults := await self._judge(slide, checks)):
            prompt = prompt.followed_by(f"An earlier attempt went beyond the passages. {faults}")
            slide = await self._chat.ask(prompt, parse, role="write", max_tokens=REPLY_TOKENS, partial=True)
            if faults := await self._judge(slide, checks):
                raise UnusableReply(faults)
        return slide

    def _shown(self, slide: Slide) -> str:
        listing = getattr(slide, "code", "") or getattr(slide, "latex", "")
        return truncate_to_tokens(f"{shown_text(slide, self._language)}\n{listing}", PASSAGE_TOKENS // 2)

    def _read(self, draft: Draft, room: int, *, skip_tables: bool) -> dict[str, str]:
        """As much as there is room for, the slide's own sources first, in the report's order."""
        taken: dict[str, str] = {}
        wanted = [
            block_id
            for block_id in dict.fromkeys([*draft.slide.sources, *draft.passages])
            if block_id in self._passages
        ]
        share = max(room, 0) // max(len(draft.slide.sources), 1)
        for block_id in wanted:
            block = self._passages[block_id].block
            # A model that sees the whole table writes of columns that the slide does not show.
            text = plain(block.caption if isinstance(block, Table) and skip_tables else block.text)
            text = truncate_to_tokens(text, share) if block_id in draft.slide.sources else text
            if text and (size := estimate_tokens(text)) <= room:
                taken[block_id] = text
                room -= size
        return dict(sorted(taken.items(), key=lambda item: (len(item[0]), item[0])))

    def _with_headings(self, passages: dict[str, str]) -> str:
        rows, last = [], ""
        for block_id, text in passages.items():
            heading = self._passages[block_id].heading
            rows += [f"# {heading}", text] if heading and heading != last else [text]
            last = heading
        return "\n".join(rows) or self._report.title

    def _objection(
        self, sources: list[str], known: frozenset[str] | None, example: str, rejected: list[Check], text: str
    ) -> str:
        if len(text) > SHORTEST_ECHO and text.casefold() in example:
            return f'"{text}" only describes the form. Write what the passages say in its place.'
        failed = [check for check in self._checker.check(text, sources, language=self._language) if not check.ok]
        rejected += [check.model_copy(update={"draft": text}) for check in failed]
        if failed:
            return failed[0].finding
        terms = content_terms(text, self._language)
        if known is not None and len(terms & known) < GROUNDED * len(terms) - 1:
            return f'The passages do not say "{text}". Keep to what they say.'
        return ""

    def _check_language(self, slide: Slide) -> None:
        points = [point.text for point in getattr(slide, "points", [])]
        text = " ".join([slide.title, *points, getattr(slide, "takeaway", ""), slide.notes])
        if word_count(text) >= WORDS_TO_DETECT and detect_language(text) != self._language:
            raise BadReply(f"Write it in {LANGUAGE_NAMES[self._language]}.")

    async def _judge(self, slide: Slide, checks: list[Check]) -> str:
        """What a second reading finds wrong, if anything."""
        written = shown_text(slide, self._language)
        if self.form_of(slide) == "exhibit":
            written = f"{slide.title}\n{getattr(slide, 'takeaway', '')}"
        passages = {each: self._passages[each].block.text for each in slide.sources if each in self._passages}
        verdicts = await judge_claims(self._chat, written, passages)
        faults = [check for check in verdicts if not check.ok]
        checks += [check.model_copy(update={"draft": written}) for check in faults] or verdicts
        return " ".join(check.finding for check in faults)
