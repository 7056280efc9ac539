"""What the research team asks the user, and what it answers when there is nothing to research."""

from collections.abc import Awaitable, Callable
from typing import Literal

from pydantic import BaseModel


class Review(BaseModel):
    """Clarifying questions to answer, or a plan to accept or change. `items` are the questions or the steps."""

    kind: Literal["questions", "plan"]
    title: str
    items: list[str]


class Reply(BaseModel):
    """The answer to small talk, or a refusal."""

    kind: Literal["chat", "refusal"]
    text: str


# Answers in plain words. An empty answer accepts the plan, or skips the questions.
Reviewer = Callable[[Review], Awaitable[str]]
