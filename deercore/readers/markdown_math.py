"""Maths in Markdown, between backslashed brackets or dollar signs, told apart from prices and escaped brackets."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

CLOSERS = {"$$": "$$", "\\[": "\\]"}
MAX_LINES = 60
DISPLAY = re.compile(r"\$\$([^$]{1,2000})\$\$|\\\[(.{1,2000}?)\\\]", re.DOTALL)
BRACKETED = re.compile(r"\\\((.{1,1000}?)\\\)", re.DOTALL)
DOLLARS = re.compile(r"(?<![A-Za-z0-9])\$([^$`]{1,500})\$(?!\d)")
LATEX = re.compile(r"\\[A-Za-z]|[\^_={]")


def inline_math(state: StateInline, silent: bool) -> bool:
    def at_cursor(pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(state.src, state.pos, state.posMax)

    if (found := at_cursor(DISPLAY)) and LATEX.search(found[0]) and "://" not in found[0]:
        latex = found[1] or found[2]
    elif (found := at_cursor(BRACKETED)) or (
        not state.env.get("saved") and (found := at_cursor(DOLLARS)) and _is_math(found[1])
    ):
        latex = found[1]
    else:
        return False
    if not silent:
        state.push("text", "", 0).content = found[0] if state.env.get("saved") else f"\\({' '.join(latex.split())}\\)"
    state.pos = found.end()
    return True


def _is_math(between: str) -> bool:
    if between != between.strip() or between[0].isdigit():
        return bool(LATEX.search(between)) and not re.search(r"(?<![\\{\w])[a-z]{3,} [a-z]{2,}|://", between)
    return bool(LATEX.search(between)) or not re.search(r"[\u3000-\u9fff]|[a-z]{3,} ", between)


def display_math(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()

    closer = CLOSERS.get(line(first)[:2])
    if closer is None:
        return False
    lines = []
    for number in range(first, min(end, first + MAX_LINES)):
        lines.append(line(number)[2:] if number == first else line(number))
        if closer in lines[-1]:
            break
    latex, closed, rest = "\n".join(lines).partition(closer)
    is_escaped_bracket = closer == "\\]" and len(lines) == 1 and not LATEX.search(latex)
    if not closed or rest.strip(" .,，。") or is_escaped_bracket:
        return False
    if not silent:
        state.push("formula", "", 0).content = latex.strip()
        state.line = first + len(lines)
    return True
