"""The two-host script: all that stands between writing and speaking."""

from typing import Literal

from pydantic import AliasChoices, BaseModel, Field

from deercore.text import word_count

Host = Literal["male", "female"]
HOSTS: tuple[Host, Host] = ("male", "female")


class Line(BaseModel):
    speaker: Host
    # DeerFlow calls it "paragraph".
    text: str = Field(validation_alias=AliasChoices("text", "paragraph"))
    # A new value starts a chapter; an empty one goes on with the last.
    chapter: str = ""
    # Ids of the report's blocks that the line draws on.
    sources: list[str] = []
    writer: Literal["model", "builtin", "user"] = "user"


class Script(BaseModel):
    locale: str
    title: str = ""
    show: str = "Hello Deer"
    # The hosts' names, where they have any.
    hosts: dict[Host, str] = {}
    lines: list[Line]

    def model_share(self) -> float:
        """The share of the spoken words that a chat model wrote."""
        written = sum(word_count(line.text) for line in self.lines if line.writer == "model")
        return round(written / max(sum(word_count(line.text) for line in self.lines), 1), 3)
