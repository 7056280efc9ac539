"""The research plan: a to-do list whose steps become the report's sections."""

from pydantic import BaseModel


class Step(BaseModel):
    id: str
    heading: str
    question: str
    queries: list[str] = []

    @property
    def summary(self) -> str:
        return self.heading if self.heading == self.question else f"{self.heading}: {self.question}"


class Plan(BaseModel):
    title: str
    steps: list[Step]

    @property
    def markdown(self) -> str:
        lines = [f"# {self.title}", ""]
        for number, step in enumerate(self.steps, 1):
            lines += [f"{number}. {step.summary}", *(f"   - {query}" for query in step.queries)]
        return "\n".join(lines) + "\n"
