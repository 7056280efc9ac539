"""The reference list leaves the text, and every way of citing becomes a mark such as [1]."""

import re
from collections.abc import Callable, Iterator

from deercore.readers.captions import FIGURE_CAPTION, TABLE_CAPTION
from deercore.readers.draft import Heading, Part, Text
from deercore.readers.vocabulary import REFERENCES_HEADING, bare
from deercore.report import ListBlock, Reference
from deercore.report_text import rewrite_block
from deercore.text import clean

LINK = re.compile(r"⟪([^⟪⟫]*)⟫⟨([^⟨⟩]*)⟩")
# Brackets inside an address count only in pairs, as in Wikipedia's.
ADDRESS = r"https?://(?:[^\s<>\[\]()（），。；、⟨⟩⟪⟫`]|\([^\s()]*\))+(?<![.,;:])"
ENTRY_NUMBER = re.compile(r"[\[【](\d{1,3})[\]】][.:]?\s*|(\d{1,3})(?:\.(?!\d)|[、)])\s*")
LOOKS_CITED = re.compile(r"https?://|\b(?:1[89]|20)\d\d[a-z]?\b|doi:|^\[\d+\]|《")
LEAD = r"(?:(?:sources?|see|via|来源|参见|链接)\s*[:：]?\s*)?"
BRACKETED_ADDRESSES = re.compile(rf"(\s?)[\[(（【]\s*{LEAD}({ADDRESS}(?:[,;，；、\s]+{ADDRESS})*)\s*[\])）】]", re.I)
BRACKETED_LINKS = re.compile(rf"(\s?)[\[(（【]\s*{LEAD}((?:{LINK.pattern}[,;，；、\s]*)+)[\])）】]", re.I)
CITING_LABEL = re.compile(r"\[?(?:\^?\d{1,3}|(?:source|link|ref|来源|链接)\s*\d*)\]?", re.I)
LITERAL = re.compile(r"(`[^`]+`|\\\(.+?\\\))")
MAX_NUMBER = 999


def take_references(parts: list[Part]) -> tuple[list[Part], list[Reference]]:
    kept: list[Part] = []
    references: list[Reference] = []
    notes: list[Reference] = []
    index = 0
    while index < len(parts):
        part, end = parts[index], index + 1
        if isinstance(part, Text) and part.role == "reference":
            notes.append(parse_reference(part.text))
        elif isinstance(part, Heading) and REFERENCES_HEADING.fullmatch(bare(LINK.sub(r"\1", part.text))):
            while end < len(parts) and _is_listing(parts[end], part):
                end += 1
            entries = list(_entries(parts[index + 1 : end]))
            if _is_reference_list(entries, closes=end == len(parts)):
                references += map(parse_reference, entries)
                # Tables and figures after the list do not belong to the section before it.
                kept += [Heading("", part.level)] * (end < len(parts) and not isinstance(parts[end], Heading))
            else:
                kept += parts[index:end]
        else:
            kept.append(part)
        index = end
    start = len(kept)
    while start and isinstance(kept[start - 1], Text) and re.match(r"\[\d{1,3}\]", kept[start - 1].text):
        start -= 1
    references += (parse_reference(part.text) for part in kept[start:])
    return kept[:start], [reference for reference in references + notes if reference.title]


def _is_listing(part: Part, heading: Heading) -> bool:
    """The list ends at the next section, or at the tables and figures that papers put after it."""
    if isinstance(part, Heading):
        return part.level > heading.level and not re.match(r"(?i)appendi|annex|tables?\b|figures?\b|附", part.text)
    if isinstance(part, Text) and (TABLE_CAPTION.match(part.text) or FIGURE_CAPTION.match(part.text)):
        return False
    return isinstance(part, ListBlock) or isinstance(part, Text)


