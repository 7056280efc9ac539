"""Cutting a segment to its time, and sharing the talk between the hosts."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from deercore.text import join_sentences, sentences
from podcast.script import Host
from podcast.writers.model.desk import Desk
from podcast.writers.model.dialogue import with_names_exchanged
from podcast.writers.model.turn import Turn, is_question, other

# A turn longer than this is a speech, and loses its last sentences before the segment loses its last turns.
LONG_TURN_SECONDS = 20
# The hosts change places for a segment when one's share of the episode would fall under this.
FAIR_SHARE = 0.42
LEAST_SHARE = 0.38


def trimmed(turns: list[Turn], seconds: float, slack: float, desk: Desk) -> list[Turn]:
    """The least cut that comes within `slack` over `seconds`, or the nearest. It never ends on a question."""
    cuts = [cut for cut in _cuts(turns, desk) if not cut[-1].asks]
    if not cuts:
        return []
    at = next((at for at, cut in enumerate(cuts) if desk.seconds(cut) <= seconds + slack), len(cuts) - 1)
    if at == 0 or desk.seconds(cuts[at]) >= seconds - slack:
        return cuts[at]
    # That cut goes too deep. An exchange from the middle may be just the right length.
    options = [cuts[at], cuts[at - 1], *_without_an_exchange(cuts[0]), *_without_an_exchange(cuts[at - 1])]
    return min(options, key=lambda cut: abs(desk.seconds(cut) - seconds))


def _cuts(turns: list[Turn], desk: Desk) -> Iterator[list[Turn]]:
    """The segment, and then ever shorter by a sentence."""
    turns = list(turns)
    while turns:
        yield list(turns)
        parts = [sentences(turn.text, desk.language) for turn in turns]
        speeches = [
            at
            for at, turn in enumerate(turns)
            if len(parts[at]) > 2 and not turn.asks and desk.time(turn.text) > LONG_TURN_SECONDS
        ]
        at = max(speeches, key=lambda at: desk.time(turns[at].text), default=len(turns) - 1)
        text = join_sentences(parts[at][:-1], desk.language)
        # "Well, here's the thing." cannot end a turn.
        if len(desk.terms(text)) < 4 and not is_question(text):
            del turns[at]
        else:
            turns[at] = turns[at].reworded(text)


def _without_an_exchange(turns: list[Turn]) -> Iterator[list[Turn]]:
    for at in range(2, len(turns) - 2):
        if turns[at].asks and turns[at + 2].asks:
            yield turns[:at] + turns[at + 2 :]


def talk_of(turns: list[Turn]) -> Counter[Host]:
    talk: Counter[Host] = Counter()
    for turn in turns:
        talk[turn.speaker] += len(turn.text)
    return talk


def balanced(turns: list[Turn], before: Counter[Host], desk: Desk, *, last_chance: bool) -> list[Turn]:
    """The turns, given to the hosts so that both keep their share of the episode, with `before` already said."""

    def share(option: list[Turn]) -> float:
        talk = before + talk_of(option)
        return min(talk["male"], talk["female"]) / max(talk.total(), 1)

    if share(turns) < FAIR_SHARE:
        turns = max(turns, [_moved(turn, desk) for turn in turns], key=share)
    while last_chance and share(turns) < LEAST_SHARE:
        best = max(_handed_over(turns, desk), key=share, default=turns)
        if share(best) <= share(turns):
            break
        turns = best
    return turns


def _moved(turn: Turn, desk: Desk) -> Turn:
    return replace(turn, speaker=other(turn.speaker), text=with_names_exchanged(turn.text, desk))


def _handed_over(turns: list[Turn], desk: Desk) -> Iterator[list[Turn]]:
    """Each way in which the other host can finish a turn, take one that answers no question, or start answering."""
    for at, turn in enumerate(turns):
        if turn.reacts:
            continue
        if at and turn.asks:
            yield [*turns[:at], *(_moved(later, desk) for later in turns[at:])]
        parts = sentences(turn.text, desk.language)
        answers = at > 0 and turns[at - 1].asks
        for kept in range(answers, 0 if turn.asks else len(parts)):
            start, rest = (turn.reworded(join_sentences(half, desk.language)) for half in (parts[:kept], parts[kept:]))
            yield [*turns[:at], *[start] * bool(kept), _moved(rest, desk), *turns[at + 1 :]]
