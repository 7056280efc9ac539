"""The form of request that one model on one server accepts, and how much it can read. Both are learnt."""

import re
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from pydantic import BaseModel

from deercore.chat.faults import Fault
from deercore.chat.providers import QWEN_NO_THINKING, JsonMode
from deercore.chat.tokens import estimate_tokens
from deercore.prompts import Prompt

# Room for the chat template and a note on what was wrong with the last reply.
MARGIN_TOKENS = 150
THINKING_TOKENS = 4_000
# After an overflow, prompts must be this much smaller than the one refused.
SHRINK = 0.75


@dataclass(frozen=True)
class Question:
    prompt: Prompt
    max_tokens: int
    temperature: float | None = None
    schema: type[BaseModel] | None = None


@dataclass
class Dialect:
    window: int
    json_mode: JsonMode
    cap_field: str
    provider_body: dict[str, object]
    user_body: dict[str, Any]
    takes_system_message: bool = True
    thinks: bool = False
    longest_prompt: int | None = None
    refused: set[str] = field(default_factory=set)

    def prompt_budget(self, reply_tokens: int) -> int:
        room = self.window - min(reply_tokens, self.window // 2)
        return max(0, min(room, self.longest_prompt or room) - MARGIN_TOKENS)

    def messages(self, prompt: Prompt) -> list[tuple[str, str]]:
        if prompt.system and self.takes_system_message:
            return [("system", prompt.system), *zip(cycle(["user", "assistant"]), [*prompt.examples, prompt.user])]
        return [("user", prompt.text.strip())]

    def body(self, question: Question) -> dict[str, Any]:
        """Every field of the request but the model and the messages."""
        wanted = question.max_tokens + (THINKING_TOKENS if self.thinks else 0)
        cap = max(1, min(wanted, self.window - estimate_tokens(question.prompt.text)))
        body: dict[str, Any] = {self.cap_field: cap, **self.provider_body}
        if question.temperature is not None:
            body["temperature"] = question.temperature
        if question.schema and self.json_mode == "json_schema":
            described = {"name": re.sub(r"\W", "_", question.schema.__name__)[:64]}
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {**described, "schema": question.schema.model_json_schema()},
            }
        elif question.schema and self.json_mode == "json_object":
            body["response_format"] = {"type": "json_object"}
        return {name: value for name, value in body.items() if name not in self.refused} | self.user_body

    def adapt(self, fault: Fault, sent: dict[str, Any], roles: list[str]) -> bool:
        """Give up whatever the server seems to have refused in the request `sent`. False if nothing is left to try."""
        ours, said = sent.keys() - self.user_body.keys(), fault.body.lower()
        if fault.kind == "rejected":
            if "max_tokens" in ours and "max_completion_tokens" in said:
                self.cap_field = "max_completion_tokens"
                return True
            if named := {name for name in ours & {"temperature", *self.provider_body} if name in said}:
                self.refused |= named
                return True
            if "enable_thinking" in said and "enable_thinking" not in {*sent, *self.refused}:
                self.provider_body = self.provider_body | QWEN_NO_THINKING
                return True
        if "system" in roles and re.search(r"system (role|message)|role.{0,30}system|roles must alternate", said):
            self.takes_system_message = False
            return True
        # Servers refuse a JSON mode with a 400, a bare 500 or a reply of spaces, and seldom say so.
        if "response_format" in ours and fault.kind in ("rejected", "broken", "blank"):
            tried_schema = sent["response_format"]["type"] == "json_schema"
            self.json_mode = "json_object" if tried_schema and self.json_mode != "prompt" else "prompt"
            return True
        return False

    def shrink(self, prompt: Prompt, window: int | None, tokens_read: int | None = None) -> None:
        """Note that this prompt was too long, with what the server told us of its window."""
        self.window = min(self.window, window or self.window)
        shorter = max(1, int(estimate_tokens(prompt.text) * SHRINK))
        self.longest_prompt = min(limit for limit in (shorter, tokens_read, self.longest_prompt) if limit)
