"""Tables of contents: a manual's list of its sections, and a section's index of its own headings."""

import re
from dataclasses import dataclass

from search.readers.lines import Line, is_prose
from search.readers.manual.headings import Heading, read_heading
from search.readers.outline.labels import Label, read_heading_label

_CONTENTS_TITLE = re.compile(
    r"\W{0,4}(?:[A-Za-z]+\s){0,3}(?:table\sof\scontents|contents|index)(?:\s(?:of|to)\s[A-Za-z ]{1,40})?"
    r"(?:\W{1,3}cont(?:inued|'d))?\W{0,4}",
    re.IGNORECASE,
)
_NOT_USED = re.compile(r"\b(?:not (?:used|applicable|included|issued)|deleted|omitted|reserved|n/a)\b", re.I)
_LEADER = re.compile(r"(?:\.{4}|\. \. \. \.|…)[ .…]{0,3}\s?\d{0,4}$|\t\d{1,3}$")
_NOT_LETTERS = re.compile("[^a-z]+")
# The title page, the seals page and the table itself: listed, but seldom headed as sections.
FRONT_PAGES = ("00 01 01", "00 01 07", "00 01 10", "00010")
# Lines between two entries: a wrapped title, a date, a page count and the headings of unused divisions.
_WIDEST_GAP = 25


@dataclass(slots=True)
class Contents:
    start: int
    end: int
    promised: list[str]


def find_contents(lines: list[Line], entries: dict[int, Heading]) -> list[Contents]:
    """Runs of lines that begin with section numbers and have no sentence or outline between them."""
    runs: list[list[int]] = []
    listed: set[str] = set()
    for index, entry in entries.items():
        last = runs[-1][-1] if runs else index
        # The first section's own heading may follow its entry with nothing but titles between them.
        is_heading = entry.keyword.isupper() and (
            entry.number in listed or (lines[index].opens_page and not entries[last].keyword.isupper())
        )
        if runs and not is_heading and _only_listing(lines, last + 1, index):
            runs[-1].append(index)
        else:
            runs.append([index])
            listed.clear()
        listed.add(entry.number)
    found = []
    for run in runs:
        title = _title_above(lines, run[0])
        if len(run) >= (4 if title is None else 2):
            promised = [entries[index].number for index in run if not _is_unused(lines, index, entries)]
            found.append(Contents(run[0] if title is None else title, run[-1] + 1, promised))
    return found


def is_contents_title(line: Line) -> bool:
    heading = read_heading(line)
    return _CONTENTS_TITLE.fullmatch((heading.title if heading else line.text)[:100]) is not None


def _only_listing(lines: list[Line], start: int, end: int) -> bool:
    return end - start <= _WIDEST_GAP and all(map(is_listing, lines[start:end]))


def is_listing(line: Line) -> bool:
    label = read_heading_label(line)
    return not is_prose(line.text) and not (label and label.text)


def _title_above(lines: list[Line], index: int) -> int | None:
    title = None
    for above in range(index, max(index - _WIDEST_GAP, -1), -1):
        if not is_listing(lines[above]):
            break
        if is_contents_title(lines[above]):
            title = above
    return title


def _is_unused(lines: list[Line], index: int, entries: dict[int, Heading]) -> bool:
    below = lines[index + 1].text if index + 1 < len(lines) and index + 1 not in entries else ""
    title = entries[index].title or below
    return _NOT_USED.search(title) is not None or entries[index].number in FRONT_PAGES


def without_own_index(lines: list[Line]) -> list[Line]:
    """A section's lines without the index at its start. A later one stays, as plain text."""
    headings = [
        (index, label, _key(label)) for index, line in enumerate(lines) if (label := read_heading_label(line))
    ]
    last_seen = {key: index for index, _, key in headings}
    repeated = [entry for entry in headings if last_seen[entry[2]] > entry[0] or _has_leader(lines[entry[0]])]
    if len(repeated) < 2:
        return lines
    start, end = _leading_index(lines, headings, {index for index, _, _ in repeated})
    _disarm_listed_parts(lines, [(index, label) for index, label, _ in repeated if index >= end])
    return lines[:start] + lines[end:]


def _key(label: Label) -> tuple[tuple[int, ...], str]:
    return label.numbers, _NOT_LETTERS.sub("", label.text[:40].lower())[:8]


def _has_leader(line: Line) -> bool:
    return _LEADER.search(line.text[-16:]) is not None


def _leading_index(
    lines: list[Line], headings: list[tuple[int, Label, tuple[tuple[int, ...], str]]], repeated: set[int]
) -> tuple[int, int]:
    """Headings with next to nothing between them, up to where the numbering starts again."""
    first = headings[0][0]
    count = 1
    while count < len(headings):
        (before, earlier, _), (index, label, _) = headings[count - 1], headings[count]
        starts_again = label.numbers <= earlier.numbers and label.numbers <= (1, 1)
        if (
            starts_again
            or index - before > 5
            or any(is_prose(line.text) for line in lines[before + 1 : index])
        ):
            break
        count += 1
    listed = [index for index, _, _ in headings[:count]]
    if count < 2 or count == len(headings) or sum(index in repeated for index in listed) < 0.6 * count:
        return 0, 0
    if headings[count][1].numbers > (1, 1):
        return 0, 0
    start = next(
        (above for above in range(max(first - 3, 0), first) if is_contents_title(lines[above])),
        first,
    )
    end = listed[-1] + 1
    while end < headings[count][0] and (
        _has_leader(lines[end]) or "table of contents" in lines[end].text.lower()
    ):
        end += 1
    return start, end


def _disarm_listed_parts(lines: list[Line], repeated: list[tuple[int, Label]]) -> None:
    """PART headings in a row that all come again are a list of them."""
    runs: list[list[tuple[int, Label]]] = []
    for index, label in repeated:
        if runs and index - runs[-1][-1][0] == 1:
            runs[-1].append((index, label))
        else:
            runs.append([(index, label)])
    for run in runs:
        if sum(len(label.numbers) == 1 for _, label in run) >= 2:
            for index, _ in run:
                lines[index].is_plain = not lines[index].marker
