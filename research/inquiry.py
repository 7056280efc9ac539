"""The question as the team understands it."""

from pydantic import BaseModel


class Inquiry(BaseModel):
    question: str
    # The report's.
    language: str
    # Fixed at the start, so that a run resumed after midnight asks the model the same things.
    today: str
    # The name of the SKILL.md guide that fits, if one does.
    guide: str = ""
    # The coordinator's clarifying questions, and the user's answer.
    asked: list[str] = []
    answer: str = ""

    @property
    def search_text(self) -> str:
        return f"{self.question} {self.answer}".strip()
