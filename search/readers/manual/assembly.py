"""A file's lines as a Document: its sections, the text outside them, and the notices."""

import re
from itertools import pairwise, takewhile
from pathlib import PurePosixPath

from search.domain.section_numbers import canonical_section
from search.domain.tree import Document, Node, Notice, NoticeKind, Section
from search.readers.addendum.document import bound_in_notice, with_narrative
from search.readers.addendum.recognition import find_addendum
from search.readers.lines import Line, ends_sentence, is_prose, single_spaced
from search.readers.manual.boundaries import Boundaries, LineSpan
from search.readers.manual.cleanup import tidy, without_unpaged_headers
from search.readers.manual.contents import without_own_index
from search.readers.manual.headings import (
    Heading,
    could_be_title,
    heading_in_name,
    heading_in_running,
    is_edition,
    read_heading,
    take_title,
)
from search.readers.manual.notices import missing_notices, name_pages
from search.readers.outline.builder import build_outline, flat_outline
from search.readers.outline.notes import mark_notes

_LONGEST_NAME = 180
# More pages than this outside any section are a document of their own, not a section's attachment.
_LONGEST_ATTACHMENT = 20
_MOST_COVER_PAGES, _MOST_COVER_LINES = 3, 60
_COVER = re.compile(r"\bcover\b|title (?:page|sheet)|project manual", re.IGNORECASE)


def assemble(name: str, lines: list[Line], running: dict[Line, list[str]], addendum: bool) -> Document:
    """`running` has the header and footer of each page, under the page's first line."""
    stem = single_spaced(PurePosixPath(name).stem)[:_LONGEST_NAME] or "Untitled"
    found = find_addendum(stem, lines, running, forced=addendum)
    if found and not found.is_bound_in:
        attached = _Assembly(stem, found.attached, running).finish() if found.attached else Document([])
        return with_narrative(stem, found, attached)
    document = _Assembly(stem, lines, running).finish()
    document.notices += [bound_in_notice(found)] if found else []
    return document


class _Assembly:
    def __init__(self, stem: str, lines: list[Line], running: dict[Line, list[str]]) -> None:
        self._stem = stem
        self._lines = mark_notes(tidy(lines))
        self._running = _handed_on(running, lines, self._lines)
        self._sections: dict[str, Section] = {}
        self._notices: list[Notice] = []
        self._skipped: list[Line] = []
        self._skipped_contents = False
        self._last: Section | None = None
        self._preface: list[Line] = []

    def finish(self) -> Document:
        boundaries = Boundaries(self._lines, self._running)
        spans = boundaries.spans
        self._section_count = sum(span.is_section for span in spans)
        for span, after in pairwise([*spans, LineSpan(len(self._lines))]):
            lines = [line for line in self._lines[span.start : span.end] if line.text or line.marker]
            if span.is_contents:
                self._skipped += lines
                self._skipped_contents = True
            elif span.is_section:
                self._add_section(span, lines)
            elif self._section_count:
                self._add_outside(lines, after)
            else:
                self._preface += lines
        if not self._section_count:
            self._add_whole_file()
        if self._skipped:
            self._note(
                NoticeKind.OUTSIDE_SECTIONS, f"Skipped as cover or contents: {name_pages(self._skipped)}."
            )
        if self._section_count:
            self._notices += missing_notices(boundaries.promised, self._sections.keys())
        return Document(list(self._sections.values()), self._notices)

    def _add_section(self, span: LineSpan, lines: list[Line]) -> None:
        page = lines[0].page if lines else None
        if span.heading:
            number = span.heading.number
            lines = lines[span.lines_above + 1 :]
            # A note about the title, or a call-out, may stand before it.
            notes = 0 if span.heading.title else _count_before_title(lines)
            title, used = take_title(span.heading, lines[notes:])
            del lines[notes : notes + used]
        else:
            number = canonical_section(span.closing_number) or ""
            title, lines = _title_before_outline(lines)
        number, title = self._infer(number, title, span)
        lines = without_own_index(_without_repeated_heading(without_unpaged_headers(lines, number), number))
        if lines and is_edition(lines[0].text):
            lines[0].is_note = True
        self._keep(Section(number, title, build_outline(lines), page, is_closed=span.is_closed))

    def _add_whole_file(self) -> None:
        """No section starts anywhere in the file."""
        lines, self._preface = self._preface, []
        paged = bool(lines) and lines[0].page is not None
        named_cover = paged and _COVER.search(" ".join([self._stem, *(line.text for line in lines[:10])]))
        if (self._skipped_contents or named_cover) and _is_cover(lines):
            self._skipped = lines + self._skipped
        elif lines:
            self._add_section(LineSpan(0, len(self._lines), is_section=True), lines)

    def _infer(self, number: str, title: str, span: LineSpan) -> tuple[str, str]:
        if number and title:
            return number, title
        pages = [self._running[line] for line in self._lines[span.start : span.end] if line in self._running]
        sources = [("its header or footer", heading_in_running(texts)) for texts in pages[:2]]
        in_name = heading_in_name(self._stem)
        if self._section_count <= 1 or (not self._sections and in_name.number):
            sources.append(("the file's name", in_name))
        for source, heading in sources:
            if heading and heading.number and not number:
                number = heading.number
                self._note(NoticeKind.INFERRED, f"The number {number} comes from {source}.")
        if not number:
            number = self._stem
            self._note(
                NoticeKind.INFERRED, f'No section number was found, so the text is kept as "{number}".'
            )
        for source, heading in sources:
            if heading and heading.title and not title and heading.number in (number, ""):
                title = heading.title
                self._note(NoticeKind.INFERRED, f"The title of {number} comes from {source}.")
        if not title:
            self._note(NoticeKind.INFERRED, f"No title was found for {number}.")
        return number, title or "Untitled"

    def _keep(self, section: Section) -> None:
        earlier = self._sections.get(section.number)
        if earlier and _wording(earlier.nodes) == _wording(section.nodes):
            self._note(
                NoticeKind.REPAIRED,
                f"{section.number} is in the file twice with the same text, and is kept once.",
            )
            return
        if earlier and earlier.nodes:
            number, copy = section.number, 2
            while (name := f"{number} ({copy})") in self._sections:
                copy += 1
            section.number = name
            self._note(
                NoticeKind.REPAIRED,
                f'{number} is in the file again with different text, and is kept as "{name}".',
            )
        self._sections[section.number] = self._last = section
        if self._preface:
            preface, self._preface = self._preface, []
            section.nodes[:0] = self._outside_nodes(preface, f"before {section.number}")
            self._last = section

    def _add_outside(self, lines: list[Line], after: LineSpan) -> None:
        if self._last and lines:
            attached = self._outside_nodes(lines, f"after {self._last.number}")
            self._last.nodes += attached
            # Nothing marks the end of an attachment.
            self._last.is_closed &= not attached
            return
        pages = _by_page(lines)
        ends_page = after.is_contents or (
            after.start < len(self._lines) and self._lines[after.start].opens_page
        )
        for place, page in enumerate(pages, 1):
            shown = [line for line in page if not line.is_note]
            is_whole = place < len(pages) or ends_page
            at_front = not self._skipped_contents and place <= _MOST_COVER_PAGES
            if is_whole and at_front and _is_cover(shown):
                self._skipped += shown
                self._preface += [line for line in page if line.is_note]
            else:
                self._preface += page

    def _outside_nodes(self, lines: list[Line], where: str) -> list[Node]:
        """The text as nodes for the section beside it; or none, when it is long enough to stand alone."""
        if not any(character.isalnum() for line in lines for character in line.text):
            return []
        if len({line.page for line in lines}) > _LONGEST_ATTACHMENT:
            name = f"{self._stem[:100]}, {where}"[:_LONGEST_NAME]
            last = self._last
            self._keep(Section(name, "Text outside any section", build_outline(lines), lines[0].page))
            self._last = last
            self._note(
                NoticeKind.OUTSIDE_SECTIONS,
                f'Text outside any section is kept as "{name}": {name_pages(lines)}.',
            )
            return []
        if not all(line.is_note for line in lines):
            self._note(
                NoticeKind.OUTSIDE_SECTIONS,
                f"Text outside any section is kept as unnumbered text {where}: {name_pages(lines)}.",
            )
        return flat_outline(lines)

    def _note(self, kind: NoticeKind, message: str) -> None:
        self._notices.append(Notice(kind, message))


