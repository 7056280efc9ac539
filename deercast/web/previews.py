"""Pictures of a run's slides, drawn when they are first asked for and kept until the deck changes."""

import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from deercast.web.errors import NotFound
from deercore.files import file_digest
from slides.files import DECK_FILE
from slides.pictures import libreoffice, slide_pictures

PREVIEWS = ".previews"
WIDTH = 1_280

# One LibreOffice at a time, however many pictures are asked for at once.
_painter = ThreadPoolExecutor(1)


async def slide_preview(folder: Path, number: int) -> Path:
    deck = file_digest(folder / DECK_FILE)
    if not deck or not libreoffice():
        raise NotFound("There is no picture of this slide.", "It needs a finished deck, and LibreOffice on the server.")
    pictures = folder / PREVIEWS / deck[:16]
    if not pictures.exists():
        await asyncio.wrap_future(_painter.submit(_draw, folder, pictures))
    drawn = sorted(pictures.glob("*.png"))
    if not 1 <= number <= len(drawn):
        raise NotFound(f"The deck has no slide {number}.", f"It has {len(drawn)}.")
    return drawn[number - 1]


def _draw(folder: Path, pictures: Path) -> None:
    if not pictures.exists():
        shutil.rmtree(pictures.parent, ignore_errors=True)
        slide_pictures(folder / DECK_FILE, pictures.with_name("drawing"), WIDTH)
        pictures.with_name("drawing").rename(pictures)
