"""What a text says, apart from its case, spacing and punctuation."""

import re
from unicodedata import normalize

from rapidfuzz.distance import Indel

Span = tuple[int, int]

# A sign stands before its number and after no word: the hyphens of `1-1/2` and `R-19` are punctuation.
NUMBER = (
    r"(?:(?<![^\s(\[=<>:])[-+−–](?=\.?\d))?"
    r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))(?:\.\d+)*(?:[/⁄:]\d+)?"
)
# Words and spaces are the commonest, so they are settled first.
_TOKEN = re.compile(
    rf"""[^\W\d_¼-¾⅐-⅞]+|(?! )(?:{NUMBER}|[¼-¾⅐-⅞]|(?<=[\d¼-¾⅐-⅞])["”″'’′]|[\[\]%°$€£¥#<>≤≥±=+])"""
)
_BETWEEN_NUMBERS = re.compile(r" (?<=\d )(?=[\d.])")
_SAME = str.maketrans({"−": "-", "–": "-", "⁄": "/", ",": None, "”": '"', "″": '"', "’": "'", "′": "'"})


def tokens(text: str) -> list[str]:
    """Words, numbers with their points and signs, option brackets, and symbols that carry meaning."""
    found = _TOKEN.findall(text.casefold().replace("&", " and "))
    plain = " ".join(found).translate(_SAME)
    return (plain if plain.isascii() else normalize("NFKC", plain).translate(_SAME)).split()


def wording(text: str) -> str:
    """Equal for texts that say the same. Only a gap between numbers counts: `1 1/2` is not `11/2`."""
    return _BETWEEN_NUMBERS.sub("\\0", " ".join(tokens(text))).replace(" ", "").replace("\0", " ")


def changed_spans(before: str, after: str) -> tuple[list[Span], list[Span]]:
    """The runs of words in each text that the other lacks."""
    words = [list(re.finditer(r"\S+", text)) for text in (before, after)]
    old, new = ([wording(word[0]) for word in side] for side in words)
    spans: tuple[list[Span], list[Span]] = [], []
    for dropped, brought in differing_runs(old, new):
        runs = words[0][dropped], words[1][brought]
        if len({wording(" ".join(word[0] for word in run)) for run in runs}) > 1:
            for side, run in zip(spans, runs, strict=True):
                side += [(run[0].start(), run[-1].end())] if run else []
    return spans


def differing_runs(old: list[str], new: list[str]) -> list[tuple[slice, slice]]:
    """Each stretch of `old` with the one of `new` that took its place. One of the two may be empty."""
    runs, old_at, new_at = [], 0, 0
    for old_start, new_start, size in Indel.editops(old, new).as_matching_blocks():
        if (old_start, new_start) != (old_at, new_at):
            runs.append((slice(old_at, old_start), slice(new_at, new_start)))
        old_at, new_at = old_start + size, new_start + size
    return runs
