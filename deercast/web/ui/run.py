"""The tab of one run: its progress, its results, and the ways to change it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from typing import Any

import gradio as gr

from deercast.web.edits import line_edit, slide_edit, whole_file
from deercast.web.errors import NotFound
from deercast.web.library import ACTIVE, RunInfo
from deercast.web.orders import Choices
from deercast.web.ui import panels
from deercast.web.ui.change import ChangeTab
from deercast.web.ui.shared import QUIET, Page, form_of, panel, shown_to_the_user, user_of
from deercore.files import digest

REFRESH_SECONDS = 1
REPLAY_STEP_SECONDS = 0.35


class RunTab:
    def __init__(self, page: Page, run_id: gr.Textbox) -> None:
        t = page.t
        self._page, self._studio, self._run_id = page, page.studio, run_id
        # A hash of what each component shows, so that only what changed is sent: a player must not restart.
        self._shown = gr.State({})
        self._timer = gr.Timer(REFRESH_SECONDS, active=False)
        self._status = panel(f'<div class="dc"><p class="dc-empty">{t["no_run"]}</p></div>')
        with gr.Column(visible=False) as self._review:
            self._answer = gr.Textbox(label=t["answer"], lines=2)
            with gr.Row(elem_classes="dc-actions"):
                self._accept, self._send = gr.Button(t["accept"], variant="primary"), gr.Button(t["send"])
        with gr.Row(elem_classes="dc-actions"):
            self._buttons = {
                name: gr.Button(t[name], size="md", variant="primary" if is_main else "secondary", visible=False)
                for name, is_main in {"resume": 1, "make_audio": 1, "cancel": 0, "make_video": 0, "replay": 0}.items()
            }
        self._research = panel(visible=False)
        with gr.Column(visible=False) as self._results, gr.Tabs():
            self._panels = {}
            for name in panels.SHOWN:
                with gr.Tab(t[name]):
                    self._panels[name] = panel(elem_id=f"{name}-panel")
            with gr.Tab(t["change"]) as tab:
                self._change = ChangeTab(page, tab, run_id)

    def wire(self) -> None:
        studio = self._studio
        self.refresh_after(self._run_id.change)
        self.refresh_after(self._timer.tick)
        actions: dict[str, Callable[[Path], Awaitable[None]]] = {
            "cancel": studio.cancel,
            "resume": studio.resume,
            "make_audio": lambda folder: studio.resume(folder, Choices(script_only=False)),
            "make_video": lambda folder: studio.resume(folder, Choices(video=True)),
        }
        for name, action in actions.items():
            self.on(self._buttons[name].click, action)
        self.on(self._accept.click, lambda folder: studio.answer(folder, ""))
        sent = self.on(self._send.click, studio.answer, self._answer)
        sent.success(lambda: "", None, self._answer, **QUIET)
        self._buttons["replay"].click(self._replay, self._run_id, self._research, **QUIET)
        for edited in self._panels.values():
            self.refresh_after(edited.submit(self._save_edit, self._run_id, **QUIET).then)
        self._change.wire(self.on)

    def on(self, trigger: Callable[..., Any], action: Callable[..., Awaitable[None]], *inputs: Any) -> Any:
        """Call `action` with the open run's folder and the inputs' values, then show what came of it."""

        async def act(request: gr.Request, run_id: str, *values: Any) -> None:
            with shown_to_the_user():
                await action(self._studio.folder(user_of(request), run_id), *values)

        acted = trigger(act, [self._run_id, *inputs], **QUIET)
        self.refresh_after(acted.then)
        return acted

    def refresh_after(self, trigger: Callable[..., Any]) -> None:
        outputs = [self._shown, self._timer, self._status, self._review, self._research, self._results]
        outputs += [*self._buttons.values(), *self._panels.values()]
        trigger(self._refresh, [self._run_id, self._shown], outputs, **QUIET)

    def _refresh(self, run_id: str, shown: dict[int, str], request: gr.Request) -> dict[Any, Any]:
        try:
            folder = self._studio.folder(user_of(request), run_id)
        except NotFound:
            hidden = (self._review, self._research, self._results, *self._buttons.values())
            wanted: dict[Any, dict[str, Any]] = {part: {"visible": False} for part in hidden}
            wanted |= {self._status: {"value": self._status.value}, self._timer: {"active": False}}
        else:
            wanted = self._state_of(folder, self._studio.info(folder))
        changed = {part: state for part, state in wanted.items() if shown.get(part._id) != digest(state)}
        shown = shown | {part._id: digest(state) for part, state in changed.items()}
        for name, part in self._panels.items():
            if part in changed:
                changed[part] = {"value": panels.content_html(self._page, folder, name)}
        return {part: gr.update(**state) for part, state in changed.items()} | {self._shown: shown}

    def _state_of(self, folder: Path, info: RunInfo) -> dict[Any, dict[str, Any]]:
        is_active, is_finished = info.status in ACTIVE, info.status == "finished"
        activity = panels.current_activity(self._page, folder, info)
        research = panels.research_html(self._page, info, activity)
        offered = {
            "cancel": is_active,
            "resume": info.status in ("interrupted", "failed"),
            "make_audio": info.status == "review",
            "make_video": is_finished
            and {"podcast.mp3", "slides.pptx"} <= set(info.files)
            and "video.mp4" not in info.files,
            "replay": not is_active and info.kind == "research" and "report.json" in info.files,
        }
        return {
            self._timer: {"active": is_active},
            self._status: {"value": panels.status_html(self._page, info, activity)},
            self._review: {"visible": info.review is not None},
            self._research: {
                "value": research,
                "visible": bool(research.strip()),
                "elem_id": f"research-{digest(info.id)}",
            },
            self._results: {"visible": bool(info.files)},
            **{self._buttons[name]: {"visible": is_offered} for name, is_offered in offered.items()},
            **{part: {"version": panels.version_of(folder, name)} for name, part in self._panels.items()},
        }

    async def _save_edit(self, run_id: str, event: gr.EventData, request: gr.Request) -> None:
        form = form_of(event)
        fields = form["fields"]
        with shown_to_the_user():
            folder = self._studio.folder(user_of(request), run_id)
            if form["action"] == "line":
                edit = line_edit(folder, int(form["number"]), fields["speaker"], fields["text"])
            elif form["action"] == "slide":
                edit = slide_edit(folder, int(form["number"]), fields)
            else:
                edit = await whole_file("report.md", fields["text"].encode(errors="ignore"))
            await self._studio.resume(folder, edit=edit)

    async def _replay(self, run_id: str, request: gr.Request) -> AsyncIterator[gr.HTML]:
        with shown_to_the_user():
            frames = await asyncio.to_thread(
                panels.replay_frames, self._page, self._studio.folder(user_of(request), run_id)
            )
        for frame in frames:
            yield gr.HTML(frame, visible=True)
            await asyncio.sleep(REPLAY_STEP_SECONDS)
