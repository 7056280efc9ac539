"""What is known of each provider beforehand. The rest is learnt from its refusals."""

from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

JsonMode = Literal["json_schema", "json_object", "prompt"]


@dataclass(frozen=True)
class Provider:
    title: str
    base_url: str
    # What `deercast init` offers; empty where only the user can know.
    model: str = ""
    needs_key: bool = True
    context_tokens: int = 8_192
    json_mode: JsonMode = "json_schema"
    # Most servers ignore max_completion_tokens; OpenAI's newer models refuse max_tokens.
    cap_field: str = "max_tokens"
    # Thinking is switched off: the calls are small, and it would spend their token cap.
    body: dict[str, object] = field(default_factory=dict)


NO_THINKING: dict[str, object] = {"thinking": {"type": "disabled"}}
QWEN_NO_THINKING: dict[str, object] = {"enable_thinking": False}

PROVIDERS = {
    "openai": Provider("OpenAI", "https://api.openai.com/v1", context_tokens=64_000, cap_field="max_completion_tokens"),
    "deepseek": Provider(
        "DeepSeek",
        "https://api.deepseek.com",
        model="deepseek-v4-flash",
        context_tokens=64_000,
        json_mode="json_object",
        body=NO_THINKING,
    ),
    "qwen": Provider(
        "Qwen (DashScope, China)",
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
        model="qwen-plus",
        context_tokens=32_000,
        json_mode="json_object",
        body=QWEN_NO_THINKING,
    ),
    "qwen-intl": Provider(
        "Qwen (DashScope, Singapore)",
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        model="qwen-plus",
        context_tokens=32_000,
        json_mode="json_object",
        body=QWEN_NO_THINKING,
    ),
    "doubao": Provider(
        "Doubao (Volcengine Ark)",
        "https://ark.cn-beijing.volces.com/api/v3",
        model="doubao-seed-1-6-250615",
        context_tokens=32_000,
        body=NO_THINKING,
    ),
    "ollama": Provider("Ollama", "http://localhost:11434/v1", needs_key=False, context_tokens=4_096),
    "llamacpp": Provider("llama.cpp", "http://localhost:8080/v1", model="local", needs_key=False),
    "vllm": Provider("vLLM", "http://localhost:8000/v1", needs_key=False),
    "other": Provider("Another OpenAI-compatible server", "", needs_key=False),
}


def provider_at(base_url: str) -> Provider:
    address = _address(base_url)
    return next((known for known in PROVIDERS.values() if _address(known.base_url) == address), PROVIDERS["other"])


def _address(url: str) -> str:
    return urlsplit(url).netloc.replace("127.0.0.1:", "localhost:")
