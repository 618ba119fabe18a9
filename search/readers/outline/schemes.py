"""Outlines that do without PARTs or article numbers, as owners' and universities' standards often do."""

from dataclasses import replace
from itertools import pairwise

from search.readers.lines import Line, Start, is_prose, is_title
from search.readers.outline.labels import Label

_ARTICLE_RANK = 9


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
