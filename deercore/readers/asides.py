"""What is in a report but is not its content: by-lines, contents, notices and a chat model's remarks."""

import re
from itertools import pairwise

from deercore.readers.draft import Draft, Heading, Part, Text
from deercore.readers.lines import ends_sentence, width
from deercore.readers.vocabulary import ASIDE_HEADING, CONTENTS_HEADING, bare
from deercore.report import ListBlock

BYLINE = re.compile(
    r"(?:(?:[Ww]ritten |[Pp]repared )?[Bb]y:? (?=[A-Z])"
    r"|(?i:authors?|作者|撰稿|编写|autor(?:es)?)\s*[:：]|文\s*[/|｜])\s*(.+)"
)
MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
DATE = re.compile(
    r"(?:(?:date|published(?: on)?|(?:last )?updated|(?:发布|报告)?(?:日期|时间))\s*[:：]?\s*)?"
    rf"((?:\d{{1,2}} )?{MONTH},? (?:\d{{1,2}},? )?\d{{4}}|\d{{4}}[-/.]\d\d?[-/.]\d\d?"
    r"|\d{4} ?年 ?\d\d? ?月(?: ?\d\d? ?日)?)",
    re.IGNORECASE,
)
EMAIL = re.compile(r"[\w}]@[\w-]+\.\w")
TICK_BOX = re.compile(r".{0,80}(?:[□☐☑☒]|√(?=[是否适不]))\s*(?:是|否|不?适用|yes\b|no\b)", re.IGNORECASE)
NOTICE = re.compile(
    r"(?:key ?words|index terms|关键[词字]|中图分类号|基金项目|收稿日期|责任编辑|免责声明|disclaimer|doi|isbn|issn|tags"
    r"|corresponding author|correspondence|法定代表人|编制单位|证券代码|股票代码)\s*[:：—]"
    r"|©|copyright\s*(?:©|\(c\)|\d{4})|版权所有"
    r"|.{0,200}(?:all rights reserved|保证.{0,30}真实.{0,3}准确.{0,3}完整|未经.{0,8}(?:许可|授权).{0,8}不得)"
    rf"|{TICK_BOX.pattern}",
    re.IGNORECASE,
)
CHATTER = re.compile(
    r"(?:(?:now|next|first|finally),? )?(?:let me|I(?:'|’)ll|I will|I need to) (?:now |first |also )?"
    r"(?:search|look up|research|gather|compile|write (?:a|the|up))\b"
    r"|(?:sure|certainly|of course|absolutely|okay)[,!.] .{0,30}(?:here|below)"
    r"|here(?:'s|’s| is) (?:the|a|your) .{0,60}report"
    r"|(?:would you like|do you want) me to|let me know if|I hope this (?:report )?helps"
    r"|if you(?:'d| would) like,? I can"
    r"|(?:现在|最后|首先|接下来)?，?(?:让我(?!们)|我(?:还|现在)?(?:需要|将|来)).{0,12}(?:查询|搜索|查找|检索|更多|为您)"
    r"|根据.{0,12}(?:资料|信息|结果)，我(?!们|国)|好的[，！。]|以下是.{0,40}报告|希望.{0,16}对[您你]有.{0,2}帮助"
    r"|如果?[您你]?(?:还)?需要.{0,40}(?:我可以|告诉我)",
    re.IGNORECASE,
)
CONTENTS_LINE = re.compile(r"(?:[.·…] ?){4}\s*\d{1,4}$")
FRONT_PARTS = 12
WIDEST_REMARK = 300


def mark_asides(draft: Draft) -> None:
    parts = draft.parts
    titles = {bare(part.text) for part in parts if isinstance(part, Heading)}
    in_front = True
    for index, part in enumerate(parts):
        if isinstance(part, Heading):
            in_front = False
            part.aside = part.aside or bool(ASIDE_HEADING.fullmatch(bare(part.text))) or "©" in part.text
        elif isinstance(part, Text) and part.role in ("authors", "date"):
            draft.authors += split_names(part.text) if part.role == "authors" else []
            draft.date, part.role = part.text if part.role == "date" else draft.date, "aside"
        elif isinstance(part, ListBlock) and _lists_headings(part, titles):
            parts[index] = Text("; ".join(item.text for item in part.items), "aside")
        elif isinstance(part, Text) and (
            (in_front and index < FRONT_PARTS and _take_front_line(part.text, draft)) or _is_remark(part.text)
        ):
            part.role = "aside"
    _mark_contents(parts)
    _mark_form_questions(parts)
    _keep_large_sections(parts)


def _mark_form_questions(parts: list[Part]) -> None:
    """Without its ticked answer, a form's question would read as a statement."""
    for question, answer in pairwise(parts):
        if isinstance(question, Text) and not ends_sentence(question.text) and TICK_BOX.match(answer.text):
            question.role = "aside"


def _keep_large_sections(parts: list[Part]) -> None:
    """A section that holds much of the report is content, whatever its name."""
    total = sum(len(part.text) for part in parts)
    aside, size = None, 0
    for part in parts:
        if isinstance(part, Heading) and (aside is None or part.level <= aside.level):
            aside, size = part if part.aside else None, 0
        elif aside and (size := size + len(part.text)) > total / 2:
            aside.aside = False


def _mark_contents(parts: list[Part]) -> None:
    """The text may go on after the contents with no heading of its own, so only short lines are set aside."""
    inside = False
    for index, part in enumerate(parts):
        if isinstance(part, Heading | Text) and CONTENTS_HEADING.fullmatch(bare(part.text)):
            inside, parts[index] = True, Text(part.text, "aside")
        elif inside and not isinstance(part, Heading) and not (isinstance(part, Text) and ends_sentence(part.text)):
            parts[index] = Text("; ".join(part.text.split("\n")), "aside")
        else:
            inside = False


def _lists_headings(block: ListBlock, titles: set[str]) -> bool:
    return len(block.items) > 2 and sum(bare(item.text) in titles for item in block.items) > 0.8 * len(block.items)


def _is_remark(text: str) -> bool:
    is_short = width(text) < WIDEST_REMARK
    return bool(NOTICE.match(text) or CONTENTS_LINE.search(text[-30:]) or (is_short and CHATTER.match(text)))


def split_names(text: str) -> list[str]:
    """The names in a by-line, without the marks that point to their addresses."""
    names = re.split(r"[,;，；、&|·]|\band\b", re.sub(r"[\d\[\]∗*†‡✉¹²³]", "", text.rstrip(".")))
    return [name.strip() for name in names if len(name.strip()) > 1]


def _take_front_line(text: str, draft: Draft) -> bool:
    """Whether a line under the title is a by-line, a date or an address. The first two go into the draft."""
    if width(text) > WIDEST_REMARK:
        return False
    if date := DATE.fullmatch(text):
        draft.date = draft.date or date[1]
        return True
    if (byline := BYLINE.match(text)) and (not ends_sentence(text) or len(text.split()) < 6):
        draft.authors = draft.authors or split_names(re.sub(r"[,;，；][^,;，；]*[:：].*", "", byline[1]))
        return True
    return bool(EMAIL.search(text) or re.match(r"\[\d\] ", text)) and not ends_sentence(text)
