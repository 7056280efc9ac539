"""Changes an outline as its presenter asks. Slides that the instruction does not touch stay as they are."""

import math
from collections import Counter
from typing import Literal

from pydantic import BaseModel, Field

from deercore.chat import BadReply, PromptTooLong, UnusableReply, require_chat
from deercore.errors import DeercastError
from deercore.limits import MAX_SLIDES
from deercore.report import Report
from deercore.run import Run
from deercore.statements.ranking import content_terms
from deercore.tasks import gather_or_cancel
from slides.notes import SourceNotes
from slides.outline import BulletsSlide, Outline, Point, Slide
from slides.phrases import phrases_of
from slides.writers.draft import FRAME_KINDS, Draft
from slides.writers.rewriter import PROMPTS, SlideRewriter

MOST_PASSAGES = 3
TOKENS_AN_EDIT = 40


class Edit(BaseModel):
    action: Literal["rewrite", "remove", "add", "move"]
    slide: int = Field(description="the slide's number")
    how: str = Field(default="", description="what to change, or what a new slide is about")
    after: int = Field(default=0, description="only to move: the number of the slide that it is to follow")


class Edits(BaseModel):
    edits: list[Edit] = Field(min_length=1)


async def revise_outline(run: Run, report: Report, outline: Outline, instruction: str) -> Outline:
    chat = require_chat(run)
    slides = outline.slides
    rewriter = SlideRewriter(run, chat, report, outline.language)
    notes = SourceNotes(report, phrases_of(outline.language))
    listing = "\n".join(f"{number}. [{slide.kind}] {slide.title}" for number, slide in enumerate(slides, 1))

    async def written(edit: Edit) -> Slide:
        slide, asked = slides[edit.slide - 1], " ".join(dict.fromkeys([instruction, edit.how]))
        if edit.action == "add":
            about = edit.how or instruction
            slide = BulletsSlide(title=about, points=[Point(text=about)], sources=_passages_on(report, about))
        elif not slide.sources and slide.kind not in FRAME_KINDS:
            slide = slide.model_copy(update={"sources": _passages_on(report, slide.title)})
        new = await rewriter.write(Draft(slide), rewriter.form_of(slide), instruction=asked)
        return notes.add_to(new if new.notes else new.model_copy(update={"notes": slide.notes}))

    try:
        reply = await chat.ask_json(
            PROMPTS.render("revise", slides=listing, instruction=instruction),
            Edits,
            role="plan",
            max_tokens=200 + TOKENS_AN_EDIT * min(len(slides), 40),
            check=lambda reply: _check(reply.edits, len(slides)),
        )
        writing = [edit for edit in reply.edits if edit.action in ("rewrite", "add")]
        new_slides = await gather_or_cancel(map(written, writing))
    except (UnusableReply, PromptTooLong) as error:
        raise DeercastError(
            f"{chat.model} could not make that change, so the outline is as it was.",
            "Name the slide and say what to change, or edit outline.json yourself.",
        ) from error
    return outline.model_copy(
        update={"slides": _applied(slides, reply.edits, list(zip(writing, new_slides, strict=True)))}
    )


def _check(edits: list[Edit], count: int) -> None:
    if not all(1 <= edit.slide <= count and 0 <= edit.after <= count for edit in edits):
        raise BadReply(f"The slides are numbered from 1 to {count}.")
    removed = {edit.slide for edit in edits if edit.action == "remove"}
    if not 0 < count - len(removed) + sum(edit.action == "add" for edit in edits) <= MAX_SLIDES:
        raise BadReply(f"The deck must keep between 1 and {MAX_SLIDES} slides.")


def _applied(slides: list[Slide], edits: list[Edit], written: list[tuple[Edit, Slide]]) -> list[Slide]:
    """Every number in the edits is a slide's number before any of them."""
    current = dict(enumerate(slides, 1)) | {edit.slide: new for edit, new in written if edit.action == "rewrite"}
    removed = {edit.slide for edit in edits if edit.action == "remove"}
    moved = {edit.slide: edit.after + 0.5 for edit in edits if edit.action == "move"}
    placed = [(moved.get(number, number), slide) for number, slide in current.items() if number not in removed]
    placed += [(edit.slide + 0.5, new) for edit, new in written if edit.action == "add"]
    return [slide for _, slide in sorted(placed, key=lambda item: item[0])]


def _passages_on(report: Report, subject: str) -> list[str]:
    """The blocks that have most of the subject's rarer words."""
    wanted = content_terms(subject, report.language)
    shared = {
        block_id: wanted & content_terms(f"{passage.heading} {passage.block.text}", report.language)
        for block_id, passage in report.passages().items()
    }
    counts = Counter(term for terms in shared.values() for term in terms)
    scores = {
        block_id: sum(math.log(1 + len(shared) / counts[term]) for term in terms)
        for block_id, terms in shared.items()
        if terms
    }
    return sorted(scores, key=lambda block_id: -scores[block_id])[:MOST_PASSAGES]
