"""What the studio's tabs have in common."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import gradio as gr
from markupsafe import escape

from deercast.web.pages import render, static, words_in
from deercast.web.studio import Studio
from deercore.errors import DeercastError

# Handlers are for the page alone: the HTTP API is the one for programs.
QUIET: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private"}
# Gradio passes a panel through JavaScript and Handlebars templates.
TEMPLATE_SIGNS = str.maketrans({sign: f"&#{ord(sign)};" for sign in "${}`@\\"})


@dataclass(frozen=True)
class Page:
    """The studio in one language."""

    studio: Studio
    language: str

    @property
    def t(self) -> dict[str, Any]:
        return words_in(self.language)

    def html(self, template: str, **values: Any) -> str:
        return render(template, self.language, **values).translate(TEMPLATE_SIGNS)

    def choices(self, table: str) -> list[tuple[str, str]]:
        return [(label, value) for value, label in self.t[table].items()]

    def engine_for(self, language: str) -> str:
        """The engine that a new run will most likely speak with."""
        site = self.studio.site
        if site.tts != "auto":
            return site.tts
        return "edge" if not site.local else "kokoro" if language == "zh" else "piper"

    async def voices(self, engine: str, language: str, host: str) -> list[tuple[str, str]]:
        """A host's choices. An engine that cannot list its voices still has its default."""
        from podcast.speech.catalog import list_voices

        try:
            voices = await list_voices(engine, language)
        except DeercastError:
            voices = []
        names = [voice.name for voice in voices if voice.gender in (host, "")]
        return [(self.t["default_voice"], ""), *zip(names, names, strict=True)]


def panel(html: str = "", **options: Any) -> gr.HTML:
    return gr.HTML(html, apply_default_css=False, js_on_load=static("forms.js"), **options)


def user_of(request: gr.Request) -> str:
    assert request.request, "every event comes from a page"
    return str(request.request.scope["user"])


def form_of(event: gr.EventData) -> dict[str, Any]:
    """What forms.js sent."""
    form: dict[str, Any] = json.loads(event.order)
    return form


@contextmanager
def shown_to_the_user() -> Iterator[None]:
    try:
        yield
    except DeercastError as error:
        raise gr.Error(str(escape(error)), duration=None, print_exception=False) from None
