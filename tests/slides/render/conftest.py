import io
from pathlib import Path

import pytest
from PIL import Image
from pptx import Presentation

from slides.outline import Outline
from slides.outline_file import read_outline
from slides.render.deck import render
from slides.render.design import load_design


@pytest.fixture
def every_kind(tmp_path):
    """An outline with all fifteen kinds of slide, whose figure is in tmp_path."""
    (tmp_path / "figures").mkdir()
    Image.new("RGB", (1200, 700), "teal").save(tmp_path / "figures" / "map.png")
    return read_outline(Path(__file__).with_name("every_kind.json"))


@pytest.fixture
def make_deck(tmp_path):
    """Renders an Outline, or slides as dicts, and opens the file. `.rendered` and `.path` come with it."""

    def make(*slides, theme="light", template=None, **fields):
        outline = slides[0] if isinstance(slides[0], Outline) else Outline(slides=slides, **fields)
        rendered = render(outline, load_design(theme, template), tmp_path)
        deck = Presentation(io.BytesIO(rendered.data))
        deck.rendered, deck.path = rendered, tmp_path / "deck.pptx"
        deck.path.write_bytes(rendered.data)
        return deck

    return make
