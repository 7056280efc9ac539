"""What belongs to the file as a whole: notes, fonts for East Asian text, properties."""

from datetime import UTC, datetime

from lxml import etree
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.presentation import Presentation

from slides.render.draw.markup import Pen, element
from slides.render.inline import readable, runs
from slides.render.scene import Paragraph
from slides.render.template.theme import find, first

LONGEST_PROPERTY = 255
NOTES_SIZE = 12
EAST_ASIAN_FONTS = {"zh": ("Hans", "Microsoft YaHei"), "ja": ("Jpan", "Yu Gothic"), "ko": ("Hang", "Malgun Gothic")}


def write_notes(pen: Pen, text: str) -> None:
    paragraphs = [Paragraph(runs(line), NOTES_SIZE / pen.scale) for line in text.strip().splitlines()]
    notes = pen.slide.notes_slide
    # A template's notes master may have no place for the text.
    holder = notes.notes_placeholder
    shape = (
        holder.element
        if holder
        else notes.shapes._spTree.add_placeholder(99, "Notes", PP_PLACEHOLDER.BODY, "horz", "full", 1)
    )
    body = element(f"<p:txBody><a:bodyPr/><a:lstStyle/>{pen.paragraphs(paragraphs)}</p:txBody>")
    shape.replace(shape.get_or_add_txBody(), body)


def register_notes_master(deck: Presentation) -> None:
    """python-pptx adds the master but does not list it, and Keynote then refuses the file."""
    masters = [key for key, relation in deck.part.rels.items() if relation.reltype == RELATIONSHIP_TYPE.NOTES_MASTER]
    if masters and not deck.element.xpath("p:notesMasterIdLst"):
        listed = element(f'<p:notesMasterIdLst><p:notesMasterId r:id="{masters[0]}"/></p:notesMasterIdLst>')
        deck.element.xpath("p:sldMasterIdLst")[0].addnext(listed)


def set_east_asian_font(deck: Presentation, language: str) -> None:
    """Name the language's font in each theme that leaves it open, so that no viewer has to guess."""
    if language not in EAST_ASIAN_FONTS:
        return
    script, usual = EAST_ASIAN_FONTS[language]
    for master in deck.slide_masters:
        part = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
        theme = parse_xml(part.blob)
        for font in find(theme, ".//a:fontScheme/*/a:ea[@typeface='']"):
            font.set("typeface", first([font], f"../a:font[@script='{script}']/@typeface", usual))
        part._blob = etree.tostring(theme, xml_declaration=True, encoding="UTF-8", standalone=True)


def set_properties(deck: Presentation, title: str, author: str, language: str) -> None:
    properties = deck.core_properties
    properties.title = readable(title)[:LONGEST_PROPERTY]
    properties.author = readable(author)[:LONGEST_PROPERTY] or "deercast"
    properties.last_modified_by = "deercast"
    properties.language = language[:LONGEST_PROPERTY]
    properties.subject = properties.keywords = properties.comments = ""
    properties.revision = 1
    properties.created = properties.modified = datetime.now(UTC)
