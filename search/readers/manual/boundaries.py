"""Decides where each section of a file starts and ends."""

import re
from dataclasses import dataclass, replace

from search.readers.lines import Line, Start, breaks_off, ends_sentence, is_title
from search.readers.manual.contents import FRONT_PAGES, Contents, find_contents, is_contents_title, is_listing
from search.readers.manual.headings import Heading, could_be_title, heading_in_running, take_title
from search.readers.manual.landmarks import LONGEST_PREAMBLE, TITLE_BLOCK, Landmarks
from search.readers.outline.sequence import follows

_ABOVE_HEADING = re.compile(r"(?i:division) \d\d?\b[^.]{0,60}|SECTION TABLE OF CONTENTS")


@dataclass(slots=True)
class LineSpan:
    """Lines `start` to `end` of a file: a section, a table of contents, or text outside both."""

    start: int
    end: int = 0
    is_section: bool = False
    is_contents: bool = False
    # Absent from a section that begins without one.
    heading: Heading | None = None
    # Lines of its title block that stand above the heading, such as the division's name.
    lines_above: int = 0
    # The number in its "END OF SECTION 07 92 00".
    closing_number: str = ""
    is_closed: bool = False


class Boundaries:
    def __init__(self, lines: list[Line], running: dict[Line, list[str]]) -> None:
        self._lines = lines
        self._running = running
        self._marks = Landmarks(lines)
        self._keyword_is_used = any(heading.keyword.isupper() for heading in self._marks.headings.values())
        self.spans = [LineSpan(0)]
        self.promised: list[str] = []
        # The last heading of the open section's outline.
        self._reached: tuple[int, ...] = ()
        self._has_section = False
        self._walk()

    def _walk(self) -> None:
        entries = {
            index: heading
            for index, heading in self._marks.headings.items()
            if self._marks.could_be_entry(index)
        }
        contents = {table.start: table for table in find_contents(self._lines, entries)}
        pages = [index for index, line in enumerate(self._lines) if line in self._running]
        resume = 0
        for index in sorted(
            {*contents, *self._marks.headings, *self._marks.outline, *self._marks.ends, *pages}
        ):
            if index < resume:
                continue
            if index in contents and self._is_table_of_contents(contents[index]):
                resume = self._skip_contents(contents[index])
                continue
            if index in self._marks.headings and self._starts_section(index):
                self._open_at_heading(index)
            elif self._lines[index] in self._running:
                self._see_page(index)
            if index in self._marks.outline:
                self._see_outline(index)
            if index in self._marks.ends:
                self._see_end(index)
        self.spans[-1].end = len(self._lines)
        self.spans = [span for span in self.spans if span.start < span.end]

    def _open(self, span: LineSpan) -> None:
        self.spans[-1].end = span.start
        self.spans.append(span)
        self._reached = ()
        self._has_section |= span.is_section

    def _open_at_heading(self, index: int) -> None:
        lines, span, heading = self._lines, self.spans[-1], self._marks.headings[index]
        start = index
        while start > span.start + span.is_section and not lines[start].opens_page:
            above = lines[start - 1]
            if above.marker or not _ABOVE_HEADING.fullmatch(above.text):
                untitled = start == index and not take_title(heading, lines[index + 1 : index + 5])[0]
                if not (untitled and could_be_title(above)):
                    break
                heading = replace(heading, title=above.text)
            start -= 1
        self._open(LineSpan(start, is_section=True, heading=heading, lines_above=index - start))

    def _is_table_of_contents(self, table: Contents) -> bool:
        """With no title, such a list is the contents only ahead of all sections; later it is a schedule."""
        if self._continues_outline(table.end - 1):
            return False
        if is_contents_title(self._lines[table.start]):
            return True
        marks = self._marks
        listed = [self._lines[index] for index in range(table.start, table.end) if index in marks.headings]
        at_front = not self._has_section and (marks.next_heading(table.end - 1) < len(self._lines))
        return at_front and sum(line.opens_page for line in listed) <= len(listed) / 2

    def _skip_contents(self, table: Contents) -> int:
        """The table ends with its page, or where a section or a sentence begins."""
        start, end, lines = table.start, table.end, self._lines
        span = self.spans[-1]
        if span.heading and start - span.start <= 2 and not lines[start].opens_page:
            start = span.start
        limit = min(self._marks.next_heading(end - 1), end + 40)
        paged = lines[end - 1].page is not None
        while end < limit and is_listing(lines[end]) and not lines[end].opens_page:
            if not paged and self._marks.next_in_outline(end - 1) - end in range(3):
                break
            end += 1
        self.promised += table.promised
        self._open(LineSpan(start, is_contents=True))
        self._open(LineSpan(end))
        return end

    def _starts_section(self, index: int) -> bool:
        line, heading, span = self._lines[index], self._marks.headings[index], self.spans[-1]
        if span.is_section and not self._may_interrupt(index):
            return False
        if self._marks.leads_to_outline(index):
            is_bare_five = not heading.keyword and len(heading.number) == 5
            return not (is_bare_five and (self._keyword_is_used or not is_title(heading.title)))
        before = self._lines[index - 1].text if index else ""
        if not (line.start is Start.PARAGRAPH or line.opens_page or ends_sentence(before)):
            return False
        if heading.title.endswith((".", ",", ";", ":")) or line.cells or self._marks.is_listed(index):
            return False
        if span.is_section and (self._continues_outline(index) or self._reads_as_reference(index)):
            return False
        if heading.keyword.isupper() or not self._keyword_is_used:
            return bool(heading.keyword) or (is_title(heading.title) and len(heading.number) > 5)
        leads_on = line.opens_page or self._marks.leads_to_outline(index, LONGEST_PREAMBLE)
        return bool(heading.keyword) and not span.is_section and leads_on

    def _may_interrupt(self, index: int) -> bool:
        """Not the open section's own heading again, nor one that it mentions before its first article."""
        heading, span = self._marks.headings[index], self.spans[-1]
        if heading.number == self._number_of(span) or (
            self._reached == (1,) and self._continues_outline(index)
        ):
            return False
        in_preamble = span.heading and span.heading.keyword.isupper() and not self._reached
        return not in_preamble or heading.keyword.isupper() or self._lines[index].opens_page

    def _reads_as_reference(self, index: int) -> bool:
        """For a heading with no outline under it, inside a section."""
        line, before = self._lines[index], self._lines[index - 1].text
        if breaks_off(before) or before.endswith(":"):
            return True
        named = heading_in_running(self._running.get(line, []))
        if named and line.page and named.number == self._number_of(self.spans[-1]):
            return True
        # A file that marks the ends of its sections would have marked this one's.
        return bool(self._marks.ends and self._reached) and not (line.opens_page or line.rank)

    def _see_page(self, index: int) -> None:
        """A page without a heading opens a section if its header or footer names a new one."""
        span = self.spans[-1]
        named = heading_in_running(self._running[self._lines[index]])
        if not named or self._heading_on_page(index):
            return
        if span.is_section:
            earlier = self._running_number_before(index)
            if (
                named.number in (self._number_of(span), earlier)
                or not earlier
                or not self._starts_over(index - 1)
            ):
                return
        elif named.number in FRONT_PAGES or any(
            named.number == self._number_of(other) for other in self.spans[-3:] if other.is_section
        ):
            return
        self._open(LineSpan(index, is_section=True))

    def _see_outline(self, index: int) -> None:
        """PART 1 opens a section that has no heading, at the start or after the end of another."""
        numbers, span, line = self._marks.outline[index], self.spans[-1], self._lines[index]
        opens = numbers == (1,) and line.start is not Start.WRAP and self._marks.outline_goes_on(index)
        # An attached form may have PARTs too.
        opens &= not self._has_section or "GENERAL" in line.text.upper()
        is_excerpt = len(self.spans) == 1 and self._marks.outline_goes_on(index)
        if not span.is_section and (opens or is_excerpt) and not self._is_index_before_heading(index):
            self._open(LineSpan(self._title_block_start(index) if opens else span.start, is_section=True))
        self._reached = numbers

    def _see_end(self, index: int) -> None:
        span = self.spans[-1]
        if len(self.spans) == 1:
            span.is_section = self._has_section = True
        if span.is_section and not self._continues_outline(index):
            span.closing_number, span.is_closed = self._marks.ends[index], True
            self._open(LineSpan(index + 1))

    def _is_index_before_heading(self, index: int) -> bool:
        """Headings with no sentence among them, and then a section's own heading."""
        following = self._marks.next_heading(index)
        stretch = self._lines[index : min(following, index + 200)]
        return following < len(self._lines) and not any(ends_sentence(line.text) for line in stretch)

    def _title_block_start(self, index: int) -> int:
        start = self.spans[-1].start
        if self._lines[index].page is None:
            return start if len(self.spans) == 1 or index - start <= TITLE_BLOCK else index
        while index > start and not self._lines[index].opens_page:
            index -= 1
        return index

    def _number_of(self, span: LineSpan) -> str:
        heading = span.heading or heading_in_running(self._running.get(self._lines[span.start], []))
        return heading.number if heading else ""

    def _running_number_before(self, index: int) -> str:
        for line in reversed(self._lines[max(index - 200, 0) : index]):
            if line.opens_page:
                named = heading_in_running(self._running.get(line, []))
                return named.number if named else ""
        return ""

    def _heading_on_page(self, index: int) -> bool:
        following = self._marks.next_heading(index - 1)
        return (
            following < len(self._lines)
            and self._lines[following].page == self._lines[index].page
            and self._starts_section(following)
        )

    def _starts_over(self, index: int) -> bool:
        """Whether the numbered headings go back from here, or there are none to go by."""
        first = self._marks.next_in_outline(index)
        return not self._reached or (first >= 0 and self._marks.outline[first] <= self._reached)

    def _continues_outline(self, index: int) -> bool:
        """Whether the next numbered heading carries on from the last."""
        first = self._marks.next_in_outline(index)
        return first >= 0 and bool(self._reached) and follows(self._reached, self._marks.outline[first])
