"""Walks a SEC file's elements in reading order. An unknown element is transparent, so no text is lost."""

import re
from collections import Counter
from collections.abc import Callable
from string import ascii_lowercase

from lxml.etree import _Element as Element

from search.domain.section_numbers import SECTION_NUMBER
from search.domain.tree import Node, NodeType, TagKind, UnreadableFile
from search.limits import MAX_NESTING
from search.readers.sec.marked_text import resolve
from search.readers.sec.outline import Outline
from search.readers.sec.text_buffer import TextBuffer

_TAG_KINDS = {"RID": TagKind.STANDARD, "SRF": TagKind.SECTION, "SUB": TagKind.SUBMITTAL}
_LIST_LEVELS = {"LST": 1, "ITM": 2}
_ORDERED_LIST_MARKERS = ("{letter}.", "({number})", "({letter})", "{number}.")
# Where a line break only wraps the text. Elsewhere it ends a paragraph.
_PROSE = {"TXT", "NPR", "NTE", "LST", "ITM", "OLI", "ORG", "OAD", "RTL"}
# One paragraph each, whatever they hold.
_UNBROKEN = {"SCN", "STL", "TTL", "HDR", "DTE", "CEL"}
_SECTION_LINE = re.compile(rf"(?:SECTION|DOCUMENT) {SECTION_NUMBER}", re.IGNORECASE)
_WORDING = re.compile(r"[^\[\].,;: ]")
_MOST_SKIPPED_COLUMNS = 50


