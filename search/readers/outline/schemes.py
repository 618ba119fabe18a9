"""Outlines that do without PARTs or article numbers, as owners' and universities' standards often do."""

import re
from dataclasses import replace
from itertools import pairwise

from search.readers.lines import Line, Start, is_prose, is_title
from search.readers.outline.labels import CONTRACT_ARTICLE, ROMAN_NUMERALS, Label

_ARTICLE_RANK = 9
_CONTRACT_ARTICLE = re.compile(r"(?i:article) (?P<number>[1-9]\d?|[IVX]{1,6})(?:[\s.:–—-]+(?![\d.])|$)")


def label_contract_articles(lines: list[Line], labels: list[Label | None]) -> None:
    """Division 00 has "ARTICLE 3 - CONTRACTOR" where other sections have PARTs."""
    if any(label and len(label.numbers) == 1 for label in labels):
        return
    has_article = False
    for index, (line, label) in enumerate(zip(lines, labels, strict=True)):
        if label and label.numbers and not has_article:
            # The outline began without one, so any that follow are quoted.
            return
        if label or line.is_note or line.cells or line.start is Start.WRAP:
            continue
        found = _CONTRACT_ARTICLE.match(line.text)
        if found and (is_title(title := line.text[found.end() :]) or not title):
            typed = found["number"]
            if number := int(typed) if typed.isdigit() else ROMAN_NUMERALS.get(typed.lower()):
                labels[index] = Label(f"{CONTRACT_ARTICLE} {typed}", title, numbers=(number,))
                has_article = True


def promote_top_headings(labels: list[Label | None]) -> None:
    """ "2. MATERIALS" or "2.0 MATERIALS" stands where a PART would, when 2.1 is the next label."""
    labelled = [(index, label) for index, label in enumerate(labels) if label]
    parts = {label.numbers for _, label in labelled}
    for (index, label), (_, following) in pairwise(labelled):
        if following.numbers[1:] != (1,) or not is_title(label.text) or label.text.endswith("."):
            continue
        number = following.numbers[0]
        if (number,) not in parts and label.marker in (
            f"{number}",
            f"{number}.",
            f"{number}.0",
            f"{number}.00",
        ):
            labels[index] = replace(label, numbers=(number,), readings=())


def rank_unnumbered_articles(lines: list[Line], labels: list[Label | None]) -> None:
    """Where no article has a number, titles in capitals that lead lists or sentences are the articles."""
    if any(label and len(label.numbers) > 1 and is_title(label.text) for label in labels):
        return
    titles = [
        index
        for index, line in enumerate(lines[:-1])
        if line.text.isupper() and len(line.text) < 80 and line.start is Start.PARAGRAPH
        if not (labels[index] or line.rank or line.is_note or line.cells or "\t" in line.text)
        if is_title(line.text) and not line.text.endswith(".")
    ]
    leading = [index for index in titles if _opens_text(lines[index + 1], labels[index + 1])]
    if len(leading) < max(
        2, sum(bool(label and label.text.isupper() and label.readings) for label in labels)
    ):
        return
    for index in leading:
        lines[index].rank = _ARTICLE_RANK
    for index in titles:
        if lines[index].text in ("GENERAL", "PRODUCTS", "EXECUTION") and lines[index + 1].rank:
            lines[index].rank = 1


def _opens_text(line: Line, label: Label | None) -> bool:
    return any(ordinal <= 1 for _, ordinal in label.readings) if label else is_prose(line.text)
