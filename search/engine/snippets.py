"""Headlines -> HTML in which `<mark>` is the only markup."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from html import escape
from itertools import accumulate, pairwise
from unicodedata import normalize

from django.contrib.postgres.search import SearchHeadline
from django.db.models import F
from rapidfuzz.distance import Prefix

from search.engine.lexemes import Sequence
from search.engine.statements import LexemeQuery
from search.models.paragraph import SEARCH_CONFIG, split

SNIPPET_CHARACTERS = 300
_LEAD_IN_CHARACTERS = 60

# Text between marks and marked text by turns, starting and ending with the first.
Parts = list[str]

# search/migrations/sql/tokens.sql describes the control characters.
_START, _STOP = "\x04", "\x05"
_READ_ALOUD = re.compile("\x02(\x04?)[^\x03\x05]*(\x05?)\x03\x01?(.)", re.DOTALL)


def headline(query: LexemeQuery) -> SearchHeadline:
    """The whole text, marked. PostgreSQL's own choice of a fragment is slow, and blind to phrases."""
    return SearchHeadline(
        split(F("text")), query, config=SEARCH_CONFIG, start_sel=_START, stop_sel=_STOP, highlight_all=True
    )


class Marker:
    """PostgreSQL marks every `a` for "Class A". This keeps the marks that make up a whole form."""

    def __init__(self, forms: Iterable[Sequence]) -> None:
        self._forms = set(forms)
        self.lexemes = sorted({lexeme for form in self._forms for lexeme in form})
        self._has_strays = any((lexeme,) not in self._forms for lexeme in self.lexemes)
        self._lexeme_by_token: dict[str, str] = {}

    def parts(self, marked: str) -> Parts:
        if self._has_strays:
            marked = self._without_strays(marked.replace(_STOP, _START).split(_START))
        if "\x02" in marked:
            marked = _READ_ALOUD.sub(r"\1\3\2", marked)
        return marked.replace("\x01", "").replace("\u0362", ",").replace(_STOP, _START).split(_START)

    def _without_strays(self, parts: Parts) -> str:
        lexemes = tuple(self._lexeme(token) for token in parts[1::2])
        kept: set[int] = set()
        for form in self._forms:
            for start in range(len(lexemes)):
                stop = start + len(form)
                if lexemes[start:stop] == form and not any(
                    map(_has_word, parts[2 * start + 2 : 2 * stop : 2])
                ):
                    kept.update(range(start, stop))
        for place in kept:
            parts[2 * place + 1] = _START + parts[2 * place + 1] + _STOP
        return "".join(parts)

    def _lexeme(self, token: str) -> str:
        """A marked token has one of the query's lexemes, and a stem differs from its word only at the end."""
        if token not in self._lexeme_by_token:
            plain = re.sub("[\u0300-\u036f]", "", normalize("NFKD", token.casefold()))
            self._lexeme_by_token[token] = max(
                self.lexemes, key=lambda lexeme: (Prefix.similarity(plain, lexeme), -len(lexeme))
            )
        return self._lexeme_by_token[token]


def _has_word(gap: str) -> bool:
    return any(character.isalpha() or character.isdecimal() for character in gap)


def literal_parts(text: str, sought: str) -> Parts:
    return re.split(f"({re.escape(sought)})", text, flags=re.IGNORECASE)


def whole_html(parts: Parts) -> str:
    html = [escape(parts[0], quote=False)]
    for place in range(1, len(parts), 2):
        marked, after = parts[place : place + 2]
        opens = place == 1 or parts[place - 1]
        closes = after or place == len(parts) - 2
        html += [
            "<mark>" * bool(opens),
            escape(marked, False),
            "</mark>" * bool(closes),
            escape(after, False),
        ]
    return "".join(html)


def snippet_html(parts: Parts) -> str:
    """The whole text if it is short, or else the stretch with the most different marked words."""
    text = "".join(parts)
    if len(text) <= SNIPPET_CHARACTERS:
        return whole_html(parts)
    edges = [0, *accumulate(map(len, parts))]
    start, stop = _window(text, list(zip(edges[1:-1:2], edges[2::2], strict=True)))
    cut = [text[max(start, left) : max(0, min(stop, right))] for left, right in pairwise(edges)]
    first, last = bisect_right(edges, start) - 1, bisect_left(edges, stop) - 1
    kept = [""] * (first % 2) + cut[first : last + 1] + [""] * (last % 2)
    return "… " * (start > 0) + whole_html(kept) + " …" * (stop < len(text))


def _window(text: str, marks: list[tuple[int, int]]) -> tuple[int, int]:
    starts = [start for start, _ in marks]
    words = [text[start:stop].lower() for start, stop in marks]

    def variety(first: int) -> int:
        reach = starts[first] + SNIPPET_CHARACTERS - _LEAD_IN_CHARACTERS
        return len(set(words[first : bisect_left(starts, reach)]))

    anchor = starts[max(range(len(marks)), key=variety)] if marks else 0
    start = max(0, min(anchor - _LEAD_IN_CHARACTERS, len(text) - SNIPPET_CHARACTERS))
    stop = start + SNIPPET_CHARACTERS
    # Start with a sentence if one begins in the lead-in, and cut at spaces where there are any.
    if start:
        sentence = text.rfind(". ", start, anchor)
        start = sentence + 2 if sentence >= 0 else max(start, text.find(" ", start, anchor) + 1)
    if stop < len(text) and (space := text.rfind(" ", max(anchor + 1, stop - 30), stop)) > 0:
        stop = space
    return start, min(stop, len(text))
