"""The routes that give out a run's files, its bundles, its slides' pictures and the feed."""

import json
import zipfile
from pathlib import Path
from tempfile import TemporaryFile
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, StreamingResponse
from starlette.background import BackgroundTask

from deercast.publish.feed import Episode, feed_xml, find_episodes, show_of
from deercast.web.errors import NotFound
from deercast.web.library import PUBLIC_FILES
from deercast.web.pages import run_url, shareable_page
from deercast.web.previews import slide_preview
from deercast.web.routes import Folder, TheStudio, User
from deercore.files import read_text
from podcast.audio.cover import cover_jpeg
from slides.outline_file import figure_file

MEDIA_TYPES = {
    ".mp3": "audio/mpeg",
    ".mp4": "video/mp4",
    ".pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    ".vtt": "text/vtt; charset=utf-8",
    ".md": "text/markdown; charset=utf-8",
    ".json": "application/json",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".png": "image/png",
}
SOURCES_FILE = "sources.json"
CHUNK_BYTES = 1 << 16
# Files are remade under the same name, and are one user's.
NOT_KEPT = {"Cache-Control": "private, no-cache"}

router = APIRouter(tags=["Files"])


@router.get("/api/runs/{run_id}/files/{name:path}", response_class=FileResponse)
@router.head("/api/runs/{run_id}/files/{name:path}", include_in_schema=False)
async def get_file(folder: Folder, name: str) -> Response:
    """One of the run's files, or a picture under figures/. Byte ranges work."""
    if name not in (*PUBLIC_FILES, *_figures(folder)) or not (path := figure_file(folder, name)):
        raise NotFound(f"This run has no {name}.", "The run's `files` lists what it has.")
    if name == SOURCES_FILE:
        return Response(_without_server_paths(path), media_type="application/json", headers=NOT_KEPT)
    return FileResponse(path, media_type=MEDIA_TYPES[path.suffix.lower()], headers=NOT_KEPT)


@router.get("/api/runs/{run_id}/bundle.zip", response_class=StreamingResponse)
def get_bundle(folder: Folder) -> StreamingResponse:
    """All of the run's files."""
    bundle = TemporaryFile()  # noqa: SIM115 (open until the response has been sent)
    with zipfile.ZipFile(bundle, "w") as archive:
        for name in (*PUBLIC_FILES, *_figures(folder)):
            if (path := figure_file(folder, name)) and name == SOURCES_FILE:
                archive.writestr(f"{folder.name}/{name}", _without_server_paths(path))
            elif path:
                archive.write(path, f"{folder.name}/{name}")
    bundle.seek(0)
    chunks = iter(lambda: bundle.read(CHUNK_BYTES), b"")
    closing = BackgroundTask(bundle.close)
    return StreamingResponse(
        chunks, headers=_saved_as(f"{folder.name}.zip"), media_type="application/zip", background=closing
    )


@router.get("/api/runs/{run_id}/page.html", response_class=Response)
def get_page(folder: Folder) -> Response:
    """One HTML file with the player, the transcript, the report and its sources, which works offline."""
    return Response(shareable_page(folder), media_type="text/html", headers=_saved_as(f"{folder.name}.html"))


@router.get("/api/runs/{run_id}/slides/{number}.png", response_class=FileResponse)
async def get_slide_picture(folder: Folder, number: int) -> FileResponse:
    """A slide as LibreOffice draws it, counted from 1."""
    return FileResponse(await slide_preview(folder, number), media_type="image/png", headers=NOT_KEPT)


@router.get("/feed.xml", response_class=Response)
@router.head("/feed.xml", include_in_schema=False)
def get_feed(request: Request, studio: TheStudio, user: User) -> Response:
    """Your episodes as a podcast feed."""
    base = str(request.base_url).rstrip("/")

    def locate(episode: Episode, name: str) -> str:
        return f"{base}{run_url(episode.folder.name)}/files/{name}"

    episodes = find_episodes(studio.site.home(user))
    xml = feed_xml(
        episodes, locate, feed_url=f"{base}/feed.xml", site_url=f"{base}/", cover_url=f"{base}/feed-cover.jpg"
    )
    return Response(xml, media_type="application/rss+xml; charset=utf-8", headers=NOT_KEPT)


@router.api_route("/feed-cover.jpg", methods=["GET", "HEAD"], include_in_schema=False)
def get_feed_cover(studio: TheStudio, user: User) -> Response:
    return Response(cover_jpeg(show_of(find_episodes(studio.site.home(user))), None), media_type="image/jpeg")


def _without_server_paths(sources: Path) -> str:
    """sources.json, with each of the user's documents named by its file name alone."""
    data = json.loads(read_text(sources))
    for source in data["sources"]:
        if Path(source["location"]).is_absolute():
            source["location"] = Path(source["location"]).name
    return json.dumps(data, ensure_ascii=False, indent=2)


def _figures(folder: Path) -> list[str]:
    pictures = (
        path for path in folder.glob("figures/*") if MEDIA_TYPES.get(path.suffix.lower(), "").startswith("image")
    )
    return [f"figures/{path.name}" for path in sorted(pictures)]


def _saved_as(name: str) -> dict[str, str]:
    return NOT_KEPT | {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}"}
