import shutil
from pathlib import Path
from urllib.parse import urlsplit
from xml.etree import ElementTree

import podcastparser
import pytest
from PIL import Image

import deercast
from tests.reports import edit, write_report, write_script

BASE = "https://example.com/my show"
PODCAST = "{https://podcastindex.org/namespace/1.0}"


def parsed(folder):
    with deercast.feed(folder, BASE).open("rb") as file:
        return podcastparser.parse(BASE, file)


def hosted(folder, url):
    assert url.isascii()
    assert url.startswith("https://example.com/my%20show/")
    return Path(folder, urlsplit(url).path.removeprefix("/my%20show/"))


def test_a_client_reads_the_feed_and_every_address_is_a_file(edge):
    report = write_report(Path("年报 & more.md"), "R&D `<b>` 鹿")
    edit(
        report, "any branch.", "any branch [1].\n\n## References\n\n1. [Count & census](https://example.org/a?b=1&c=2)"
    )
    deercast.convert(report, "out", minutes=0.5)
    deercast.speak(write_script(Path("talk.json"), title="港口 & boats"), "out/talk")

    show = parsed("out")
    spoken, converted = show["episodes"] if show["episodes"][0]["title"] == "港口 & boats" else show["episodes"][::-1]
    assert (show["title"], show["language"], show["explicit"]) == ("Hello Deer", "en", False)
    assert "synthetic" in show["description"]
    assert Image.open(hosted("out", show["cover_url"])).size == (1400, 1400)
    assert spoken["title"] == "港口 & boats"
    assert "R&D" in converted["title"]
    notes = converted["description_html"]
    assert "<b>" not in notes
    assert 'href="https://example.org/a?b=1&amp;c=2"' in notes
    assert "slides.pptx" in notes
    for episode in show["episodes"]:
        [enclosure] = episode["enclosures"]
        assert hosted("out", enclosure["url"]).stat().st_size == enclosure["file_size"]
        assert episode["total_time"] > 10
    tree = ElementTree.parse("out/feed.xml")
    extras = [*tree.iter(f"{PODCAST}transcript"), *tree.iter(f"{PODCAST}chapters")]
    assert [hosted("out", element.get("url")).is_file() for element in extras] == [True] * 4


def test_a_guid_survives_a_remake_a_move_and_a_deletion(edge, report):
    def guids(folder):
        return [episode["guid"] for episode in parsed(folder)["episodes"]]

    options = {"minutes": 0.5, "only": "podcast"}
    deercast.convert(report, "out", **options)
    first = guids("out")
    deercast.convert(report, "again", **options)
    edit(report, "48,200", "48,300")
    deercast.convert(report, "out", fresh=True, **options)
    Path("out/town").rename("out/renamed")
    shutil.move("out", "moved")
    assert guids("again") == guids("moved") == first
    shutil.copytree("moved/renamed", "moved/the-copy")
    assert len(set(guids("moved"))) == 2


def test_a_feed_needs_episodes_and_a_web_address(tmp_path):
    with pytest.raises(deercast.UsageError, match="https://"):
        deercast.feed(tmp_path, "example.com")
    with pytest.raises(deercast.InputError, match="No run folder"):
        deercast.feed(tmp_path, BASE)
