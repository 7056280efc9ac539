"""All use of PDFium: letters and shapes with their places, and pictures of parts of a page."""

import ctypes
import io
import math
import re
import threading
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from deercore.errors import InputError
from deercore.readers.pdf.letters import Letter, Style, runs_of
from deercore.readers.pdf.page import Box, Page

# PDFium is not safe across threads, even on different documents.
LOCK = threading.RLock()
BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|cmbx|sfbx|simhei|黑体|[-,]bd\b|-b$", re.IGNORECASE)
MONOSPACED = re.compile(r"mono(?!type)|courier|consol|menlo|cmtt|sftt|nimbusmon", re.IGNORECASE)
MATHS = re.compile(r"cmmi|cmsy|cmex|msbm|math|txmi|txsy|mtmi|mtsy", re.IGNORECASE)
THICKEST_RULE = 2.5
MAX_SHAPES = 20_000
PICTURE_PIXELS = 1_600


@contextmanager
def opened(data: bytes, name: str) -> Iterator[pdfium.PdfDocument]:
    with LOCK:
        try:
            document = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError(f"{name} is protected by a password.", "Save a copy without one.") from error
            raise InputError(f"{name} is damaged or cut off.", "Download or export it again.") from error
        try:
            yield document
        finally:
            document.close()


class Sheet:
    """One page, turned so that most of its text is upright."""

    def __init__(self, document: pdfium.PdfDocument, number: int) -> None:
        self.number = number
        self.page = document[number - 1]
        self.text = self.page.get_textpage()
        count = self.text.count_chars()
        turns = Counter(self._turn_of(index) for index in range(0, count, max(1, count // 25)))
        if turns and (turn := turns.most_common(1)[0][0]) is not None:
            self.page.set_rotation(turn)
        self.turn = self.page.get_rotation()
        self.frame = self.page.get_bbox()
        self.width, self.height = self.page.get_size()

    def close(self) -> None:
        self.page.close()

    def read(self) -> Page:
        page = Page(self.number, self.width, self.height)
        self._add_shapes(page)
        page.runs = runs_of(list(self._letters()), [rule for rule in page.rules if rule.height > rule.width])
        return page

    def picture(self, area: Box) -> bytes:
        margins = (area.left, self.height - area.bottom, self.width - area.right, area.top)
        scale = min(4, PICTURE_PIXELS / max(area.width, area.height))
        bitmap = self.page.render(scale=scale, crop=tuple(max(0, margin) for margin in margins))
        bitmap.to_pil().save(buffer := io.BytesIO(), "PNG")
        bitmap.close()
        return buffer.getvalue()

    def _point(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self.frame
        if self.turn == 0:
            return x - left, top - y
        return {90: (y - bottom, x - left), 180: (right - x, y - bottom), 270: (top - y, right - x)}[self.turn]

    def _box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x1, y1), (x2, y2) = self._point(left, bottom), self._point(right, top)
        return Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))

    def _matrix(self, index: int) -> raw.FS_MATRIX:
        raw.FPDFText_GetMatrix(self.text, index, matrix := raw.FS_MATRIX())
        return matrix

    def _turn_of(self, index: int) -> int | None:
        """None for slanting text, such as a watermark."""
        matrix = self._matrix(index)
        degrees = round(math.degrees(math.atan2(matrix.b, matrix.a))) % 360
        return degrees if degrees % 90 == 0 else None

    def _style(self, index: int) -> Style | None:
        if self._turn_of(index) != self.turn:
            return None
        name, x, y = ctypes.create_string_buffer(128), ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetFontInfo(self.text, index, name, len(name), None)
        raw.FPDFText_GetCharOrigin(self.text, index, x, y)
        font, matrix = name.value.decode(errors="replace"), self._matrix(index)
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(self.text, index))
        size = abs(raw.FPDFText_GetFontSize(self.text, index)) * math.hypot(matrix.c, matrix.d)
        return Style(
            font=font,
            size=max(1, round(size, 1)),
            baseline=self._point(x.value, y.value)[1],
            # Word makes Chinese type bold by stroking its outline.
            bold=bool(BOLD.search(font)) or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
            monospaced=bool(MONOSPACED.search(font)),
            maths=bool(MATHS.search(font)),
        )

    def _letters(self) -> Iterator[Letter]:
        text, rect = self.text.raw, raw.FS_RECTF()
        owner, style, spaced = None, None, False
        for index in range(self.text.count_chars()):
            code = raw.FPDFText_GetUnicode(text, index)
            # PDFium puts these in place of a hyphen at the end of a line.
            character = "-" if code in (2, 0xFFFE, 0xAD) else chr(min(code, 0x10FFFF))
            if character.isspace():
                spaced = True
                continue
            if (current := bytes(raw.FPDFText_GetTextObject(text, index))) != owner:
                owner, style = current, self._style(index)
            raw.FPDFText_GetLooseCharBox(text, index, rect)
            start, end = self._point(rect.left, rect.top)[0], self._point(rect.right, rect.bottom)[0]
            if style and 0 <= start <= self.width and 0 <= style.baseline <= self.height:
                yield Letter(character, min(start, end), max(start, end), style, spaced)
            spaced = False

    def _add_shapes(self, page: Page) -> None:
        for _, shape in zip(range(MAX_SHAPES), self.page.get_objects(max_depth=4), strict=False):
            if shape.type not in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
                continue
            matrix, form = pdfium.PdfMatrix(), shape.container
            while form is not None:
                matrix, form = matrix.multiply(form.get_matrix()), form.container
            box = self._box(*matrix.on_rect(*shape.get_bounds()))
            if box.width * box.height > 0.8 * self.width * self.height and self.text.count_chars():
                continue
            if min(box.width, box.height) <= THICKEST_RULE:
                page.rules += [box] * (max(box.width, box.height) > 2 * THICKEST_RULE)
            elif shape.type == raw.FPDF_PAGEOBJ_IMAGE:
                page.images.append(box)
            else:
                page.drawings.append(box)
                page.rules += self._straight_strokes(shape, shape.get_matrix().multiply(matrix))

    def _straight_strokes(self, path: pdfium.PdfObject, matrix: pdfium.PdfMatrix) -> Iterator[Box]:
        """The level and upright sides of an outline, such as a cell's border."""
        fill, stroked, x, y = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
        raw.FPDFPath_GetDrawMode(path, fill, stroked)
        last = None
        for index in range(min(400, raw.FPDFPath_CountSegments(path)) if stroked.value else 0):
            segment = raw.FPDFPath_GetPathSegment(path, index)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            point = matrix.on_point(x.value, y.value)
            if last and raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO:
                side = self._box(*last, *point)
                if min(side.width, side.height) < 0.5 and max(side.width, side.height) > 2 * THICKEST_RULE:
                    yield side
            last = point


def page_texts(document: pdfium.PdfDocument) -> Generator[str]:
    """The bare text of each page that can be opened, which takes a fraction of the time of its layout."""
    for index in range(len(document)):
        with suppress(pdfium.PdfiumError), closing(document[index]) as page:
            yield page.get_textpage().get_text_range()


def first_page_picture(data: bytes) -> bytes:
    """A figure that was saved as a PDF, as a PNG."""
    with opened(data, "The picture") as document:
        sheet = Sheet(document, 1)
        return sheet.picture(Box(0, 0, sheet.width, sheet.height))
