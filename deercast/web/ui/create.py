"""The first tab: what to start from, and the few choices that matter."""

from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.utils import get_upload_folder
from pydantic import ValidationError

from deercast.web.errors import problems_in
from deercast.web.orders import Order, Upload, Uploads
from deercast.web.ui.privacy import privacy_note
from deercast.web.ui.shared import QUIET, Page, panel, user_of
from deercore.errors import DeercastError, InputError, UsageError
from deercore.files import read_bytes
from deercore.language import LANGUAGE_NAMES
from podcast.script import HOSTS

WAYS = ("files", "text", "url", "question")
FIRST_LANGUAGES = {"en": "English", "zh": "中文", "es": "Español", "de": "Deutsch", "fr": "Français", "ja": "日本語"}
DEFAULT_MINUTES = 5


class CreateTab:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._order: dict[str, Any] = {}
        self._options: dict[str, Any] = {}
        self._way = gr.Textbox("files", visible=False)
        self._lay_out_inputs()
        self._lay_out_main_choices()
        with gr.Accordion(page.t["more"], open=False):
            self._lay_out_other_choices()
        self._problem = panel(visible=False)
        with gr.Row():
            self._start = gr.Button(page.t["start"], variant="primary", scale=3, min_width=280)
            self._sample = gr.Button(page.t["sample"], scale=1)
        self._privacy = panel(privacy_note(page, None))

    def wire(self, blocks: gr.Blocks, run_id: gr.Textbox, tabs: gr.Tabs) -> None:
        fields = {
            self._way,
            self._files,
            self._documents,
            self._template,
            *self._order.values(),
            *self._options.values(),
        }
        outputs = [run_id, tabs, self._problem]

        async def start(values: dict[Any, Any], request: gr.Request) -> tuple[Any, ...]:
            return await self._submit(user_of(request), values, values[self._way])

        async def try_sample(values: dict[Any, Any], request: gr.Request) -> tuple[Any, ...]:
            return await self._submit(user_of(request), values, "sample")

        for button, handler in ((self._start, start), (self._sample, try_sample)):
            busy = partial(gr.update, value=self._page.t["starting"], interactive=False)
            ready = partial(gr.update, value=button.value, interactive=True)
            clicked = button.click(busy, None, button, **QUIET)
            # Gradio's own handling of files would download any address that a client gave as a file's path.
            clicked.then(handler, fields, outputs, preprocess=False, **QUIET).then(ready, None, button, **QUIET)

        voices = [self._options[f"{host}_voice"] for host in HOSTS]
        gr.on([blocks.load, self._options["language"].change], self._voices, self._options["language"], voices, **QUIET)
        model = self._options["model"]
        model.change(lambda name: privacy_note(self._page, name), model, self._privacy, **QUIET)

    def _lay_out_inputs(self) -> None:
        t, site, order = self._page.t, self._page.studio.site, self._order
        with gr.Tabs(elem_classes="dc-ways"):
            tabs = {way: gr.Tab(t[f"from_{way}"]) for way in WAYS}
        with tabs["files"]:
            self._files = gr.File(label=t["files_label"], file_count="multiple", height=190, elem_id="reports")
        with tabs["text"]:
            order["text"] = gr.Textbox(label=t["text_label"], placeholder=t["text_hint"], lines=7, max_lines=14)
        with tabs["url"]:
            order["url"] = gr.Textbox(label=t["url_label"], placeholder="https://", max_lines=1)
        with tabs["question"]:
            order["question"] = gr.Textbox(label=t["question_label"], placeholder=t["question_hint"], lines=2)
            self._documents = gr.File(label=t["documents"], file_count="multiple", height=170, elem_id="documents")
            with gr.Row():
                order["depth"] = gr.Radio(self._page.choices("depths"), value="standard", label=t["depth"])
                order["web_search"] = gr.Checkbox(not site.local, label=t["web_search"], visible=not site.local)
                servers = site.mcp_servers()
                order["mcp"] = gr.CheckboxGroup(servers, value=[], label=t["mcp"], visible=bool(servers))
        for way, tab in tabs.items():
            tab.select(None, None, self._way, js=f"() => '{way}'")

    def _lay_out_main_choices(self) -> None:
        t, options = self._page.t, self._options
        languages = FIRST_LANGUAGES | {
            code: name for code, name in LANGUAGE_NAMES.items() if code not in FIRST_LANGUAGES
        }
        with gr.Row():
            options["minutes"] = gr.Number(DEFAULT_MINUTES, label=t["minutes"], minimum=1, min_width=130)
            choices = [(t["same_language"], ""), *((name, code) for code, name in languages.items())]
            options["language"] = gr.Dropdown(choices, value="", label=t["language"], min_width=130)
            for name in ("male_voice", "female_voice"):
                options[name] = gr.Dropdown([(t["default_voice"], "")], value="", label=t[name], min_width=130)
            options["theme"] = gr.Dropdown(self._page.choices("themes"), value="light", label=t["theme"], min_width=130)

    def _lay_out_other_choices(self) -> None:
        t, options, models = self._page.t, self._options, self._page.studio.site.models()
        options["script_only"] = gr.Checkbox(label=t["script_only"])
        options["strict"] = gr.Checkbox(label=t["strict"], visible=bool(models))
        with gr.Row():
            options["only"] = gr.Dropdown(self._page.choices("parts"), value="both", label=t["only"])
            options["format"] = gr.Dropdown(self._page.choices("formats"), value="deep-dive", label=t["format"])
            options["slides"] = gr.Number(0, label=t["slide_count"], precision=0, minimum=0)
            options["model"] = gr.Dropdown(models, label=t["model"], visible=len(models) > 1)
        with gr.Row():
            for name in ("audience", "focus"):
                options[name] = gr.Textbox(label=t[name], placeholder=t[f"{name}_hint"], max_lines=1)
        with gr.Row():
            options["show_name"] = gr.Textbox("Hello Deer", label=t["show_name"], max_lines=1)
            for name in ("male_name", "female_name"):
                options[name] = gr.Textbox(label=t[name], max_lines=1)
        self._template = gr.File(label=t["template"], height=160, elem_id="template")

    async def _voices(self, language: str) -> list[gr.Dropdown]:
        language = language or self._page.language
        engine = self._page.engine_for(language)
        return [gr.Dropdown(await self._page.voices(engine, language, host), value="") for host in HOSTS]

    async def _submit(self, user: str, values: dict[Any, Any], way: str) -> tuple[Any, ...]:
        try:
            template = _uploaded([values[self._template]] if values[self._template] else [])
            files = {"files": values[self._files], "question": values[self._documents]}.get(way)
            uploads = Uploads(_uploaded(files or []), {"template": template[0]} if template else {})
            folder = await self._page.studio.submit(user, self._order_from(values, way), uploads)
        except DeercastError as error:
            return gr.skip(), gr.skip(), gr.HTML(self._page.html("problem", problem=str(error)), visible=True)
        return folder.name, gr.Tabs(selected="run"), gr.HTML(visible=False)

    def _order_from(self, values: dict[Any, Any], way: str) -> Order:
        options = {
            name: values[field] for name, field in self._options.items() if values[field] not in ("both", "", None, 0)
        }
        order = {name: values[field] for name, field in self._order.items() if name == way or name not in WAYS}
        if way in order:
            order[way] = order[way] or ""
        if way == "sample":
            order["sample"] = self._page.language
        try:
            return Order.model_validate(order | {"options": options})
        except ValidationError as error:
            raise UsageError(problems_in(error.errors())) from None


def _uploaded(files: list[dict[str, Any]]) -> list[Upload]:
    paths = [Path(file["path"]).resolve() for file in files]
    if not all(path.is_relative_to(Path(get_upload_folder()).resolve()) and path.is_file() for path in paths):
        raise InputError("An uploaded file is no longer there.", "Upload it again.")
    return [
        Upload(file.get("orig_name") or path.name, read_bytes(path)) for file, path in zip(files, paths, strict=True)
    ]
