"""Seeded random outlines: whatever the text, it stays in its box, at or above its floor, and none is lost."""

import os
import random
import re
from collections import Counter
from pathlib import Path

import pptx
import pytest
from PIL import Image

from slides.outline import Outline
from slides.render.design import THEMES, load_design
from slides.render.fit import fit
from tests.slides.render.inspection import faults, size_of, words

FOUR_BY_THREE = Path(pptx.__file__).parent / "templates" / "default.pptx"
DESIGNS = [*((theme, None) for theme in THEMES), ("light", FOUR_BY_THREE)]
ALPHABETS = [
    "etaoinshrdlu",
    "WMQ",
    "市场规模增长率分析报告",
    "ひらがなカタカナ",
    "ابتثجح",
    "щжюфыд",
    "0123456789",
    "<&>\"'😀é",
]
FLOORS = {"Footnote": 10, "Footer": 10, "Kicker": 10, "Byline": 10, "Sources": 10}
FLOORS |= dict.fromkeys(["Title", "Subtitle", "Caption", "Table", "Code"], 12)


def random_outline(seed):
    rng = random.Random(seed)

    def text(most=400):
        letters, length = rng.choice(ALPHABETS), int(most ** rng.random() ** 0.5)
        gaps = rng.choice([0, 0.05, 0.2])
        return rng.choice(letters) + "".join(
            rng.choice([" ", " ", ". ", "-", "，"]) if rng.random() < gaps else rng.choice(letters)
            for _ in range(length)
        )

    def maybe(most=300):
        return text(most) if rng.random() < 0.5 else ""

    def some(make, most=9):
        return [make() for _ in range(rng.randint(1, most))]

    def points():
        headed = rng.random() < 0.4
        return some(lambda: {"text": text(rng.choice([40, 200, 1500])), "heading": text(40) if headed else ""})

    columns, categories = rng.randint(1, 14), some(lambda: text(50), 30)
    chart = {"type": rng.choice(["bar", "column", "line"]), "title": maybe(), "categories": categories}
    chart["series"] = some(lambda: {"name": text(20), "values": [rng.uniform(-1e3, 1e6) for _ in categories]}, 3)
    kinds = {
        "cover": {"subtitle": maybe(), "byline": maybe()},
        "section": {"subtitle": maybe()},
        "agenda": {"points": points()},
        "bullets": {"points": points()},
        "takeaways": {"points": points()},
        "comparison": {side: {"heading": text(60), "points": points()} for side in ("left", "right")},
        "key_figures": {"figures": some(lambda: {"value": text(16), "label": text(80), "detail": maybe()})},
        "chart": {"chart": chart, "takeaway": maybe(900)},
        "table": {
            "header": [text(30) for _ in range(columns)],
            "rows": some(lambda: [text(rng.choice([8, 20, 300])) for _ in range(columns)]),
            "caption": maybe(),
            "takeaway": maybe(),
        },
        "timeline": {"steps": some(lambda: {"label": maybe(20), "heading": maybe(40), "text": text()})},
        "quote": {"quote": text(3000), "attribution": maybe(80)},
        "figure": {"path": "map.png", "caption": maybe(), "takeaway": maybe(900)},
        "code": {"code": "\n".join(some(lambda: text(200), 30)), "takeaway": maybe()},
        "formula": {"latex": "+".join(some(lambda: r"\frac{a_i}{b^2}", 40)), "takeaway": maybe()},
        "sources": {"links": some(lambda: {"title": text(), "location": maybe(100)}, 16)},
    }
    slides = [
        {"kind": kind, "title": text(300), "kicker": maybe(150), "footnote": maybe(500), **fields}
        for kind, fields in kinds.items()
    ]
    return Outline(slides=slides, language=rng.choice(["en", "zh", "ar"]))


def letters(value):
    if isinstance(value, dict | list):
        skipped = ("kind", "path", "latex", "chart", "type")
        items = value if isinstance(value, list) else [v for key, v in value.items() if key not in skipped]
        return sum(map(letters, items), Counter())
    return Counter(re.findall(r"\w", value)) if isinstance(value, str) else Counter()


@pytest.mark.parametrize("seed", range(int(os.environ.get("FIT_SEEDS", 4))))
def test_any_text_fits(make_deck, tmp_path, seed):
    Image.new("RGB", (300 + 400 * (seed % 3), 300)).save(tmp_path / "map.png")
    theme, template = DESIGNS[seed % len(DESIGNS)]
    design, outline = load_design(theme, template), random_outline(seed)
    fitted = fit(outline, design)
    deck = make_deck(fitted, theme=theme, template=template)

    assert faults(deck) == []
    assert fit(fitted, design) == fitted
    assert len(deck.slides) == len(fitted.slides)
    given, kept = (letters(each.model_dump(exclude_defaults=True)["slides"]) for each in (outline, fitted))
    assert not given - kept
    for planned, slide in zip(fitted.slides, deck.slides, strict=True):
        notes = slide.notes_slide.notes_text_frame.text if slide.has_notes_slide else ""
        expected = letters(planned.model_dump(exclude_defaults=True, exclude={"kicker"}))
        assert not expected - letters(words(slide) + notes), planned.kind
        for shape in slide.shapes:
            floor = FLOORS.get(shape.name.rpartition(" ")[0], 16)
            cells = shape.table.iter_cells() if getattr(shape, "has_table", False) else []
            frames = [shape.text_frame] if shape.has_text_frame else [cell.text_frame for cell in cells]
            runs = [run for frame in frames for paragraph in frame.paragraphs for run in paragraph.runs]
            assert all(size_of(run, shape) >= floor for run in runs), shape.name
