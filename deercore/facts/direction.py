"""Whether words tell of a rise or a fall."""

import re
from functools import lru_cache

RISE = (
    r"\b(?:r[io]se[ns]?|rising|gr[eo]w(?:s|n|th|ing)?|increas(?:e[sd]?|ing)|climb(?:s|ed|ing)?|jump(?:s|ed|ing)?"
    r"|surg(?:e[sd]?|ing)|soar(?:s|ed|ing)?|gain(?:s|ed)?|expand(?:s|ed|ing)?"
    r"|rais(?:e[sd]?|ing)(?=.{0,30}\bby\b)|boost(?:s|ed)?"
    r"|up(?= (?:by|from|about|nearly|almost|roughly|over|more|[$€£¥\d]))"
    r"|(?:went|goes|go|going|gone|shot) up|higher|upward"
    r"|aument\w+|creci\w+|crece\w*|subi[óeo]\w*|sube\w?|stieg\w*|gestiegen|steig\w+|anstieg|wuchs\w*|wächst|wachstum"
    r"|zunahme|hausse|augment(?:é\w*|ation)|croissance|progress[ée]e?s?(?= de))\b"
    "|增长|增加|上升|上涨|提高|提升|增至|升至|涨至|增幅|涨幅|涨了|涨到|升到|攀升|飙升|激增|大增|扩大"
    "|多了|高出|増加|上昇|増え|伸び|(?<=%)増"
)
FALL = (
    r"\b(?:f[ae]ll(?:s|en|ing)?(?! (?:of \d{4}|into|within|under|between|short))"
    r"|drop(?:s|ped|ping)?|declin(?:e[sd]?|ing)"
    r"|decreas(?:e[sd]?|ing)|shr[iau]nk(?:s|ing)?|reduc(?:e[sd]?|ing|tions?)|plung(?:e[sd]?|ing)|plummet\w*|slump\w*"
    r"|slip(?:s|ped)?|slid(?:es)?|dip(?:s|ped)?|cuts?|contract(?:ed|ing|ion)|down(?:ward)?|lower(?:s|ed)?"
    r"|negative growth|ca[yí][óed]\w*|cae\w?|disminu\w+|baj(?:ó|aron)|descen[sd]\w+|reduj\w+"
    r"|sank\w*|gesunken|sinkt|fiel\w*|gefallen|rückgang|baiss\w+|diminu\w+|recul\w*|chut\w+)\b"
    "|负增长|下降|下跌|下滑|减少|降低|降至|跌至|减至|降幅|跌幅|降了|跌了|降到|跌到|回落|萎缩|缩减|缩小|锐减"
    "|少了|減少|低下|下落|減り|減っ|(?<=%)減"
)
DIRECTION = re.compile(f"(?P<fall>{FALL})|{RISE}", re.IGNORECASE)
NEGATED = re.compile(
    r"(?:\b(?:not|no|never|nor|without|than|stop(?:s|ped)?)|n['’]t)(?: \w+)? \Z|(?:[不未没非]|没有|不再|不会|不是)\Z",
    re.I,
)
# In "growth slowed to 3%" and "the growth rate fell" the noun tells of no rise.
NOUN = re.compile(r" (?:rates?|of the)\b|[率速]")
COMPARATIVE = re.compile("higher|lower", re.IGNORECASE)
BELOW_ZERO = re.compile(
    r"\b(?:loss|losses|lost|lose[sr]?|deficit|outflows?|negative|minus|less|below|verlust|pérdidas?|perte)\b|[亏损负]|流出|赤字",
    re.IGNORECASE,
)


@lru_cache(maxsize=256)
def direction_words(clause: str) -> list[tuple[re.Match[str], int]]:
    """Each word of direction, with 1 for a rise and -1 for a fall."""
    return [
        (match, -1 if match["fall"] else 1)
        for match in DIRECTION.finditer(clause)
        if not NEGATED.search(clause, max(0, match.start() - 24), match.start()) and not NOUN.match(clause, match.end())
    ]


def direction_of(clause: str, start: int, end: int) -> int:
    """The direction told of the figure at this span: "a 5% drop", or else the last one told before it."""
    words = direction_words(clause)
    for match, direction in words:
        is_noun = not match[0].endswith(("ed", "ing")) and not clause.startswith((" from", " by", " to"), match.end())
        if is_noun and match.start() >= end and clause[end : match.start()].strip() in ("", "的", "annual", "yearly"):
            return direction
    # "Lower, at 4.3" compares two things; only "lower by" tells how far one moved.
    moves = [word for word in words if not COMPARATIVE.fullmatch(word[0][0]) or clause.startswith(" by", word[0].end())]
    return next((direction for match, direction in reversed(moves) if match.end() <= start), 0)
