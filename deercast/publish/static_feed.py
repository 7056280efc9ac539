"""A folder of runs, made ready for any static host."""

import re
from pathlib import Path
from urllib.parse import quote, urlsplit

from deercast.publish.feed import Episode, feed_xml, find_episodes, show_of
from deercore.errors import InputError, UsageError
from deercore.files import file_digest, read_bytes, write_atomically
from podcast.audio.cover import cover_jpeg

FEED_FILE = "feed.xml"
FEED_COVER = "feed-cover.jpg"
COPIES = "feed-files"
# Apple wants plain ASCII in the addresses of a feed's files.
PLAIN_NAME = re.compile(r"[A-Za-z0-9._-]+")


def write_feed(folder: Path, base_url: str, title: str | None, cover: Path | None) -> Path:
    address = urlsplit(base_url)
    if address.scheme not in ("http", "https") or not address.netloc:
        raise UsageError(f"--base-url cannot be {base_url!r}.", "Give an address such as https://example.com/podcast.")
    base = quote(base_url.rstrip("/"), safe="%/:@[]")
    episodes = find_episodes(folder)
    if not episodes:
        raise InputError(f"No run folder in {folder} has a podcast.mp3.", "Name the folder that `convert -o` wrote to.")

    copies = set()

    def locate(episode: Episode, name: str) -> str:
        if PLAIN_NAME.fullmatch(episode.folder.name):
            return f"{base}/{episode.folder.name}/{name}"
        original, copy = episode.folder / name, folder / COPIES / episode.guid / name
        if file_digest(copy) != file_digest(original):
            write_atomically(copy, read_bytes(original))
        copies.add(copy)
        return f"{base}/{COPIES}/{episode.guid}/{name}"

    write_atomically(folder / FEED_COVER, cover_jpeg(title or show_of(episodes), cover))
    xml = feed_xml(
        episodes,
        locate,
        feed_url=f"{base}/{FEED_FILE}",
        site_url=f"{base}/",
        cover_url=f"{base}/{FEED_COVER}",
        title=title,
    )
    write_atomically(folder / FEED_FILE, xml)
    # An episode that was deleted must not live on in its copy.
    for stale in set((folder / COPIES).glob("*/*")) - copies:
        stale.unlink()
    return folder / FEED_FILE
