import pytest

from deercore.readers.read import read_data
from tests.deercore.readers.documents import PROSE, blocks, cell, docx, paragraph, picture, read, run, titles, told


def word(body, **parts):
    return read(docx(body, **parts), "a.docx")


def maths(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def test_styles_give_the_title_and_headings_and_hide_the_contents():
    report = word(
        paragraph("Apples", "Title")
        + paragraph("Sales 1", "TOC1")
        + "".join(
            paragraph(title, style) + paragraph(PROSE) for title, style in [("Sales", "Heading1"), ("Plans", "House")]
        )
    )
    assert (report.title, titles(report), told(report)) == ("Apples", ["Sales", "Plans"], [PROSE, PROSE])


@pytest.mark.parametrize("look", ['<w:sz w:val="32"/>', "<w:b/>"])
def test_headings_made_by_hand(look):
    body = "".join(paragraph(run(title, look)) + paragraph(PROSE) for title in ("Sales", "Plans"))
    report = word(paragraph(run("Apples", '<w:sz w:val="44"/><w:b/>')) + body)
    assert (report.title, titles(report)) == ("Apples", ["Sales", "Plans"])


def test_tracked_changes_are_accepted_and_hidden_text_stays_hidden():
    changes = (
        f"<w:del><w:r><w:delText>fell</w:delText></w:r></w:del><w:ins>{run('rose')}</w:ins>"
        f"<w:moveFrom>{run(' before')}</w:moveFrom><w:moveTo>{run(' after')}</w:moveTo>{run(' (ask)', '<w:vanish/>')}"
    )
    assert told(word(paragraph(run("Sales ") + changes + run(".")))) == ["Sales rose after."]


def test_a_footnote_follows_its_paragraph_as_a_note():
    body = paragraph(run("Sales rose.") + '<w:r><w:footnoteReference w:id="2"/></w:r>') + paragraph(PROSE)
    report = word(body, footnotes=f'<w:footnote w:id="2">{paragraph("Before tax.")}</w:footnote>')
    assert [(block.text, block.role) for block in report.all_blocks()][:2] == [
        ("Sales rose.", "body"),
        ("Before tax.", "note"),
    ]


def test_equations_are_kept():
    squared = f"<m:oMath><m:sSup><m:e/><m:sup>{maths(2)}</m:sup></m:sSup></m:oMath>"
    parts = f"<m:num>{maths('a')}</m:num><m:den>{maths('b')}</m:den>"
    fraction = f"<m:oMathPara><m:oMath><m:f>{parts}</m:f></m:oMath></m:oMathPara>"
    report = word(paragraph(run("It covers 5 km") + squared + run(".")) + paragraph(fraction))
    assert told(report) == ["It covers 5 km².", r"\frac{a}{b}"]
    assert len(blocks(report, "formula")) == 1


def test_a_table_with_merged_cells_gets_one_header():
    rows = [
        cell("Kind", '<w:vMerge w:val="restart"/>') + cell("Tonnes", '<w:gridSpan w:val="2"/>'),
        cell("", "<w:vMerge/>") + cell("2023") + cell("2024"),
        cell("Apple") + cell("3") + cell("4"),
    ]
    report = word(paragraph("Harvest", "Caption") + f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>")
    assert told(report) == ["Harvest\nKind | Tonnes 2023 | Tonnes 2024\nApple | 3 | 4"]


def test_a_picture_comes_with_its_caption():
    body = paragraph(PROSE) + paragraph('<w:r><w:pict><v:shape><v:imagedata r:id="p"/></v:shape></w:pict></w:r>')
    reading = read_data(docx(body + paragraph("The stall", "Caption"), image=picture()), "a.docx")
    (figure,) = blocks(reading.report, "figure")
    assert (figure.caption, reading.pictures[figure.path]) == ("The stall", picture())
