"""One PDF page's lines and their positions, in a few PDFium calls a line and none a character."""

import math
import re
from ctypes import c_double
from statistics import median

import pypdfium2
import pypdfium2.raw as pdfium

from search.readers.layout.margin_numbers import remove_margin_numbers
from search.readers.layout.pages import Page
from search.readers.lines import CHARACTER_WIDTH, Line, clean_characters

# PDFium joins a line that ends in a hyphen to the next, and puts U+FFFE or U+0002 in the hyphen's place.
_LINE = re.compile(r"[^\s\ufffe\x02](?:[^\r\n\ufffe\x02]*[^\s\ufffe\x02])?(?P<hyphen>[\ufffe\x02])?")
_SPACES = re.compile(r"\s+")
# In average characters. Two typed spaces, or those of a justified line, are narrower.
_COLUMN_GAP = 3.3


class PageReader:
    def __init__(self, page: pypdfium2.PdfPage, number: int) -> None:
        self._number = number
        self._text_page = page.get_textpage()
        self._handle = self._text_page.raw
        self._text = self._text_page.get_text_range()
        self._box = c_double(), c_double(), c_double(), c_double()
        self._spans: dict[Line, tuple[int, int]] = {}
        count = self._text_page.count_chars()
        self._indexes = None if count == len(self._text) else self._character_indexes()
        self._turns = self._quarter_turns(count)
        left, bottom, right, top = page.get_bbox()
        self._top, self._left = ((top, left), (-left, -top), (-bottom, -right), (right, bottom))[self._turns]
        self._height = right - left if self._turns % 2 else top - bottom

    def read(self, *, margin_numbers_expected: bool) -> tuple[Page, bool]:
        """The page, and whether its lines were numbered."""
        for found in _LINE.finditer(self._text):
            start, end = found.start(), found.end() - bool(found["hyphen"])
            text = self._text[start:end] + "-" * bool(found["hyphen"])
            if not (text.isascii() and text.isprintable()) and not (text := clean_characters(text).strip()):
                continue
            left, y = self._origin(start)
            line = Line(text, self._number, left, self._extent(end - 1)[1], y)
            self._spans[line] = start, end
        page = Page(list(self._spans), self._height)
        numbered = remove_margin_numbers(page, self._trim, expected=margin_numbers_expected)
        self._mark_column_gaps(page.lines)
        self._text_page.close()
        return page, numbered

    def _trim(self, line: Line, text: str) -> None:
        start, end = self._spans[line]
        if text and line.text.endswith(text):
            start = min(start + len(line.text) - len(text), end - 1)
            line.left, line.y = self._origin(start)
        elif text:
            end = max(end - len(line.text) + len(text), start + 1)
            line.right = self._extent(end - 1)[1]
        line.text, self._spans[line] = text, (start, end)

    def _mark_column_gaps(self, lines: list[Line]) -> None:
        """PDFium gives one space for a gap of any width. Only lines too wide for their text are measured."""
        widths = [(line.right - line.left) / len(line.text) for line in lines if len(line.text) > 50]
        character = min(median(widths) if widths else CHARACTER_WIDTH * 0.8, CHARACTER_WIDTH * 1.25)
        for line in lines:
            if line.right - line.left > (len(line.text) + 1.5) * character and " " in line.text:
                line.text = self._with_tabs(line, character * _COLUMN_GAP)
            elif "  " in line.text:
                line.text = _SPACES.sub(" ", line.text)

    def _with_tabs(self, line: Line, gap: float) -> str:
        start, end = self._spans[line]
        printed = self._text[start:end]

        def space_or_tab(spaces: re.Match[str]) -> str:
            before, after = self._extent(start + spaces.start() - 1), self._extent(start + spaces.end())
            return "\t" if after[0] - before[1] > gap else " "

        cells = _SPACES.sub(space_or_tab, printed).split("\t")
        text = "\t".join(filter(None, (clean_characters(cell).strip() for cell in cells)))
        return text + "-" * (line.text.endswith("-") and not text.endswith("-")) or line.text

    def _origin(self, index: int) -> tuple[float, float]:
        """How far the character is from the left and the top, as the text is read."""
        x, y = self._box[:2]
        pdfium.FPDFText_GetCharOrigin(self._handle, self._indexes[index] if self._indexes else index, x, y)
        if not self._turns:
            return x.value - self._left, self._top - y.value
        across, up = ((-y.value, -x.value), (-x.value, -y.value), (y.value, x.value))[self._turns - 1]
        return across - self._left, self._top - (up if self._turns == 2 else -up)

    def _extent(self, index: int) -> tuple[float, float]:
        """Where the character begins and ends along its line."""
        left, right, bottom, top = self._box
        index = self._indexes[index] if self._indexes else index
        pdfium.FPDFText_GetCharBox(self._handle, index, left, right, bottom, top)
        if not self._turns:
            return left.value - self._left, right.value - self._left
        ends = ((-top.value, -bottom.value), (-right.value, -left.value), (bottom.value, top.value))
        begin, end = ends[self._turns - 1]
        return begin - self._left, end - self._left

    def _quarter_turns(self, count: int) -> int:
        """How the body text is turned, clockwise, as on a landscape page."""
        samples = [pdfium.FPDFText_GetCharAngle(self._handle, count * part // 8) for part in range(1, 8)]
        turns = [round(angle / (math.pi / 2)) % 4 for angle in samples if angle >= 0]
        return max(turns, key=turns.count, default=0)

    def _character_indexes(self) -> list[int]:
        """PDFium counts characters that it leaves out of the text, and UTF-16 units."""
        indexes, unit = [], 0
        for character in self._text:
            indexes.append(pdfium.FPDFText_GetCharIndexFromTextIndex(self._handle, unit))
            unit += 2 if character > "\uffff" else 1
        return indexes