def _entries(parts: list[Part]) -> Iterator[str]:
    count = 0
    for part in parts:
        if isinstance(part, Text):
            yield from re.split(r"\s(?=\[\d{1,3}\]\s)", part.text) if part.text.startswith("[") else [part.text]
        elif isinstance(part, ListBlock):
            entries: list[str] = []
            for item in part.items:
                if item.level and entries and re.match(rf"(?:\w+[:：]\s*)?{ADDRESS}", item.text):
                    entries[-1] += f" {item.text}"
                    continue
                count += part.ordered
                entries.append(f"[{count}] {item.text}" if part.ordered and item.text[:1] != "[" else item.text)
            yield from entries


def _is_reference_list(entries: list[str], closes: bool) -> bool:
    """A section called Sources may also be prose about where the data came from."""
    cited = sum(bool(LOOKS_CITED.search(entry)) for entry in entries)
    is_prose = len(entries) < 4 and all(len(entry) > 300 for entry in entries)
    return not entries or (not is_prose and (closes or (len(entries) > 1 and cited * 2 >= len(entries))))


def parse_reference(entry: str) -> Reference:
    number = None
    if found := ENTRY_NUMBER.match(entry):
        number, entry = int(found[1] or found[2]), entry[found.end() :]
    location = ""
    if link := LINK.search(entry):
        location, entry = link[2], LINK.sub(r"\1", entry)
    elif address := re.search(ADDRESS, entry):
        before = re.sub(
            r"(?i)(?:\b(?:available|retrieved) (?:at|from)|\burl)?[\s:：<(（]*$", "", entry[: address.start()]
        )
        location, entry = address[0], f"{before} {entry[address.end() :].lstrip('.>)）')}"
    return Reference(number=number, title=clean(entry).strip(" -–—:：,，") or location, location=location)


def mark_citations(parts: list[Part], references: list[Reference]) -> None:
    """Turn cited addresses into marks, adding to `references` those that it lacks, and unlink the rest."""
    by_location = {reference.location.rstrip("/"): reference for reference in reversed(references)}
    used = {reference.number for reference in references if reference.number}
    written = {int(number) for part in parts for number in re.findall(r"\[(\d{1,3})\]", part.text)}
    free = (number for number in range(1, MAX_NUMBER + 1) if number not in used and number not in written)

    def cite(location: str, label: str = "") -> str:
        own = int(digits[0]) if (digits := re.search(r"\d+", label)) and CITING_LABEL.fullmatch(label) else None
        reference = by_location.get(location.rstrip("/"))
        if reference is None:
            title = location if not label or CITING_LABEL.fullmatch(label) else label
            reference = by_location[location.rstrip("/")] = Reference(title=title, location=location)
            references.append(reference)
        if reference.number is None:
            reference.number = own if own and own not in used else next(free, None)
            used.add(reference.number or 0)
        return f"[{reference.number}]" if reference.number else ""

    def mark(text: str) -> str:
        text = BRACKETED_LINKS.sub(
            lambda m: m[1] + "".join(cite(url, label) for label, url in LINK.findall(m[2])), text
        )
        text = LINK.sub(lambda m: cite(m[2], m[1]) if CITING_LABEL.fullmatch(m[1]) else m[1], text)
        pieces = LITERAL.split(text)
        for index in range(0, len(pieces), 2):
            piece = BRACKETED_ADDRESSES.sub(
                lambda m: m[1] + "".join(map(cite, re.findall(ADDRESS, m[2]))), pieces[index]
            )
            pieces[index] = re.sub(r"(?:【|\[\^|［)(\d{1,3})[】\]］]", r"[\1]", piece)
        return clean("".join(pieces))

    for part in parts:
        _rewrite(part, mark)
    if all(reference.number for reference in references):
        references.sort(key=lambda reference: reference.number or 0)


def unlink(parts: list[Part]) -> None:
    for part in parts:
        _rewrite(part, lambda text: LINK.sub(r"\1", text))


def _rewrite(part: Part, change: Callable[[str], str]) -> None:
    if isinstance(part, Heading | Text):
        part.text = change(part.text)
    else:
        rewrite_block(part, change)