class Walk:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.number = ""
        self.title = ""
        self._line = TextBuffer()
        self._depth = 0
        self._inside: Counter[str] = Counter()
        self._block = "SEC"
        # The level and marker of a list entry whose first paragraph is still to come.
        self._entry: tuple[int, str] | None = None
        self._ordinals: list[int] = []
        self._is_reference = False
        self._cells: list[str] = []

    def visit(self, element: Element) -> None:
        name = str(element.tag).upper()
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise UnreadableFile(
                f"Elements are nested more than {MAX_NESTING} deep. Check the file's tags in SpecsIntact."
            )
        _HANDLERS.get(name, Walk._content)(self, element, name)
        self._depth -= 1

    def _content(self, element: Element, name: str) -> None:
        if text := element.text:
            self._line.write(text)
        # Most have no children, and lxml is slow to start an iteration.
        for child in element if len(element) else ():
            self.visit(child)
            if tail := child.tail:
                self._line.write(tail)

    def _skip(self, element: Element, name: str) -> None:
        pass

    def _line_break(self, element: Element, name: str) -> None:
        if self._line.pieces:
            if self._block not in _UNBROKEN and (self._line.ends_in_break or self._block not in _PROSE):
                self._end_paragraph()
            else:
                self._line.write(" ")
                self._line.ends_in_break = True
        if element.text or len(element):
            self._content(element, name)

    def _tagged(self, element: Element, name: str) -> None:
        if name == "RID" and self._block == "REF":
            self._end_paragraph()
            self._is_reference = True
        with self._line.tagged(_TAG_KINDS[name]):
            self._content(element, name)

    def _reference_title(self, element: Element, name: str) -> None:
        outer = self._block
        if outer not in _UNBROKEN:
            self._block = name
        self._line.write(" ")
        self._content(element, name)
        self._block = outer

    def _alternative(self, element: Element, name: str) -> None:
        with self._line.alternative(name):
            self._content(element, name)

    def _superscript(self, element: Element, name: str) -> None:
        with self._line.superscript():
            self._content(element, name)

    def _heading(self, element: Element, name: str) -> None:
        self._end_paragraph()
        heading = self.outline.open_part() if name == "PRT" else self.outline.open_heading()
        # Through a missing end tag, a heading can stand inside a note or a title.
        outer = self._inside, self._block
        self._inside, self._block = Counter(), name
        self._paragraphs(element, name)
        self._inside, self._block = outer
        self.outline.close(heading)

    def _paragraphs(self, element: Element, name: str) -> None:
        if self._block in _UNBROKEN and (self._block in ("HDR", "CEL") or name == "TAB"):
            self._line.write(" ")
            self._content(element, name)
            self._line.write(" ")
            return
        self._end_paragraph()
        outer, self._block = self._block, name
        self._inside[name] += 1
        self._content(element, name)
        self._end_paragraph()
        self._inside[name] -= 1
        self._block = outer

    def _ordered_list(self, element: Element, name: str) -> None:
        self._ordinals = []
        self._paragraphs(element, name)

    def _list_entry(self, element: Element, name: str) -> None:
        if self._block not in _UNBROKEN:
            self._end_paragraph()
            self._entry = (_LIST_LEVELS[name], "") if name in _LIST_LEVELS else self._next_ordinal(element)
        self._paragraphs(element, name)
        self._entry = None

    def _next_ordinal(self, element: Element) -> tuple[int, str]:
        level = min(max(_whole_number(element, "LEVEL"), 1), 7)
        self._ordinals = (self._ordinals + [0] * level)[:level]
        self._ordinals[-1] += 1
        laps, place = divmod(self._ordinals[-1] - 1, len(ascii_lowercase))
        pattern = _ORDERED_LIST_MARKERS[(level - 1) % len(_ORDERED_LIST_MARKERS)]
        return level, pattern.format(
            number=self._ordinals[-1], letter=ascii_lowercase[place] * (laps % 9 + 1)
        )

    def _row(self, element: Element, name: str) -> None:
        self._end_row()
        self._paragraphs(element, name)
        self._end_row()

    def _cell(self, element: Element, name: str) -> None:
        if self._block != "ROW":
            self._paragraphs(element, "TXT")
            return
        self._end_paragraph()
        self._block = name
        self._content(element, name)
        self._block = "ROW"
        skipped = _whole_number(element, "INDEX") - 1 - len(self._cells)
        self._cells += [""] * min(skipped, _MOST_SKIPPED_COLUMNS)
        self._cells.append(self._line.take())
        self._cells += [""] * min(_whole_number(element, "MERGEACROSS"), _MOST_SKIPPED_COLUMNS)

    def _end_row(self) -> None:
        marked, self._cells = self._cells, []
        cells = [resolve(cell)[0] for cell in marked]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            text, tags = resolve(" | ".join(marked[: len(cells)]))
            row = Node(NodeType.CONTINUATION, text, cells=tuple(cells), tags=tags)
            (self.outline.add_note if self._inside["NTE"] else self.outline.continue_entry)(row)

    def _end_paragraph(self) -> None:
        if not self._line.pieces:
            return
        text, tags = resolve(self._line.take())
        if not text:
            return
        if self._block == "TTL":
            self.outline.add_title(text, tags)
        elif self._block == "STL":
            self.title = f"{self.title} {text}".strip()
        elif not self.number and (
            self._block == "SCN" or (self._block == "SEC" and _SECTION_LINE.fullmatch(text))
        ):
            self.number = text
        else:
            self._place(Node(NodeType.CONTINUATION, text, tags=tags))

    def _place(self, node: Node) -> None:
        inside, outline = self._inside, self.outline
        if inside["NTE"] or self._block in ("NPR", "HDR", "DTE"):
            outline.add_note(node)
        elif self._is_reference:
            outline.add_reference(node)
        elif not _WORDING.search(node.text):
            outline.add_brackets(node.text)
        elif self._entry:
            outline.add_entry(node, *self._entry)
            self._entry = None
        elif inside["LST"] or inside["ITM"] or inside["OLI"] or inside["TBL"]:
            outline.continue_entry(node)
        else:
            outline.add_paragraph(node)
        self._is_reference = False


def _whole_number(element: Element, attribute: str) -> int:
    value = element.get(attribute) or element.get(attribute.lower()) or ""
    return int(value) if value.isdecimal() and len(value) < 6 else 0


_HANDLERS: dict[str, Callable[[Walk, Element, str], None]] = {
    **dict.fromkeys(_PROSE | _UNBROKEN | {"SEC", "REF", "TAB", "TBL", "THD"}, Walk._paragraphs),
    **dict.fromkeys(_TAG_KINDS, Walk._tagged),
    **dict.fromkeys(("MET", "ENG", "TAI"), Walk._alternative),
    **dict.fromkeys(("PRT", "SPT"), Walk._heading),
    **dict.fromkeys(("LST", "ITM", "OLI"), Walk._list_entry),
    "BRK": Walk._line_break,
    "CEL": Walk._cell,
    "DEL": Walk._skip,
    "OLG": Walk._ordered_list,
    "ROW": Walk._row,
    "RTL": Walk._reference_title,
    "SPS": Walk._superscript,
}
