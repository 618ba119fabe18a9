"""Mends the words that a typesetter divided at the end of a line."""

import re
from itertools import pairwise

from search.readers.lines import Line, Start

_HEAD = re.compile(r"(?<= )[A-Za-z][a-z]{1,30}(?=-$)")
_TAIL = re.compile(r"[a-z]{2,30}")
_PUNCTUATION = '.,;:()[]"“”'


def mend_divided_words(lines: list[Line]) -> None:
    """The file's own spelling decides: "manu-facturer" is mended where it has "manufacturer" too."""
    breaks = [
        (above, line, head[0], tail[0])
        for above, line in pairwise(lines)
        if above.text[-1] == "-" and line.start is not Start.CELL
        if (head := _HEAD.search(above.text[-40:])) and (tail := _TAIL.match(line.text))
    ]
    if not breaks:
        return
    printed: set[str] = set()
    for line in lines:
        printed.update(line.text.split())
    words = {word.strip(_PUNCTUATION).lower().removesuffix("s").rstrip("'’") for word in printed}
    for above, line, start, end in breaks:
        whole, compound = (f"{start}{joint}{end}".lower().removesuffix("s") for joint in ("", "-"))
        if whole in words and compound not in words:
            above.text = above.text[: -len(start) - 1].rstrip()
            line.text, line.start = start + line.text, Start.WRAP
