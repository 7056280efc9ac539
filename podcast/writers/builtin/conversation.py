"""Makes a chapter's conversation of its statements: who says what, and which question leads to it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from deercore.options import Format
from deercore.statements import Statement
from podcast.phrases import Rotation
from podcast.script import Host
from podcast.writers.builtin.dialogue import Dialogue, Turn, other
from podcast.writers.builtin.material import Material

LONGEST_TURN_SECONDS = 19
# A host who is this many seconds of talk ahead hands over, by asking the next question.
LEAD_SECONDS = 14
# The parts that any report has, by the cue for their headings.
STOCK_PARTS = ("summary", "background", "method", "results", "discussion", "conclusion")
SCEPTIC: Host = "male"


@dataclass
class Conversation:
    material: Material
    rotation: Rotation
    format: Format
    dialogue: Dialogue
    _last: Statement | None = None
    _asked_about: set[str] = field(default_factory=set)
    _since_question: int = 0

    def chapter(self, title: str, chosen: list[Statement], place: str) -> list[Turn]:
        """`place` is "first", "next" or "last" among the chapters, or "only"."""
        self._last = None
        for beat in self._beats(sorted(chosen, key=self.material.place)):
            first = beat[0]
            question = self._question(first) if self._last else self._opener(title, first, place)
            self._since_question = 0 if question else self._since_question + 1
            speaker = self._speaker(beat, asked=bool(question))
            self.dialogue.say(other(speaker), question, first.block_ids)
            for each in beat:
                self.dialogue.say(speaker, self.tell(each, answers=bool(question) and each is first), each.block_ids)
        return self.dialogue.end_chapter()

    def tell(self, statement: Statement, *, answers: bool) -> str:
        """Its words: with its "However" if it comes straight after its neighbour, and as a quotation if it says "we"."""
        joined = statement.linked and self._follows(statement, self._last) and not answers
        words = self.material.join(statement.linked if joined else statement.text, *statement.sequel)
        self._last = statement
        if statement.first_person:
            return self.material.phrases.say("link.quote", statement.position, text=words)
        return words

    def _beats(self, chosen: list[Statement]) -> Iterator[list[Statement]]:
        """Runs of statements that one host says in one breath."""
        beat: list[Statement] = []
        for each in chosen:
            seconds = sum(self.material.seconds(self.material.words(said)) for said in [*beat, each])
            if beat and (seconds > LONGEST_TURN_SECONDS or not self._belong_together(beat[-1], each)):
                yield beat
                beat = []
            beat.append(each)
        if beat:
            yield beat

    def _belong_together(self, before: Statement, each: Statement) -> bool:
        if self.format == "debate" and self.material.is_doubt(before) != self.material.is_doubt(each):
            return False
        return (before.block_id, before.label) == (each.block_id, each.label) and not each.first_person

    @staticmethod
    def _follows(statement: Statement, before: Statement | None) -> bool:
        return before is not None and (before.block_id, before.position + 1) == (statement.block_id, statement.position)

    def _speaker(self, beat: list[Statement], *, asked: bool) -> Host:
        dialogue = self.dialogue
        words = self.material.words(beat[0])
        margin = LEAD_SECONDS * len(words) / self.material.seconds(words)
        if self.format == "debate" and self.material.is_doubt(beat[0]) and dialogue.lead(SCEPTIC) < 2 * margin:
            return SCEPTIC
        if not asked:
            return dialogue.next_speaker
        return dialogue.next_speaker if dialogue.lead(dialogue.last_speaker) > margin else dialogue.last_speaker

    def _opener(self, title: str, first: Statement, place: str) -> str:
        """Names the chapter, and asks for its first statement."""
        material = self.material
        if stock := self._stock_part(title, first):
            return material.join(stock, self._introduce(first, named=title))
        if title.endswith(("?", "？")):
            turn = self._phrase("turn.question", first, question=title)
            return material.join(turn, self._introduce(first, named=title))
        subject = material.subject(title)
        turn = ""
        if place != "only" and subject:
            self._asked_about.add(subject.lower())
            turn = self._phrase(f"turn.{place}", first, subject=subject)
        elif place != "only" and title != material.report.title and not material.grammar.find("pointer", title):
            turn = self._phrase("turn.headed", first, title=title)
        question = self._introduce(first, named=title)
        if not question and (self.format != "brief" or not turn):
            question = self._phrase(f"ask.{self._kind(first)}", first) or self._phrase("ask.plain", first)
        return material.join(turn, question)

    def _question(self, first: Statement) -> str:
        """What leads to a beat inside a chapter. Empty where the other host just goes on."""
        if introduction := self._introduce(first):
            return introduction
        joined = first.linked and self._follows(first, self._last)
        same_table = self._last and first.kind in ("table", "list") and first.block_id == self._last.block_id
        if self.format == "brief" or same_table or not self._since_question or (joined and first.linked != first.text):
            return ""
        if (found := self.material.grammar.find("subject", first.text)) and first.kind != "table":
            subject = self.material.casing.inside(found[1].strip())
            if question := self._ask_about(subject, first, own=True):
                return question
        if (kind := self._kind(first)) != "plain":
            return self._phrase(f"ask.{kind}", first)
        return self._phrase("ask.more", first) if self._since_question > 1 and not joined else ""

    def _introduce(self, first: Statement, named: str = "") -> str:
        """Names the section and the label that a statement stands under, since it may lean on them."""
        material, last = self.material, self._last
        section = first.section if first.section != (last.section if last else named) else ""
        label = first.label if not last or section or first.label != last.label else ""
        if section == material.report.title or (named and section in named):
            section = ""
        if section.endswith(("?", "？")) and (question := self._phrase("ask.heading", first, question=section)):
            return question
        about, within = material.subject(label), material.subject(section)
        if about and within and about.lower() != within.lower() and within.lower() not in self._asked_about:
            self._asked_about.add(within.lower())
            return material.join(self._phrase("turn.within", first, subject=within), self._ask_about(about, first))
        return self._ask_about(about or within, first) or (self._stock_part(section, first) if last else "")

    def _ask_about(self, subject: str, first: Statement, *, own: bool = False) -> str:
        """`own` says that the subject is the statement's own, so that its kind tells what is said of it."""
        if not subject or subject.lower() in self._asked_about:
            return ""
        self._asked_about.add(subject.lower())
        kind = self._kind(first)
        if kind == "definition" and not own and not first.text.lower().startswith(subject.lower()):
            kind = "plain"
        return self._phrase(f"about.{kind}", first, subject=subject) or self._phrase(
            "about.plain", first, subject=subject
        )

    def _stock_part(self, title: str, first: Statement) -> str:
        find = self.material.grammar.find
        part = next((part for part in STOCK_PARTS if find("plain_heading", title) and find(f"{part}_part", title)), "")
        return self._phrase(f"part.{part}", first)

    def _kind(self, statement: Statement) -> str:
        if self.format in ("debate", "critique") and self.material.is_doubt(statement):
            return "doubt"
        return "plain" if statement.about_report else statement.kind

    def _phrase(self, name: str, first: Statement, **values: str) -> str:
        # A heading may hold a figure, and that has to be traceable like any other.
        def holds(text: str) -> bool:
            return not values or self.material.holds(text, tuple(first.block_ids))

        return self.rotation.next(name, holds, **values)
