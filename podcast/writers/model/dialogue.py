"""Reading dialogue out of a reply, and taking out of it whatever should not be said aloud."""

import html
import re
from collections import Counter
from collections.abc import Container

from deercore.statements.grammar import grammar_of
from deercore.statements.tidy import HOLE, tidy
from deercore.text import join_sentences, sentences
from podcast.script import Host
from podcast.writers.model.desk import Desk
from podcast.writers.model.turn import CURIOUS, EXPLAINER, Turn, other

LABELLED = re.compile(
    r"[\s>*_#\[【-]*(?:\d+[.)]\s*)?[*_]*(?P<label>[^\W\d][\w .'’-]{0,30}?)"
    r"[*_\]】]*\s*(?:[(（][^()（）]*[)）])?[*_]*\s*[:：][*_]*(?P<text>.*)"
)
# Some models answer in JSON whatever they are asked.
JSON_TURN = re.compile(r'"speaker"\s*:\s*"([^"]+)"\s*,\s*"(?:text|paragraph|line)"\s*:\s*"((?:[^"\\]|\\.)*)"')
TAG = re.compile(r"</?[A-Za-z][\w:-]*(?:\s+[\w:-]+=(?:\"[^\"]*\"|'[^']*'|\S+?))*\s*/?>")
LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
# *laughs* is a direction where it stands outside a sentence, or names a sound; *really* is only stress.
STARRED_DIRECTION = re.compile(
    r"(?:^|(?<=[.!?。！？]))\s*\*[a-z][^*]{1,30}\*(?=\s*(?:$|[A-Z\u3400-\u9fff]))"
    r"|\*(?:laugh|chuckl|sigh|paus|smil|nod|gasp|grin|clears throat|笑|叹)[^*]{0,20}\*"
)
UNSAYABLE = re.compile(rf"[{HOLE}{{}}]|\\[A-Za-z(\[]|\s\|\s|\$[^$\d\s][^$]*\$|\w[_^][\w(]|==|\w\(\)|^#")
# The greeting and the sign-off are code's, and are said once.
CEREMONY = re.compile(
    r"^(?:(?:hello|hi|hey)(?: there)?,? (?:everyone|everybody|listeners|folks|and welcome)"
    r"|(?:and )?welcome\b(?! news)|goodbye|bye\b)"
    r"|\bwelcome (?:back )?to (?:the|our|another|today's) (?:show|podcast|episode)"
    r"|\bthanks? (?:you )?for (?:listening|joining|tuning|having)"
    r"|\b(?:see you|until) next (?:time|week)|\bstay tuned|\bthat's (?:all|it) for (?:today|this episode)"
    r"|大家好|欢迎(?:收听|来到|回到|回来)|感谢(?:大家的?)?收听|下期(?:再)?见"
    r"|\b(?:bienvenidos|hola a todos|gracias por escuchar"
    r"|herzlich willkommen|willkommen zurück|danke fürs zuhören|bonjour à tous)\b",
    re.IGNORECASE,
)
QUOTED = re.compile(r'\A["“]([^"“”]*)["”]\Z')


def read_turns(reply: str, desk: Desk, first: Host, verbatim: Container[str] = ()) -> list[Turn]:
    """The reply's turns, cleaned unless in `verbatim`. Where it uses names of its own, `first` speaks first."""
    rows = [f"{name}: {text}".replace('\\"', '"') for name, text in JSON_TURN.findall(reply)] or reply.splitlines()
    matches = [LABELLED.fullmatch(TAG.sub("", row).strip()) for row in rows]
    hosts = _hosts_by_label([match["label"].casefold() for match in matches if match], desk, first)

    spoken: list[tuple[Host, str]] = []
    continues = False
    for row, match in zip(rows, matches, strict=True):
        if match and (host := hosts.get(match["label"].casefold())):
            spoken.append((host, match["text"]))
            continues = True
        elif not row.strip():
            # A blank line ends a turn, so that the model's closing remarks are not taken for part of it.
            continues = continues and not spoken[-1][1].strip()
        elif continues and not match:
            spoken[-1] = (spoken[-1][0], f"{spoken[-1][1]} {row}")
    unnamed = [desk.names[host] for host in (CURIOUS, EXPLAINER) if not desk.given_names[host]]
    strangers = [*unnamed, *(label for label in hosts if label not in map(str.casefold, desk.names.values()))]
    texts = [
        (host, text.strip() if text.strip() in verbatim else speakable(_unaddressed(text, strangers), desk))
        for host, text in spoken
    ]
    return [Turn(host, text) for host, text in texts if text]


def read_line(reply: str, desk: Desk) -> str:
    """A reply that should be one line, without the label or the preamble that a model may give it."""
    rows = [row for row in map(str.strip, TAG.sub("", reply).splitlines()) if row and not row.endswith((":", "："))]
    # A small model may recite the note that it was given before it answers.
    rows = [row for row in rows if not row.startswith("Note:")] or rows
    if not rows:
        return ""
    labelled = LABELLED.fullmatch(rows[0])
    is_label = labelled and len(labelled["label"].split()) <= 2
    return speakable(labelled["text"] if labelled and is_label else rows[0], desk)


def speakable(text: str, desk: Desk) -> str:
    """Without markup and stage directions, and without any sentence that holds a formula, code or an address."""
    text = STARRED_DIRECTION.sub(" ", LINK.sub(r"\1", TAG.sub("", html.unescape(text))).strip())
    text = re.sub(r"(?<!\w)_+([^_]+)_+(?!\w)", r"\1", text.replace("**", ""))
    grammar = grammar_of(desk.language)
    text = QUOTED.sub(r"\1", tidy(text, grammar).strip())
    kept = [part for part in sentences(text, desk.language) if re.search(r"\w", part) and not UNSAYABLE.search(part)]
    text = join_sentences(kept, desk.language)
    return text if not text or text.endswith(("…", "—")) else grammar.sentence(text)


def without_ceremony(text: str, desk: Desk) -> str:
    kept = [sentence for sentence in sentences(text, desk.language) if not CEREMONY.search(sentence.replace("’", "'"))]
    return join_sentences(kept, desk.language)


def with_names_exchanged(text: str, desk: Desk) -> str:
    """For a line that moves to the other host. A name that addresses nobody may be the report's, and stays."""
    if not all(desk.given_names.values()):
        return _unaddressed(text, [name for name in desk.given_names.values() if name])
    partner = {name: desk.names[other(host)] for host, name in desk.names.items()}
    return _addressed(list(partner)).sub(lambda found: _renamed(found[0], partner), text)


def _renamed(address: str, partner: dict[str, str]) -> str:
    name = address.strip(",， ")
    return address.replace(name, partner.get(name, name))


def _addressed(names: list[str]) -> re.Pattern[str]:
    name = "|".join(map(re.escape, names))
    return re.compile(rf"[,，]\s*(?:{name})(?=\s*[,，.!?。！？])|^\s*(?:{name})[,，]\s*", re.IGNORECASE)


def _unaddressed(text: str, names: list[str]) -> str:
    return _addressed(names).sub("", text) if names else text


def _hosts_by_label(labels: list[str], desk: Desk, first: Host) -> dict[str, Host]:
    known: dict[str, Host] = {"male": "male", "female": "female"}
    known |= {name.casefold(): host for host, name in desk.names.items()}
    if found := {label: known[label] for label in labels if label in known}:
        return found
    commonest = [label for label, _ in Counter(labels).most_common(2)]
    return dict(zip(sorted(commonest, key=labels.index), (first, other(first)), strict=False))
