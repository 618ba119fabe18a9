"""Drops the lines that are only there for the printed page, and mends headings that it broke."""

import re

from search.readers.lines import Line
from search.readers.manual.headings import read_heading
from search.readers.outline.labels import typed_label

_BLANK_PAGE = re.compile(
    r"\W{0,5}(?:(?:the )?(?:rest|remainder|balance) of )?(?:this )?(?:page )?(?:is |has been )?"
    r"(?:intentionally (?:left )?blank|left (?:intentionally blank|blank(?: intentionally)?))\W{0,5}",
    re.IGNORECASE,
)
_CONTINUED = re.compile(r"(?:\(|[-–—,] ?)cont(?:inued|['’]?d)?\.?\)?:?$", re.IGNORECASE)


def tidy(lines: list[Line]) -> list[Line]:
    kept: list[Line] = []
    for line in lines:
        text = line.text
        if len(text) < 120 and not line.marker and (_BLANK_PAGE.fullmatch(text) or _repeats_heading(line)):
            continue
        if kept and kept[-1].text in ("SECTION", "DOCUMENT") and read_heading(line):
            kept[-1].text += " " + text
        else:
            kept.append(line)
    return kept


def _repeats_heading(line: Line) -> bool:
    """As "2.1 PAINT (continued)" does at the top of a page."""
    if not _CONTINUED.search(line.text[-14:]):
        return False
    label = typed_label(line.text)
    return bool(read_heading(line) or (label and (label.numbers or line.opens_page)))
