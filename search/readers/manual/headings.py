"""The lines that open and close a section, and the number and title in a header or a file's name."""

import re
from dataclasses import dataclass

from search.readers.lines import Line, Start, breaks_off, is_capitals, is_prose, is_title, single_spaced
from search.readers.outline.labels import read_label
from search.section_numbers import SECTION_NUMBER, canonical_section

_KEYWORD = r"(?i:(?:spec(?:ification)?\s)?section|document)\s?(?i:no\.?|\#)?:?\s?"
_HEADING = re.compile(
    rf"[\[\] ]{{0,3}}(?P<keyword>{_KEYWORD})?(?P<number>(?>{SECTION_NUMBER}))(?P<suffix>[A-Z](?!\w))?"
    r"(?:$|(?:\s?[–—:]|\s-|-(?=\s|[A-Za-z]{2})|\s|\.\s(?=[A-Z]{3}))[\s–—-]*(?P<title>.*))"
)
_ANYWHERE = re.compile(rf"(?<![\d.-])(?P<keyword>{_KEYWORD})?(?P<number>{SECTION_NUMBER})")
_OLD_NUMBER = re.compile(r"^[(\[]\d{5}[)\]][ –—:-]*")
_RUNS_ON = re.compile(
    r"(?:[a-z]|(?:OF|AND|OR|FOR|IS|SHALL|(?:TO|IN|AS) (?:THE|THIS|ACCORDANCE|SPECIFIED))(?: |$)|[,;)])"
)
END_MARK = re.compile(
    rf"(?:^[\W_]{{0,30}}|\s(?:[-–—*]\s?){{2,10}})"
    rf"(?:(?i:END\sOF\s(?:THE\s|THIS\s)?(?:SECTION|DOCUMENT|SPECIFICATION)|END\sOF(?=\s\d))"
    rf"(?:[\s:–—-]{{0,3}}(?P<number>{SECTION_NUMBER})(?:[\s–—-]{{1,3}}[A-Z][A-Z\s,&/-]{{0,80}})?)?"
    r"|E\s?N\s?D(?=\s?[-–—*]|$))(?:\s?[-–—*=_#]){0,30}\.?$"
)
_EDITION = re.compile(r"\(?\d\d[/-]\d\d(?:\d\d)?\)?(?:,? CHG.*)?")
_PAGE_NUMBER = re.compile(r"(?i:\bpage\s\d+(?:\sof\s\d+)?)|^\s?[-–—/]\s?(?:\d{1,3}\b|$)")
_NOT_A_TITLE = re.compile(
    r"(?i:copyright|©|\(c\)|(?:section )?table of contents|contents$|index$|display hidden)"
)
_SIX_DIGITS = re.compile(r"\d\d ?\d\d ?\d\d")
_YEAR_FIRST = re.compile(r"\d{4}[ .-]")
_MOST_TITLE_LINES = 3


@dataclass(frozen=True, slots=True)
class Heading:
    number: str
    title: str = ""
    # "SECTION" or "Section", as typed; empty where the line begins with the number.
    keyword: str = ""


def read_heading(line: Line) -> Heading | None:
    """The line as a section's heading or an entry of the contents, going by its wording alone."""
    text = " ".join(line.cells) if line.cells else line.text
    found = None if line.marker or line.is_note else _HEADING.match(text)
    if not found or not (number := canonical_section(found["number"].replace("\t", " "))):
        return None
    title = _OLD_NUMBER.sub("", single_spaced(found["title"] or ""))
    if _RUNS_ON.match(title) or is_prose(title):
        return None
    return Heading(number + (found["suffix"] or ""), title, (found["keyword"] or "").strip())


def take_title(heading: Heading, lines: list[Line]) -> tuple[str, int]:
    """The title, from the heading and the lines under it, and the count of those lines that it used."""
    title, used = heading.title, 0
    for line in lines[:_MOST_TITLE_LINES]:
        if not could_be_title(line) or (
            title and not _title_goes_on(title, line, lines[used + 1 : used + 2])
        ):
            break
        title, used = single_spaced(f"{title} {line.text}"), used + 1
    return title, used


def _title_goes_on(title: str, line: Line, after: list[Line]) -> bool:
    if line.rank or is_capitals(title) != is_capitals(line.text):
        return False
    opens_body = bool(after) and (is_edition(after[0].text) or read_label(after[0]) is not None)
    may_have_wrapped = len(title) > 40 or line.start is not Start.PARAGRAPH
    return breaks_off(title) or title[-1] in ",-&" or (may_have_wrapped and opens_body)


def could_be_title(line: Line) -> bool:
    text = line.text
    if not text or line.is_note or line.cells or read_label(line):
        return False
    if _NOT_A_TITLE.match(text) or is_edition(text):
        return False
    return is_title(text) or (len(text) < 60 and text[0].isupper() and text[-1] not in ".:,;" and " " in text)


def is_edition(text: str) -> bool:
    """The date that UFGS prints under a title: "08/16, CHG 2: 11/18"."""
    return _EDITION.fullmatch(text) is not None


def heading_in_running(texts: list[str]) -> Heading | None:
    """The section that a header or footer names. A job number has neither a keyword nor a page after it."""
    best: tuple[int, Heading] | None = None
    for place, text in enumerate(texts):
        for found in _ANYWHERE.finditer(text):
            number, after = found["number"], text[found.end() :]
            marks_page = _PAGE_NUMBER.match(after.lstrip()) is not None
            leads_title = not found.start() and len(number) == 6 and is_title(after.strip(" -–—\t"))
            weight = 2 * bool(found["keyword"]) + 2 * marks_page + (" " in number or leads_title)
            canonical = canonical_section(number)
            if canonical and weight > (best[0] if best else 0) and "-" not in number:
                beside = [_PAGE_NUMBER.sub("", after), text[: found.start()], *texts[place + 1 : place + 2]]
                beside += filter(str.isupper, texts[max(place - 1, 0) : place])
                best = weight, Heading(canonical, _title_among(beside))
    return best[1] if best else None


def _title_among(texts: list[str]) -> str:
    pieces = (piece.strip(" -–—:|") for text in texts for piece in text.split("\t"))
    return next((piece for piece in pieces if is_title(piece) and not _PAGE_NUMBER.search(piece)), "")


def heading_in_name(stem: str) -> Heading:
    """The number, if there is one, and the title in a name such as "07_92_00 Joint Sealants"."""
    for found in _ANYWHERE.finditer(stem.replace("_", " ")):
        number = canonical_section(found["number"])
        # Further into a name, five digits are a job's number, and digits with dashes or dots are a date.
        is_likely = found["keyword"] or not found.start() or _SIX_DIGITS.match(found["number"])
        if number and is_likely and not _YEAR_FIRST.match(found["number"]):
            return Heading(number, single_spaced(stem[found.end() :].replace("_", " ")).strip(" -–—."))
    return Heading("", single_spaced(stem.replace("_", " ")))
