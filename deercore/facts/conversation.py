"""Numbers that belong to the talk and claim nothing: "two things", "one of", "think twice"."""

import re

from deercore.facts.mentions import Mention

LARGEST_SMALL_COUNT = 10
TALK = re.compile(
    r" ?(?:(?:big|key|main|quick|last|final|more|simple|important) )*"
    r"(?:things?|takeaways?|points|questions?|reasons?|ideas?|lessons?|cosas|dinge|choses)\b"
    r"| ?(?:件事|点(?!\d)|句话|个(?:要点|重点|问题|方面|原因|关键))",
    re.IGNORECASE,
)
IDIOM = re.compile(
    r"th(?:ink|ought) twice|(?:look|ask|read it|check)\w* twice|half (?:the|of the) (?:story|battle|picture|fun|answer)"
    r"|million[- ]dollar question|thanks a million|a (?:million|thousand|hundred) (?:times|questions|miles|words)"
    r"|(?:a|one) hundred percent(?=[.!,]| (?:right|agree|sure))|\b24/7"
    r"|[(（]\d+/\d+[)）]|(?<=[a-z] )101\b(?=[.!?:,])"
    r"|说[对到]了?一半|百分之百(?=[同正确。！])|一五一十|三十六计|十万火急|十万八千里|一万个",
    re.IGNORECASE,
)


def is_conversational(mention: Mention) -> bool:
    """Whether the figure may stand with no source. It is still wrong if the source counts the same thing otherwise."""
    quantity = mention.quantity
    offset = quantity.start - mention.clause.start
    if any(idiom.start() <= offset < idiom.end() for idiom in IDIOM.finditer(mention.clause.text)):
        return True
    if quantity.kind not in ("number", "ordinal") or quantity.scale > 1 or quantity.value % 1:
        return False
    if not quantity.in_words:
        return 0 < quantity.value <= LARGEST_SMALL_COUNT and bool(TALK.match(mention.after))
    if quantity.kind == "ordinal" or quantity.value <= 1:
        return True
    # The hosts speak of their own minutes and seconds.
    return quantity.unit in ("minute", "second") or (quantity.value <= LARGEST_SMALL_COUNT and not quantity.unit)
