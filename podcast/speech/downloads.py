"""Model files: from a folder that the user names, or from Hugging Face, once."""

import asyncio
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from tqdm import tqdm

from deercore.errors import VoiceError
from podcast.speech.engine import Downloads
from podcast.speech.settings import SpeechSettings

# Smaller files come too quickly to be worth a bar.
SHOWN_FROM_BYTES = 10**6


class ModelFiles:
    """One repository's files. `setting` names the variable for a folder that holds them instead, side by side."""

    def __init__(self, repository: str, setting: str, downloads: Downloads) -> None:
        settings = SpeechSettings.load()
        folder: Path | None = getattr(settings, setting.lower())
        self.folder = folder.expanduser() if folder else None
        self._endpoint = str(settings.hf_endpoint).rstrip("/")
        self._repository = repository
        self._setting = setting
        self._downloads = downloads

    def status(self, name: str, what: str) -> str:
        return f"{what} is here." if self._find(name, what) else f"{what} will be downloaded on first use."

    async def fetch(self, name: str, what: str) -> Path:
        """The file, downloaded if need be. `what` names it for people."""
        if path := self._find(name, what):
            return path
        file_name = name.rpartition("/")[2]
        try:
            return await self._download(name, file_name)
        # The hub's client lets through the errors of its HTTP library, its storage back end and the disk.
        except Exception as error:
            raise VoiceError(
                f"{what} could not be downloaded ({_reason(error)}).",
                f"Check the connection, set HF_ENDPOINT to a mirror, or put {file_name} from {self._repository} "
                f"in a folder and set {self._setting} to it.",
            ) from error

    def _find(self, name: str, what: str) -> Path | None:
        """None where the file is yet to be downloaded. A cached one needs no network."""
        if not self.folder:
            cached = try_to_load_from_cache(self._repository, name)
            return Path(cached) if isinstance(cached, str) else None
        path = self.folder / name.rpartition("/")[2]
        if not path.is_file():
            raise VoiceError(
                f"{what} is missing: there is no {path.name} in {self.folder}.",
                f"Put it there, or unset {self._setting} to have it downloaded.",
            )
        return path

    async def _download(self, name: str, file_name: str) -> Path:
        loop, cancelled = asyncio.get_running_loop(), threading.Event()

        def report(done: int, total: int) -> None:
            if cancelled.is_set():
                raise asyncio.CancelledError
            if total >= SHOWN_FROM_BYTES:
                loop.call_soon_threadsafe(self._downloads, file_name, done, total)

        def download() -> str:
            # Where the hub is blocked this fails within seconds; the download itself would retry for minutes.
            url = hf_hub_url(self._repository, name, endpoint=self._endpoint)
            get_hf_file_metadata(url, endpoint=self._endpoint)
            return hf_hub_download(self._repository, name, endpoint=self._endpoint, tqdm_class=_reporting_bar(report))

        try:
            return Path(await asyncio.to_thread(download))
        finally:
            cancelled.set()


def stamp(path: Path) -> str:
    """Changes when the file is replaced, and costs no reading of a large model."""
    status = path.stat()
    return f"{status.st_size}-{status.st_mtime_ns}"


def _reason(error: BaseException) -> str:
    while error.__cause__ and not hasattr(error, "response"):
        error = error.__cause__
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"the hub answered {status}"
    return str(error).partition("\n")[0] or type(error).__name__


def _reporting_bar(report: Callable[[int, int], None]) -> Any:
    class ReportingBar(tqdm):  # type: ignore[misc]
        """Draws nothing: whoever watches the run's events draws the bar."""

        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)
            self._received = 0
            report(0, self.total or 0)

        def update(self, count: float | None = 1) -> None:
            self.n += count or 0
            self._report()

        # With these two, the hub's Xet storage uses this bar for the network too, and makes no second one.
        def update_transfer(self, count: int) -> None:
            self._received += count
            self._report()

        def set_transfer_postfix_str(self, text: str, refresh: bool) -> None:
            pass

        def _report(self) -> None:
            if self.total and (done := max(int(self.n), self._received)):
                report(min(done, self.total), self.total)

    return ReportingBar
