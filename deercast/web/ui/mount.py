"""The studio's three tabs put together, once for each language."""

from typing import Any

import gradio as gr
from fastapi import FastAPI
from fastapi.responses import FileResponse, RedirectResponse

from assets import ASSETS
from deercast.web.pages import static
from deercast.web.studio import Studio
from deercast.web.ui.create import CreateTab
from deercast.web.ui.run import RunTab
from deercast.web.ui.shared import QUIET, Page, form_of, panel, shown_to_the_user, user_of
from deercast.web.ui.theme import THEME

ICON = ASSETS / "cover.png"
# The English app takes every other path, so it is mounted last.
PATHS = {"zh": "/zh", "en": "/"}
WAITING_EVENTS = 500
UPLOADS_KEPT_SECONDS = 3_600
# The open run is in the address, so that a reload or a bookmark comes back to it.
REMEMBER_RUN = """(run) => {
    const address = new URL(location);
    run ? address.searchParams.set("run", run) : address.searchParams.delete("run");
    history.replaceState(null, "", address);
}"""
TO_CHINESE = """<script>
if (!location.search && navigator.language.startsWith("zh")) location.replace("/zh/");
</script>"""


def mount_studio(app: FastAPI, studio: Studio) -> None:
    app.add_api_route("/icon.png", lambda: FileResponse(ICON), include_in_schema=False)
    app.add_api_route("/zh", lambda: RedirectResponse("/zh/"), include_in_schema=False)
    for language, path in PATHS.items():
        gr.mount_gradio_app(
            app,
            _blocks(Page(studio, language)),
            path,
            theme=THEME,
            head=f"<style>{static('run.css')}{static('studio.css')}</style><script>{static('player.js')}</script>"
            + (TO_CHINESE if language == "en" else ""),
            favicon_path=str(ICON) if path == "/" else None,
            footer_links=[],
            max_file_size=studio.site.max_upload_bytes,
            show_error=False,
            run_history=False,
            ssr_mode=False,
            enable_monitoring=False,
            pwa=False,
            mcp_server=False,
        )


def _blocks(page: Page) -> gr.Blocks:
    t, studio = page.t, page.studio
    with gr.Blocks(title="deercast", analytics_enabled=False, delete_cache=(UPLOADS_KEPT_SECONDS,) * 2) as blocks:
        run_id = gr.Textbox(visible=False)
        panel(page.html("header"))
        with gr.Tabs() as tabs:
            with gr.Tab(t["create"], id="create"):
                create = CreateTab(page)
            with gr.Tab(t["run"], id="run"):
                run = RunTab(page, run_id)
            with gr.Tab(t["library"], id="library") as library_tab:
                library = panel()

        def reopen(request: gr.Request) -> tuple[Any, ...]:
            """The run in the address; else the latest one, if it is unfinished."""
            if wanted := request.query_params.get("run"):
                return wanted, gr.Tabs(selected="run")
            runs = studio.library(user_of(request))
            is_unfinished = runs and runs[0].status not in ("finished", "failed", "review")
            return (runs[0].id, gr.Tabs(selected="run")) if is_unfinished else (gr.skip(), gr.skip())

        def list_runs(request: gr.Request) -> str:
            return page.html("library", runs=studio.library(user_of(request)))

        async def choose(event: gr.EventData, request: gr.Request) -> tuple[Any, ...]:
            form = form_of(event)
            with shown_to_the_user():
                folder = studio.folder(user_of(request), form["run"])
                if form["button"] == "delete":
                    await studio.delete(folder)
                    return gr.skip(), gr.skip(), list_runs(request)
                if form["button"] == "resume":
                    await studio.resume(folder)
            return folder.name, gr.Tabs(selected="run"), gr.skip()

        create.wire(blocks, run_id, tabs)
        run.wire()
        run_id.change(None, run_id, js=REMEMBER_RUN)
        blocks.load(reopen, None, [run_id, tabs], **QUIET)
        library_tab.select(list_runs, None, library, **QUIET)
        run.refresh_after(library.submit(choose, None, [run_id, tabs, library], **QUIET).then)
    queued: gr.Blocks = blocks.queue(max_size=WAITING_EVENTS, default_concurrency_limit=None, api_open=False)
    return queued
