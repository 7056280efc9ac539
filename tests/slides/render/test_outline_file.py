import json

import pytest

from deercore.errors import InputError
from slides.outline import Outline
from slides.outline_file import FIELDS, figure_file, outline_json, read_outline
from slides.render.compose.kinds import COMPOSERS

BULLETS = {"kind": "bullets", "title": "市场规模", "points": ["老年人口持续增长，消费结构正在改变"]}
CHART = {"type": "bar", "categories": ["A", "B"], "series": [{"name": "Sales", "values": [1, 2]}]}


def saved(tmp_path, *slides, encoding="utf-8", **fields):
    path = tmp_path / "outline.json"
    text = json.dumps({"slides": slides, **fields}, ensure_ascii=False, indent=1)
    path.write_text(text, encoding=encoding, newline="\r\n")
    return path


def test_what_is_written_reads_back_the_same(every_kind, tmp_path):
    path = tmp_path / "outline.json"
    path.write_text(outline_json(every_kind), encoding="utf-8")
    assert read_outline(path) == every_kind
    assert {slide.kind for slide in every_kind.slides} == set(FIELDS) == set(COMPOSERS)


def test_the_file_is_short_enough_to_edit(every_kind):
    text = outline_json(every_kind)
    assert '["North", "48", "1,820,000", "9.6", "Commuting"]' in text
    assert '"continues"' not in text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_read_as_people_save_it(tmp_path, encoding):
    outline = read_outline(saved(tmp_path, BULLETS, encoding=encoding))
    assert outline == Outline(language="zh", slides=[BULLETS])


def test_numbers_typed_as_cells_are_text(tmp_path):
    table = {"kind": "table", "title": "T", "header": ["Year"], "rows": [[2024]]}
    assert read_outline(saved(tmp_path, table, language="en-GB")).slides[0].rows == [["2024"]]


@pytest.mark.parametrize(
    ("slide", "cause", "remedy"),
    [
        ({"kind": "bulets", "title": "T"}, "slide 2 is of the unknown kind 'bulets'", "key_figures"),
        ({"title": "T"}, 'slide 2 has no "kind"', "cover, agenda"),
        ("words", "slide 2 must be an object", '"slides"'),
        ({"kind": "bullets", "title": "T"}, 'slide 2 has no "points"', '"kind": "bullets"'),
        (BULLETS | {"title": " "}, '"title" is empty', '"title"'),
        (BULLETS | {"note": "x"}, 'unknown field "note"', '"points"'),
        ({"kind": "table", "title": "T", "header": ["A"], "rows": [["1", "2"]]}, "row 1 has 2 cells", '"rows"'),
        ({"kind": "chart", "title": "T", "chart": CHART | {"categories": ["A"]}}, "2 values for 1", '"series"'),
        ({"kind": "chart", "title": "T", "chart": CHART | {"series": [{"values": ["12%", 1]}]}}, "'12%'", "[12, null]"),
        ({"kind": "chart", "title": "T", "chart": CHART | {"series": [{"values": [float("nan"), 1]}]}}, "nan", "null"),
    ],
)
def test_a_mistake_is_named_with_the_right_form(tmp_path, slide, cause, remedy):
    with pytest.raises(InputError) as caught:
        read_outline(saved(tmp_path, BULLETS, slide))
    assert cause in caught.value.cause
    assert remedy in caught.value.remedy


@pytest.mark.parametrize(
    ("text", "cause"), [('{"slides": [\n,]}', "line 2"), ("[" * 100_000, "nested"), ("[]", "object")]
)
def test_broken_json_is_refused(tmp_path, text, cause):
    (tmp_path / "outline.json").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_outline(tmp_path / "outline.json")


def test_at_most_200_slides(tmp_path):
    assert len(read_outline(saved(tmp_path, *[BULLETS] * 200)).slides) == 200
    with pytest.raises(InputError, match="limit of 200"):
        read_outline(saved(tmp_path, *[BULLETS] * 201))


@pytest.mark.parametrize(
    "path", ["../a.png", "figures/../../a.png", "/a.png", r"C:\a.png", r"..\a.png", "https://a/b.png"]
)
def test_a_figure_path_cannot_leave_the_folder(tmp_path, path):
    with pytest.raises(InputError, match="inside the outline's folder"):
        read_outline(saved(tmp_path, {"kind": "figure", "title": "T", "path": path}))


def test_a_windows_path_works_everywhere(tmp_path):
    outline = read_outline(saved(tmp_path, {"kind": "figure", "title": "T", "path": r"figures\map.png"}))
    assert outline.slides[0].path == "figures/map.png"


def test_a_link_cannot_lead_out_of_the_folder(tmp_path):
    folder = tmp_path / "deck"
    folder.mkdir()
    for file in (tmp_path / "outside.png", folder / "inside.png"):
        file.write_bytes(b"")
    try:
        (folder / "link.png").symlink_to(tmp_path / "outside.png")
    except OSError:
        pytest.skip("this user cannot make links")
    assert figure_file(folder, "link.png") is None
    assert figure_file(folder, "inside.png") == (folder / "inside.png").resolve()
