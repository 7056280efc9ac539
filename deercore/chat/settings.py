"""The variables that name and tune the chat model."""

from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator

from deercore.chat.providers import PROVIDERS
from deercore.loopback import is_loopback
from deercore.settings import EnvSettings

Role = Literal["plan", "write", "check", "research"]


class ChatSettings(EnvSettings):
    openai_model: str = ""
    openai_base_url: str = PROVIDERS["openai"].base_url
    openai_api_key: SecretStr = SecretStr("")

    deercast_plan_model: str = ""
    deercast_write_model: str = ""
    deercast_check_model: str = ""
    deercast_research_model: str = ""

    deercast_context_tokens: int | None = Field(default=None, ge=1_024)
    deercast_model_concurrency: int = Field(default=12, ge=1, le=128)
    deercast_model_timeout: float = Field(default=300, gt=0)
    deercast_drafting: Literal["auto", "segments", "lines"] = "auto"
    deercast_extra_body: dict[str, Any] = Field(default_factory=dict)

    @field_validator("openai_base_url")
    @classmethod
    def _web_address(cls, value: str) -> str:
        # Providers' pages show the whole endpoint, and people paste it.
        url = value.strip().rstrip("/").removesuffix("/chat/completions")
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("give an address such as https://api.deepseek.com or http://localhost:11434/v1")
        return url

    @field_validator("openai_api_key")
    @classmethod
    def _header_safe(cls, value: SecretStr) -> SecretStr:
        key = value.get_secret_value().strip()
        if not (key.isascii() and key.isprintable()):
            raise ValueError("it holds a character that no key has, so copy it again")
        return SecretStr(key)

    @property
    def role_models(self) -> dict[Role, str]:
        """The roles that have a model of their own."""
        named: dict[Role, str] = {
            "plan": self.deercast_plan_model,
            "write": self.deercast_write_model,
            "check": self.deercast_check_model,
            "research": self.deercast_research_model,
        }
        return {role: model for role, model in named.items() if model}

    @property
    def server(self) -> str:
        """The address without any password or query, for messages."""
        parts = urlsplit(self.openai_base_url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    @property
    def on_loopback(self) -> bool:
        return is_loopback(self.openai_base_url)
