from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from deercore.errors import DeercastError
from slides import pictures
from slides.pictures import libreoffice, slide_pictures


def test_two_decks_are_drawn_at_once(make_deck, needs_program, tmp_path):
    needs_program(libreoffice() or "soffice")
    deck = make_deck({"kind": "cover", "title": "Dark"}, {"kind": "quote", "title": "Light", "quote": "Words"})
    with ThreadPoolExecutor() as pool:
        results = list(
            pool.map(lambda width: slide_pictures(deck.path, tmp_path / f"幻灯 {width}", width), (320, 1280))
        )
    for width, paths in zip((320, 1280), results, strict=True):
        cover, quote = (Image.open(path).convert("L") for path in paths)
        assert cover.size == quote.size == (width, width * 9 // 16)
        assert cover.getpixel((5, 5)) < 80 and quote.getpixel((5, 5)) > 240


def test_without_libreoffice_the_error_says_what_to_install(make_deck, monkeypatch, tmp_path):
    monkeypatch.setattr(pictures, "libreoffice", lambda: None)
    with pytest.raises(DeercastError, match=r"libreoffice\.org"):
        slide_pictures(make_deck({"kind": "cover", "title": "T"}).path, tmp_path, 320)
