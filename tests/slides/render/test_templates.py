"""Templates are made here from python-pptx's own, and bent in the ways that people's are."""

import copy
import io
import zipfile

import pytest
from PIL import Image, ImageDraw
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.util import Pt

from deercore.errors import InputError
from slides.render.design import load_design
from slides.render.draw.markup import element
from tests.slides.render.inspection import box, faults, named, parts, schema_errors, size_of

POINTS = {"kind": "bullets", "title": "Title", "points": ["A point", {"text": "Under it", "level": 1}]}
TABLE = {"kind": "table", "title": "Title", "header": ["A", "B"], "rows": [["1", "2"]] * 8}


@pytest.fixture
def source():
    return Presentation()


@pytest.fixture
def save(tmp_path, source):
    def saved():
        source.save(tmp_path / "template.pptx")
        return tmp_path / "template.pptx"

    return saved


def set_background(source, picture):
    data = io.BytesIO()
    picture.save(data, "PNG")
    _, relation = source.slide_master.part.get_or_add_image_part(data)
    (old,) = source.slide_master.element.xpath("p:cSld/p:bg")
    fill = f'<a:blipFill><a:blip r:embed="{relation}"/><a:stretch><a:fillRect/></a:stretch></a:blipFill>'
    old.getparent().replace(old, element(f"<p:bg><p:bgPr>{fill}<a:effectLst/></p:bgPr></p:bg>"))


def test_layouts_are_chosen_by_their_placeholders_not_by_name_type_or_order(make_deck, every_kind, source, save):
    for number, layout in enumerate(source.slide_layouts):
        layout.name = f"L{number}"
        del layout.element.attrib["type"]
    listed = source.slide_master.element.sldLayoutIdLst
    listed[:] = listed[::-1]
    deck = make_deck(every_kind, template=save())
    expected = {"cover": "L0", "table": "L1", "section": "L2", "comparison": "L4", "timeline": "L5"}
    assert expected.items() <= deck.rendered.layouts.items()
    assert (deck.slide_width, deck.slide_height) == (source.slide_width, source.slide_height)
    assert faults(deck) == schema_errors(deck.path) == []


def test_a_potx_is_accepted_and_its_sample_slides_leave_no_trace(make_deck, source, save, tmp_path):
    sample = source.slides.add_slide(source.slide_layouts[0])
    sample.shapes.title.text = sample.notes_slide.notes_text_frame.text = "Confidential sample"
    listed = source.element.sldIdLst[0]
    show = f'<p:custShow name="Short" id="0"><p:sldLst><p:sld r:id="{listed.rId}"/></p:sldLst></p:custShow>'
    source.element.xpath("p:notesSz")[0].addnext(element(f"<p:custShowLst>{show}</p:custShowLst>"))
    sections = '<s:sectionLst xmlns:s="http://schemas.microsoft.com/office/powerpoint/2010/main"/>'
    source.element.append(element(f'<p:extLst><p:ext uri="sections">{sections}</p:ext></p:extLst>'))
    with zipfile.ZipFile(save()) as pptx, zipfile.ZipFile(tmp_path / "brand.potx", "w") as potx:
        for name in pptx.namelist():
            potx.writestr(name, pptx.read(name).replace(b"presentation.main+xml", b"template.main+xml"))

    deck = make_deck(POINTS, template=tmp_path / "brand.potx")
    everything = b"".join(parts(deck, "").values())
    assert len(deck.slides) == 1
    assert not any(trace in everything for trace in (b"Confidential", b"custShow", b"sectionLst", b"template.main"))
    assert schema_errors(deck.path) == []


def test_content_keeps_clear_of_artwork_in_the_background_picture(make_deck, source, save):
    picture = Image.new("RGB", (720, 540), "white")
    ImageDraw.Draw(picture).rectangle((580, 300, 720, 540), "navy")
    set_background(source, picture)
    (table,) = named(make_deck(TABLE, template=save()).slides[0], "Table")
    assert box(table)[2] < 580


def test_content_keeps_clear_of_a_logo_on_the_master(make_deck, source, save):
    scratch = source.slides.add_slide(source.slide_layouts[6])
    logo = scratch.shapes.add_shape(1, Pt(0), Pt(140), Pt(120), Pt(300))
    logo.fill.solid()
    logo.fill.fore_color.rgb = RGBColor(200, 0, 0)
    source.slide_master.shapes._spTree.append(copy.deepcopy(logo.element))
    (table,) = named(make_deck(TABLE, template=save()).slides[0], "Table")
    assert box(table)[0] > 120


def test_a_long_cover_title_grows_clear_of_a_picture(make_deck, source, save):
    layout, data = source.slide_layouts[0], io.BytesIO()
    Image.new("RGB", (10, 10), "navy").save(data, "PNG")
    _, relation = layout.part.get_or_add_image_part(data)
    logo = layout.shapes._spTree.add_pic(90, "Logo", "", relation, Pt(20), Pt(20), Pt(200), Pt(130))
    logo.spPr.append(element("<a:noFill/>"))
    title = make_deck({"kind": "cover", "title": "A title of many words " * 12}, template=save()).slides[0].shapes.title
    assert 150 <= box(title)[1] < box(layout.placeholders[0])[1]


def test_text_turns_light_on_a_dark_picture(make_deck, source, save):
    set_background(source, Image.new("RGB", (72, 54), (10, 20, 50)))
    slide = make_deck(POINTS, template=save()).slides[0]
    for shape in (slide.shapes.title, *named(slide, "Points")):
        assert set(shape.element.xpath(".//a:rPr//a:schemeClr/@val")) == {"bg1"}


def test_a_busy_background_is_veiled(make_deck, source, save):
    picture = Image.new("RGB", (720, 540), "white")
    for left in range(0, 720, 80):
        ImageDraw.Draw(picture).rectangle((left, 0, left + 40, 540), "black")
    set_background(source, picture)
    slide = make_deck(POINTS, template=save()).slides[0]
    (veil,), (points,) = named(slide, "Veil"), named(slide, "Points")
    assert veil.left < points.left and veil.width > points.width


def test_a_template_with_only_a_blank_layout_works(make_deck, every_kind, source, save):
    for layout in [layout for layout in source.slide_layouts if layout.name != "Blank"]:
        source.slide_layouts.remove(layout)
    deck = make_deck(every_kind, template=save())
    assert all(slide.shapes.title.text for slide in deck.slides)
    assert faults(deck) == []


def test_type_grows_with_a_large_slide(make_deck, source, save):
    source.slide_width, source.slide_height = Pt(1920), Pt(1080)
    for owner in (source.slide_master, *source.slide_layouts):
        for side in owner.element.xpath(".//a:off | .//a:xfrm/a:ext"):
            side.attrib.update({name: str(int(value) * 2) for name, value in side.attrib.items()})
    deck = make_deck(POINTS, template=save())
    (points,) = named(deck.slides[0], "Points")
    assert size_of(points.text_frame.paragraphs[0].runs[0], points) >= 32
    assert faults(deck) == []


@pytest.mark.parametrize("content", [b"", b"plain words", b"PK\x05\x06" + bytes(18), None])
def test_what_is_no_template_is_refused_by_name(tmp_path, content):
    path = tmp_path / "brand.pptx"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=r"brand\.pptx"):
        load_design("light", path)
