"""Letters, in the order that they were drawn, become runs of text."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

from deercore.readers.lines import WIDE
from deercore.readers.pdf.page import Box, Run

# In ems. A wider gap parts two cells or two columns.
WIDEST_SPACE = 0.75
ACCENTS = {"´": "\u0301", "¨": "\u0308", "˘": "\u0306", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "¸": "\u0327"}
# Some files give only a ligature's last letter as its text: "he irst" for "The first". Its width gives it away.
LIGATURES = {"h": "Th", "i": "fi", "l": "fl", "f": "ff", "t": "ft"}
SYMBOLS = {"\uf052": "☑", "\uf0fe": "☑", "\uf0a3": "□", "\uf0b7": "•", "\uf0a7": "•", "\uf06c": "•", "\uf06e": "•"}
SPACE_IN_CHINESE = re.compile(rf"(?<=[{WIDE}]) (?=[{WIDE}])")
# Radicals that look like the characters they stand for, which browsers put in the PDFs that they print.
RADICAL = re.compile(r"[\u2f00-\u2fdf\uf900-\ufaff]")


@dataclass(slots=True)
class Style:
    font: str
    size: float
    baseline: float
    bold: bool
    monospaced: bool
    maths: bool


@dataclass(slots=True)
class Letter:
    text: str
    left: float
    right: float
    style: Style
    after_space: bool


def runs_of(letters: list[Letter], upright_rules: list[Box]) -> list[Run]:
    letters = _with_accents_placed(letters)
    _restore_ligatures(letters)
    groups: list[list[Letter]] = []
    anchor: Style | None = None
    borders: list[float] = []
    for letter in letters:
        style = letter.style
        if anchor:
            last, size = groups[-1][-1], max(style.size, anchor.size)
            widest = (1.3 if style.monospaced else WIDEST_SPACE) * size
            if (
                abs(style.baseline - anchor.baseline) < 0.6 * size
                and -1.5 * size < letter.left - last.right < widest
                and not any(last.left + last.right < 2 * x < letter.left + letter.right for x in borders)
            ):
                groups[-1].append(letter)
                anchor = style if style.size > anchor.size else anchor
                continue
        groups.append([letter])
        anchor = style
        borders = [rule.centre for rule in upright_rules if rule.top < style.baseline - style.size / 3 < rule.bottom]
    return [run for run in map(_run, groups) if run.text]


def _with_accents_placed(letters: list[Letter]) -> list[Letter]:
    """TeX draws an accent as a letter of its own, over another."""
    for index, accent in enumerate(letters):
        if accent.text in ACCENTS:
            for letter in letters[max(0, index - 80) : index + 80]:
                is_level = abs(letter.style.baseline - accent.style.baseline) < letter.style.size / 2
                if (
                    is_level
                    and letter.text not in ACCENTS
                    and letter.left < (accent.left + accent.right) / 2 < letter.right
                ):
                    letter.text = letter.text.replace("ı", "i") + ACCENTS[accent.text]
                    break
    kept = [letter for letter in letters if letter.text not in ACCENTS]
    for before, letter in pairwise(kept):
        if len(before.text + letter.text) > 2 and abs(letter.left - before.right) < 0.05 * letter.style.size:
            letter.after_space = False
    return kept


def _restore_ligatures(letters: list[Letter]) -> None:
    suspects = [
        (letter, (letter.right - letter.left) / letter.style.size)
        for before, letter, after in zip(letters, letters[1:], letters[2:], strict=False)
        if letter.text in LIGATURES
        and before.left != letter.left != after.left
        and (letter.text in "hil" or (before.text.isalpha() and not letter.after_space and before.left < letter.left))
    ]
    usual: dict[tuple[str, str], float] = {}
    for (font, text, em), _ in Counter((s.style.font, s.text, round(em, 2)) for s, em in suspects).most_common():
        usual.setdefault((font, text), em)
    for letter, em in suspects:
        ratio = em / (usual[letter.style.font, letter.text] or 1)
        if 1.45 < ratio < 3.6:
            letter.text = "f" * (ratio > 2.6 and letter.text in "il") + LIGATURES[letter.text]


def _run(letters: list[Letter]) -> Run:
    sizes = Counter(letter.style.size for letter in letters)
    size = max(sizes, key=lambda size: (sizes[size] * 4 >= len(letters), size))
    baseline = next(letter.style.baseline for letter in letters if letter.style.size == size)
    stretches: list[tuple[str, str]] = []
    for kind, group in groupby(letters, lambda letter: _kind(letter.style, size, baseline)):
        stretches.append((kind, "".join(" " * one.after_space + SYMBOLS.get(one.text, one.text) for one in group)))
    worded = [letter.style for letter in letters if letter.text.isalpha()] or [letters[0].style]
    return Run(
        letters[0].left,
        baseline - 0.8 * size,
        max(letter.right for letter in letters),
        baseline + 0.2 * size,
        text=_tidy(_marked_up(stretches)),
        size=size,
        baseline=baseline,
        bold=sum(style.bold for style in worded) > 0.9 * len(worded),
        monospaced=all(style.monospaced for style in worded),
    )


def _kind(style: Style, size: float, baseline: float) -> str:
    if style.size < 0.9 * size and abs(style.baseline - baseline) > 0.1 * size:
        return "^" if style.baseline < baseline else "_"
    return "maths" if style.maths else "text"


def _marked_up(stretches: list[tuple[str, str]]) -> str:
    text = ""
    for kind, stretch in stretches:
        space, body = " " * stretch.startswith(" "), stretch.strip()
        if kind in "^_" and text.endswith("\\)"):
            text = f"{text[:-2]}{kind}{{{body}}}\\)"
        elif kind == "^":
            text += f"⟦{body}⟧"
        elif kind == "maths" and any(character.isalpha() for character in body):
            text += f"{space}\\({unicodedata.normalize('NFKC', body)}\\)"
        else:
            text += stretch
    return re.sub(r"\\\)([ ()=+·,|\d]{0,5})\\\(", r"\1", text)


def _tidy(text: str) -> str:
    text = RADICAL.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return SPACE_IN_CHINESE.sub("", unicodedata.normalize("NFC", text)).strip()
