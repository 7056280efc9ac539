"""The HTTP API for runs."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Form, Header, Request, UploadFile
from fastapi.responses import StreamingResponse
from pydantic import ValidationError

from deercast.operations import Target
from deercast.web.edits import EditableFile, whole_file
from deercast.web.errors import problems_in
from deercast.web.library import RunInfo
from deercast.web.orders import Attachment, Choices, Order, Upload, Uploads, Words
from deercast.web.studio import Studio
from deercore.errors import UsageError

POLL_SECONDS = 0.2
KEEP_ALIVE_POLLS = 75


async def _studio(request: Request) -> Studio:
    studio: Studio = request.app.state.studio
    return studio


async def _user(request: Request) -> str:
    return str(request.scope["user"])


TheStudio = Annotated[Studio, Depends(_studio)]
User = Annotated[str, Depends(_user)]


async def _folder(run_id: str, studio: TheStudio, user: User) -> Path:
    return studio.folder(user, run_id)


Folder = Annotated[Path, Depends(_folder)]

router = APIRouter(prefix="/api/runs", tags=["Runs"])


@router.post("", status_code=202)
async def create_run(order: Order, studio: TheStudio, user: User) -> RunInfo:
    """Start a run from text, an address, a sample or a question."""
    return studio.info(await studio.submit(user, order, Uploads()))


@router.post("/upload", status_code=202)
async def create_run_from_files(
    studio: TheStudio,
    user: User,
    files: list[UploadFile] = [],  # noqa: B006 (FastAPI copies it)
    order: Annotated[str, Form(description="The JSON that POST /api/runs takes.")] = "{}",
    template: UploadFile | None = None,
    lexicon: UploadFile | None = None,
    intro: UploadFile | None = None,
    outro: UploadFile | None = None,
    cover: UploadFile | None = None,
) -> RunInfo:
    """Start a run from files, which are merged; with a question, they are the documents to research in."""

    async def received(file: UploadFile) -> Upload:
        return Upload(file.filename or "", await file.read())

    try:
        asked = Order.model_validate_json(order)
    except ValidationError as error:
        raise UsageError(problems_in(error.errors())) from None
    given: dict[Attachment, UploadFile | None] = {
        "template": template,
        "lexicon": lexicon,
        "intro": intro,
        "outro": outro,
        "cover": cover,
    }
    attachments = {name: await received(file) for name, file in given.items() if file}
    return studio.info(await studio.submit(user, asked, Uploads([await received(file) for file in files], attachments)))


@router.get("")
def list_runs(studio: TheStudio, user: User) -> list[RunInfo]:
    """Your runs, newest first."""
    return studio.library(user)


@router.get("/{run_id}")
async def get_run(folder: Folder, studio: TheStudio) -> RunInfo:
    return studio.info(folder)


@router.get("/{run_id}/events", response_class=StreamingResponse)
async def follow_events(
    folder: Folder, studio: TheStudio, last_event_id: Annotated[int, Header(ge=0)] = 0
) -> StreamingResponse:
    """Server-sent events: the run's progress, and a `status` event on each change of state. It ends with the work."""
    job = studio.jobs.of(folder)

    async def stream() -> AsyncIterator[str]:
        sent, status, polls = last_event_id, None, 0
        while True:
            is_over = job is None or job.state == "ended"
            for event in job.events[sent:] if job else []:
                sent += 1
                yield f"id: {sent}\nevent: {event.type}\ndata: {event.model_dump_json()}\n\n"
            if not folder.exists():
                return
            info = studio.info(folder)
            if status != (status := (info.status, info.review)):
                yield f"event: status\ndata: {info.model_dump_json()}\n\n"
            if is_over:
                return
            if (polls := polls + 1) % KEEP_ALIVE_POLLS == 0:
                yield ": still here\n\n"
            await asyncio.sleep(POLL_SECONDS)

    return StreamingResponse(stream(), media_type="text/event-stream", headers={"Cache-Control": "no-store"})


@router.post("/{run_id}/review", status_code=202)
async def answer_review(folder: Folder, studio: TheStudio, answer: Annotated[Words, Body(embed=True)] = "") -> RunInfo:
    """Answer the clarifying questions, or change the plan in plain words. An empty answer accepts."""
    await studio.answer(folder, answer)
    return studio.info(folder)


@router.post("/{run_id}/cancel")
async def cancel_run(folder: Folder, studio: TheStudio) -> RunInfo:
    """Stop the work. What is finished is kept, and the run can be resumed."""
    await studio.cancel(folder)
    return studio.info(folder)


@router.post("/{run_id}/resume", status_code=202)
async def resume_run(folder: Folder, studio: TheStudio, changes: Choices | None = None) -> RunInfo:
    """Finish the run, or remake it with changed options. `{"script_only": false}` goes on after a review."""
    await studio.resume(folder, changes)
    return studio.info(folder)


@router.post("/{run_id}/revise", status_code=202)
async def revise_run(
    folder: Folder,
    studio: TheStudio,
    instruction: Annotated[Words, Body()],
    target: Annotated[Target | None, Body()] = None,
) -> RunInfo:
    """Have the model change the script, the outline or the report, and remake what follows."""
    await studio.revise(folder, instruction, target)
    return studio.info(folder)


@router.put("/{run_id}/files/{name}", status_code=202)
async def replace_file(folder: Folder, studio: TheStudio, name: EditableFile, request: Request) -> RunInfo:
    """Replace a file with the request's body, and remake what follows."""
    await studio.resume(folder, edit=await whole_file(name, await request.body()))
    return studio.info(folder)


@router.delete("/{run_id}", status_code=204)
async def delete_run(folder: Folder, studio: TheStudio) -> None:
    await studio.delete(folder)
