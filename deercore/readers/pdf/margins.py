"""Running headers, footers, page numbers and pages of contents."""

import re
from collections import Counter

from deercore.readers.grid import UNIT_LINE
from deercore.readers.pdf.page import Line, Page

MARGIN = 0.13
LEADER = re.compile(r"(?:[.·…] ?){5}")
PAGE_NUMBER = re.compile(
    r"[-–—\s]*(?:page |p\. ?|第 ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:/|of) ?\d+| ?页.{0,10})?[-–—\s]*", re.I
)


def drop_margins(pages: list[Page]) -> None:
    """Remove the outermost lines that recur, apart from their digits, at the same height on other pages."""
    candidates = [(page, line) for page in pages for line in _outermost(page)]
    seen = Counter(_key(line) for _, line in candidates)
    enough = 2 if len(pages) < 6 else 3
    running = Counter(_key(line)[1:] for _, line in candidates if seen[_key(line)] >= enough)
    for page, line in candidates:
        # A short chapter's header does not recur, but it stands where the others do, with the page's number.
        is_numbered = running[_key(line)[1:]] * 3 > len(pages) and PAGE_NUMBER.fullmatch(line.runs[-1].text)
        if seen[_key(line)] >= enough or is_numbered or PAGE_NUMBER.fullmatch(line.text):
            page.runs = [run for run in page.runs if not any(run is own for own in line.runs)]


def drop_contents(page: Page) -> None:
    """On a page of dotted lines, whatever ends in a number is an entry of the contents."""
    lines = page.lines()
    if sum(bool(LEADER.search(line.text)) for line in lines) > max(3, len(lines) / 3):
        page.runs = [run for line in lines if not re.search(r"(?:\d|\. [ivx]+)$", line.text) for run in line.runs]


def _outermost(page: Page) -> list[Line]:
    lines = [line for line in page.lines() if not UNIT_LINE.fullmatch(line.text) and not _in_table(line, page)]
    heights = sorted({round(line.baseline) for line in lines})
    return [
        line
        for line in lines
        if (line.bottom < MARGIN * page.height and round(line.baseline) in heights[:2])
        or (line.top > (1 - MARGIN) * page.height and round(line.baseline) in heights[-2:])
    ]


def _in_table(line: Line, page: Page) -> bool:
    return len(line.runs) > 3 or any(r.top < line.middle < r.bottom and r.height > line.size for r in page.rules)


def _key(line: Line) -> tuple[str, int, float]:
    # Only a number at either end is the page's; "Table 2" and "Chapter 3" are not running headers.
    text = re.sub(r"^\d+\b|(?<=[\s|/])\d+$|(?<=第)\s*\d+|\d+(?= ?(?:/|of) ?\d)", "", line.text)
    return line.text if re.match(r"(?i)chapter \d+$", line.text) else text.strip(), round(line.baseline / 4), line.size
