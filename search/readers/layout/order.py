"""Puts labels back beside their text, where a PDF draws a page's labels apart from its paragraphs."""

from collections import defaultdict
from itertools import pairwise

from search.readers.lines import Line
from search.readers.outline.labels import typed_label

_LONGEST_PAIR = 16


def with_labels_in_place(lines: list[Line]) -> list[Line]:
    # One label alone on its line may be the end of a table's cell; two in a row are drawn apart.
    short = (pair for pair in pairwise(lines) if len(pair[0].text) + len(pair[1].text) <= _LONGEST_PAIR)
    apart = {line for pair in short if all(map(_is_bare_label, pair)) for line in pair}
    if not apart:
        return lines
    rows: dict[int, list[Line]] = defaultdict(list)
    for line in sorted(lines, key=lambda line: line.left):
        rows[round(line.y)].append(line)
    labels = {row[1]: row[0] for row in rows.values() if len(row) > 1 and row[0] in apart}
    moved = set(labels.values())
    return [placed for line in lines if line not in moved for placed in (labels.get(line), line) if placed]


def _is_bare_label(line: Line) -> bool:
    label = typed_label(line.text)
    return label is not None and not label.text
