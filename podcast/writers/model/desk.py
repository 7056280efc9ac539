"""What every step of writing has at hand: the report, the model and the episode's language."""

from functools import cache

from deercore.chat import BadReply, require_chat
from deercore.facts import FactChecker
from deercore.language import LANGUAGE_NAMES, UNSPACED, detect_language
from deercore.numbers import round_long_figures
from deercore.prompts import Prompt, Prompts
from deercore.report import Report
from deercore.run import Run
from deercore.statements.ranking import content_terms
from deercore.text import word_count
from podcast.pace import line_seconds, words_for
from podcast.script import Host
from podcast.writers.model.turn import CURIOUS, EXPLAINER, Turn

PROMPTS = Prompts("podcast")
# What the prompts call a host who has no name.
STAND_IN_NAMES: dict[Host, tuple[str, str]] = {"female": ("Ada", "Eve"), "male": ("Ben", "Tom")}
# Fewer words than this do not show their language.
WORDS_TO_DETECT = 12
# Languages that a detector takes for each other.
CLOSE_LANGUAGES = [{"no", "da", "sv"}, {"id", "ms"}, {"hr", "sr", "sl"}, {"cs", "sk"}, {"nl", "af"}]


class Desk:
    def __init__(self, run: Run, report: Report, language: str) -> None:
        self.run = run
        self.chat = require_chat(run)
        self.options = run.options
        self.report = report
        self.language = language
        self.translating = language != report.language
        self.passages = report.passages()
        self.checker = FactChecker(report)
        self.given_names: dict[Host, str] = {"female": run.options.female_name, "male": run.options.male_name}
        self.names = {
            host: given or next(name for name in STAND_IN_NAMES[host] if name not in self.given_names.values())
            for host, given in self.given_names.items()
        }
        # Fitting the length times the same lines many times over.
        self.time = cache(self._time)
        self.block_terms = cache(self._block_terms)

    def prompt(self, name: str, /, **values: object) -> Prompt:
        return PROMPTS.render(
            name,
            options=self.options,
            language=self.language,
            unit="characters" if self.language in UNSPACED else "words",
            curious=self.names[CURIOUS],
            explainer=self.names[EXPLAINER],
            named=all(self.given_names.values()),
            **values,
        )

    def seconds(self, turns: list[Turn]) -> float:
        return sum(self.time(turn.text) for turn in turns)

    def reply_tokens(self, seconds: float) -> int:
        """Room for so much talk, and for a model that runs somewhat over."""
        per_word = 2.2 if self.language in ("en", *UNSPACED) else 4
        return round(words_for(seconds, self.language) * per_word) + 80

    def terms(self, text: str) -> frozenset[str]:
        return content_terms(text, self.language)

    def is_foreign(self, text: str) -> bool:
        if word_count(text) < WORDS_TO_DETECT:
            return False
        found = detect_language(text)
        return found != self.language and not any({found, self.language} <= group for group in CLOSE_LANGUAGES)

    def require_language(self, text: str) -> None:
        if self.is_foreign(text):
            raise BadReply(f"It was in the wrong language. Write in {LANGUAGE_NAMES[self.language]}.")

    def warn(self, text: str) -> None:
        self.run.warn("script", text)

    def _time(self, text: str) -> float:
        return line_seconds(text, self.language)

    def _block_terms(self, block_id: str) -> frozenset[str]:
        text, language = self.passages[block_id].block.text, self.report.language
        return content_terms(f"{text}\n{round_long_figures(text, language)}", language)