def _handed_on(running: dict[Line, list[str]], lines: list[Line], kept: list[Line]) -> dict[Line, list[str]]:
    """Where a page's first line was dropped, the next one opens the page."""
    if len(kept) == len(lines):
        return running
    survivors, handed = set(kept), {}
    opener = None
    for line in lines:
        opener = line if line.opens_page or line in running else opener
        if opener and line in survivors:
            line.opens_page = opener.opens_page
            if opener in running:
                handed[line] = running[opener]
            opener = None
    return handed


def _count_before_title(lines: list[Line]) -> int:
    count = len(list(takewhile(lambda line: line.is_note or line.is_aside, lines)))
    if count < len(lines) and could_be_title(lines[count]):
        return count
    return len(list(takewhile(lambda line: line.is_note, lines)))


def _title_before_outline(lines: list[Line]) -> tuple[str, list[Line]]:
    """The title of a section without a heading: its first line, if that is a title and no more."""
    for index, line in enumerate(lines[:3]):
        if line.is_note or "opyright" in line.text:
            continue
        rest = lines[index + 1 :]
        if rest and could_be_title(line) and (line.rank or line.text.isupper() or not is_prose(rest[0].text)):
            return single_spaced(line.text), lines[:index] + rest
        break
    return "", lines


def _without_repeated_heading(lines: list[Line], number: str) -> list[Line]:
    """A section's heading comes again after its index, and on some firms' every page."""
    dropped: set[int] = set()
    for index, line in enumerate(lines):
        if line.text[:7].upper() == "SECTION" and (line.opens_page or line.text.isupper()):
            heading = read_heading(line)
            if heading and heading.number == number and not ends_sentence(heading.title):
                used = 0 if heading.title else take_title(Heading(number), lines[index + 1 : index + 5])[1]
                used += any(is_edition(below.text) for below in lines[index + 1 + used : index + 2 + used])
                dropped.update(range(index, index + 1 + used))
    return [line for index, line in enumerate(lines) if index not in dropped] if dropped else lines


def _by_page(lines: list[Line]) -> list[list[Line]]:
    pages: list[list[Line]] = []
    for line in lines:
        if line.opens_page or not pages:
            pages.append([])
        pages[-1].append(line)
    return pages


def _is_cover(lines: list[Line]) -> bool:
    """Names, addresses and dates, with no sentence and no table."""
    return len(lines) <= _MOST_COVER_LINES and not any(
        is_prose(line.text) or line.cells or (line.text.endswith(".") and line.text.split()[-1].islower())
        for line in lines
    )


def _wording(nodes: list[Node]) -> list[tuple[str, str]]:
    return [(node.marker, node.text) for top in nodes for node in top.walk()]
