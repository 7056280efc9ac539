"""How an episode opens and closes."""

import re

from deercore.options import Options
from deercore.statements import Statement
from deercore.statements.grammar import grammar_of
from deercore.statements.standalone import NOT_SPEECH
from deercore.statements.tidy import heading
from deercore.text import join_sentences
from podcast.phrases import Phrases
from podcast.writers.builtin.conversation import Conversation
from podcast.writers.builtin.dialogue import Dialogue, Turn
from podcast.writers.builtin.selection import Frame

LONGEST_TITLE = 16
LONGEST_ROADMAP = 24
# Under this, the greeting and the sign-off are cut to the bone.
SHORT_SECONDS = 100


def greet(dialogue: Dialogue, phrases: Phrases, options: Options, title: str, *, short: bool) -> None:
    """The show, the hosts and the subject."""
    dialogue.say("male", phrases.say("open.short_welcome" if short else "open.welcome", show=options.show_name))
    if options.male_name:
        dialogue.say("male", phrases.say("open.name", name=options.male_name))
    if options.female_name:
        dialogue.say("female", phrases.say("open.name", bool(options.male_name), name=options.female_name))
    if spoken := _spoken_title(title, phrases.language):
        name = "open.question" if spoken.endswith(("?", "？")) else f"open.{options.format}"
        dialogue.say("female", phrases.say(name, title=spoken) or phrases.say("open.deep-dive", title=spoken))


def sign_off(dialogue: Dialogue, phrases: Phrases, options: Options, *, short: bool) -> None:
    """It always says that the voices are synthetic."""
    if short and (text := phrases.say("close.short_sign_off")):
        dialogue.reply(text)
        return
    dialogue.reply(phrases.say("close.sign_off", show=options.show_name))
    dialogue.reply(phrases.say("close.goodbye", show=options.show_name))


def opening(talk: Conversation, frame: Frame, chapters: list[tuple[str, Statement]]) -> list[Turn]:
    """What follows the greeting: why it matters, what the report does, and what is to come."""
    dialogue, material = talk.dialogue, talk.material
    if frame.hook:
        first = frame.hook[0]
        name = (
            "table" if first.kind == "table" else "stakes" if material.grammar.find("stakes", first.text) else "start"
        )
        question = talk.rotation.next(f"open.{name}")
        dialogue.say("female", question, first.block_ids)
        for each in frame.hook:
            dialogue.say("male", talk.tell(each, answers=each is first), each.block_ids)
    if frame.scope:
        dialogue.say("female", frame.scope.text, frame.scope.block_ids)
    named = {subject: first for title, first in chapters if (subject := material.subject(title))}
    if talk.format != "brief" and (text := _roadmap(talk, list(named))):
        sources = tuple(first.block_id for first in named.values())
        if material.holds(text, sources):
            dialogue.reply(text, sources)
    return dialogue.end_chapter()


def takeaways(talk: Conversation, chosen: list[Statement]) -> None:
    dialogue = talk.dialogue
    if chosen:
        dialogue.reply(talk.rotation.next("close.ask" if len(chosen) > 1 else "close.ask_single"), chosen[0].block_ids)
    for at, each in enumerate(chosen):
        name = "close.last" if at == len(chosen) - 1 else "close.next"
        lead = talk.rotation.next(name) if at else ""
        dialogue.reply(join_sentences([lead, each.text], dialogue.language), each.block_ids)


def _roadmap(talk: Conversation, subjects: list[str]) -> str:
    if len(subjects) < 3:
        return ""
    first, middle, last = subjects[0], subjects[len(subjects) // 2], subjects[-1]
    if talk.material.grammar.length(f"{first} {middle} {last}") > LONGEST_ROADMAP:
        return ""
    return talk.rotation.next("open.roadmap", first=first, middle=middle, last=last)


def _spoken_title(title: str, language: str) -> str:
    grammar = grammar_of(language)
    spoken = heading(title, grammar)
    if grammar.length(spoken) > LONGEST_TITLE:
        spoken = re.split(r"[:：]|\s[–—|-]\s", spoken)[0]
    return "" if NOT_SPEECH.search(spoken) or grammar.length(spoken) > 2 * LONGEST_TITLE else spoken
