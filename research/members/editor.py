"""The editor reads the draft once and says what to mend, without rewriting."""

import re

from deercore.chat import BadReply, UnusableReply
from research.findings import Finding
from research.inquiry import Inquiry
from research.members.asking import ask, labelled_lines
from research.members.reporter import draft_text
from research.retrieval.names import phrase
from research.team import Team
from research.writing.draft import Part

MOST_NOTES = 6
GOOD = re.compile(r"\W*good\b", re.IGNORECASE)


async def review(team: Team, inquiry: Inquiry, parts: list[Part]) -> list[list[str]]:
    """The notes on each part: the editor's, then the fact check's."""

    def parse(reply: str, _: list[Finding]) -> list[tuple[int, str]]:
        lines = [(number, text) for label, number, text in labelled_lines(reply) if label == "part"]
        if not (lines or GOOD.match(reply)):
            raise BadReply("Write lines that start with `Part` and a number, or the one word Good.")
        # A small model lists the parts' headings, which says nothing to mend.
        idle = {phrase(part.heading) for part in parts}
        return [line for line in lines if not (GOOD.match(line[1]) or phrase(line[1]) in idle)][:MOST_NOTES]

    try:
        draft = draft_text(team, parts, share=0.6)
        found = await ask(team, inquiry, "editor", parse, role="check", max_tokens=500, draft=draft, most=MOST_NOTES)
    except UnusableReply as error:
        team.trail.warn(f"The draft was not reviewed. {error.cause}")
        found = []
    notes = [
        [*(text for number, text in found if number == place), *(f"This was removed: {each}" for each in part.faults)]
        for place, part in enumerate(parts, 1)
    ]
    for part, part_notes in zip(parts, notes, strict=True):
        for note in part_notes:
            team.trail.step("review", f"{part.heading}: {note}")
    return notes


def review_markdown(parts: list[Part], notes: list[list[str]]) -> str:
    sections = [
        "\n".join([f"## {part.heading}", "", *(f"- {note}" for note in part_notes)])
        for part, part_notes in zip(parts, notes, strict=True)
        if part_notes
    ]
    return "\n\n".join(["# Review", *(sections or ["Nothing to mend."])]) + "\n"
