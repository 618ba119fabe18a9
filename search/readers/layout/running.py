"""Takes running headers and footers out of pages: what repeats at a page's edge, or numbers the page."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from statistics import median_low

from search.readers.layout.pages import Page
from search.readers.lines import Line
from search.readers.manual.headings import END_MARK
from search.readers.outline.labels import BULLET, typed_label
from search.section_numbers import SECTION_NUMBER

_MOST_LINES = 7
# Pages on each side in which a repeat is sought (two, for odd and even pages) and the body's edge measured.
_NEAR, _AROUND = 2, 10
# Points from the paper's edge: body text is seldom within the first, and running lines never past the second.
_MARGIN, _WIDEST_MARGIN = 54.0, 160.0
_SAME_LEVEL = 2.5

_PAGE_MARK = re.compile(
    rf"(?<![\d.]){SECTION_NUMBER}(?:\s?[-–—/]\s?|\s(?i:page)\s)\d{{1,3}}(?![\d.,/-])"
    r"|(?:^|\t|[-–—|]\s)(?i:page)\s\d{1,4}(?:$|\t)|\b(?i:page)\s\d{1,4}\s?(?:of|/)\s?\d"
    r"|^[-–—]\s?\d{1,4}\s?[-–—]$"
)
_INTEGER = re.compile(r"\d{1,5}")


def has_page_mark(text: str) -> bool:
    """Whether the line numbers its page, as "07 92 00 - 3" and "Page 3 of 9" do."""
    return len(text) < 160 and not text.endswith(".") and _PAGE_MARK.search(text) is not None


@dataclass(slots=True)
class _EdgeLine:
    line: Line
    # From the page's edge: in points, or in lines for plain text.
    offset: float
    keys: set[Hashable]
    numbers_page: bool
    repeats: bool = False


def remove_running_lines(pages: list[Page]) -> None:
    for from_top in (True, False):
        edges = [_edge_lines(page, index, from_top) for index, page in enumerate(pages)]
        for index, edge in enumerate(edges):
            near = edges[max(index - _NEAR, 0) : index] + edges[index + 1 : index + 1 + _NEAR]
            for entry in edge:
                entry.repeats = any(_is_repeat(entry, other) for others in near for other in others)
        body_edges = [_body_edge(edge) for edge in edges]
        for index, (page, edge) in enumerate(zip(pages, edges, strict=True)):
            around = [offset for offset in body_edges[max(index - _AROUND, 0) : index + _AROUND + 1]]
            running = [entry.line for entry in _running(edge, median_low(around), page)]
            if running:
                page.running += [line.text for line in (running if from_top else reversed(running))]
                page.lines = [line for line in page.lines if line not in running]


def _edge_lines(page: Page, index: int, from_top: bool) -> list[_EdgeLine]:
    if page.height:
        offsets = [(line.y if from_top else page.height - line.y, line) for line in page.lines]
        nearest = sorted((pair for pair in offsets if pair[0] < _WIDEST_MARGIN), key=lambda pair: pair[0])
    else:
        outermost = page.lines[:_MOST_LINES] if from_top else page.lines[: -_MOST_LINES - 1 : -1]
        nearest = [(place * 12.0, line) for place, line in enumerate(outermost)]
    entries = []
    for offset, line in nearest[:_MOST_LINES]:
        if _is_body(line.text):
            entries.append(_EdgeLine(line, offset, set(), numbers_page=False))
            break
        entries.append(_EdgeLine(line, offset, _keys(line.text, index), has_page_mark(line.text)))
    return entries


def _is_body(text: str) -> bool:
    """Short sections repeat "PART 1 - GENERAL" and "END OF SECTION" at the edges of their pages."""
    if has_page_mark(text):
        return False
    label = typed_label(text)
    is_date = label is not None and len(label.numbers) == 3 and not label.text[:1].isalpha()
    return bool(label and label.marker != BULLET and not is_date) or END_MARK.search(text) is not None


def _keys(text: str, page_index: int) -> set[Hashable]:
    """The text itself, and the text with any one number counted from the page, as a page number is."""
    keys: set[Hashable] = {text}
    if len(text) < 160:
        for number in _INTEGER.finditer(text):
            keys.add((text[: number.start()], int(number[0]) - page_index, text[number.end() :]))
    return keys


def _is_repeat(entry: _EdgeLine, other: _EdgeLine) -> bool:
    return abs(entry.offset - other.offset) < _SAME_LEVEL and not entry.keys.isdisjoint(other.keys)


def _body_edge(edge: list[_EdgeLine]) -> float:
    return next(
        (entry.offset for entry in edge if not entry.repeats and not entry.numbers_page), _WIDEST_MARGIN
    )


def _running(edge: list[_EdgeLine], body_edge: float, page: Page) -> list[_EdgeLine]:
    """A table's heading also repeats, but stands where the pages around it have their body."""
    count = 0
    for place, entry in enumerate(edge):
        if not entry.keys:
            break
        in_margin = bool(page.height) and entry.offset < _MARGIN
        unbroken = place == count
        if entry.numbers_page and (unbroken or place < 3 or page.height):
            count = place + 1
        elif entry.repeats and (in_margin or (unbroken and entry.offset < body_edge - _SAME_LEVEL)):
            count = place + 1
        elif in_margin and (entry.line.text.isdigit() or (count and _is_apart(edge, place))):
            count = place + 1
    return edge[:count]


def _is_apart(edge: list[_EdgeLine], place: int) -> bool:
    """Whether a line is nearer to the running line outside it than to the body."""
    inward = edge[place + 1].offset if place + 1 < len(edge) else _WIDEST_MARGIN
    return inward - edge[place].offset > 1.5 * (edge[place].offset - edge[place - 1].offset)
