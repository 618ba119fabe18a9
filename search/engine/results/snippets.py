"""Headlines -> plain text, with the spans where the query's words stand."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import accumulate
from unicodedata import normalize

from django.contrib.postgres.search import SearchHeadline
from django.db.models import Expression
from rapidfuzz.distance import Prefix

from search.domain.wording import Span
from search.engine.index.lexemes import END_OF_WORDS, Lexemes
from search.engine.query.expansion import ExpandedQuery
from search.engine.results.excerpt import SNIPPET_CHARACTERS, best_stretch
from search.engine.statements import LexemeQuery
from search.models.paragraph import SEARCH_CONFIG

# Plain text with a control character at each end of a mark.
Marked = str

# The migration that defines specr_split describes the control characters.
_START, _STOP = "\x04", "\x05"
_READ_AS = re.compile("\x02[^\x03\x04]*(\x04?)[^\x03]*\x03(\x01*)")
_MARKED_NOTATION = re.compile("\x04([^\x05]*)\x05[^<]*<\\w+ (\\d+) (\\d+)>")
_QUANTITY = re.compile(r"(/[a-z]+) +\x04?/[^<]*<is (\d+) (\d+)>")
_TOKEN = re.compile(r"[^\W_¼-¾⅓-⅞¹²³]")


class Snippet:
    """Plain text with marked spans. Most are only rendered, so the spans are counted when asked for."""

    __slots__ = ("_marked",)

    def __init__(self, marked: Marked) -> None:
        self._marked = marked

    @property
    def text(self) -> str:
        return self.render(str, "", "")

    @property
    def marks(self) -> list[Span]:
        return _marks_of(self._marked)[0]

    def render(self, escape: Callable[[str], str], before: str, after: str) -> str:
        return escape(self._marked).replace(_START, before).replace(_STOP, after)


def headline(text: Expression, query: LexemeQuery) -> SearchHeadline:
    """All of the text, marked. PostgreSQL's own choice of a fragment is slow, and blind to phrases."""
    return SearchHeadline(
        text, query, config=SEARCH_CONFIG, start_sel=_START, stop_sel=_STOP, highlight_all=True
    )


def marked_words(headline: str) -> set[str]:
    return set(headline.replace(_STOP, _START).split(_START)[1::2])


class Highlighter:
    """PostgreSQL marks every `a` for "Class A". This keeps the marks that make up a whole variant."""

    def __init__(self, expanded: ExpandedQuery) -> None:
        self._by_start: dict[str, set[Lexemes]] = defaultdict(set)
        lexemes: set[str] = set()
        for variant in (variant.lexemes for term in expanded.terms for variant in term.variants):
            self._by_start[variant[0]].add(variant)
            lexemes.update(variant)
        self.lexemes = sorted(lexemes)
        self._only_in_runs = {each for each in lexemes if (each,) not in self._by_start[each]}
        self._of_token: dict[str, str] = {}

    def in_words(self, text: str, words: list[Span], notations: str | None) -> list[Span]:
        """The marks of a text, from those on its plain words and any headline of its notations."""
        if self._only_in_runs and words:
            words = _marks_of(self._without_strays(_mark_spans(unmarked(text), words)))[0]
        return _merged(words + self._in_notations(notations)) if notations else words

    def in_headline(self, text: str, headline: str) -> list[Span]:
        """The marks of a text, from the headline of all its split text."""
        words, _, notations = headline.partition(END_OF_WORDS)
        if self._only_in_runs:
            words = self._without_strays(words)
        if "\x02" in words:
            words = _READ_AS.sub(lambda found: _START + found[2] + _STOP if found[1] else found[2], words)
        spans, length = _marks_of(words)
        # A headline leaves out a word that is too long to index, and what follows it is then out of place.
        return _merged((spans if length == len(text) else []) + self._in_notations(notations))

    def _in_notations(self, headline: str) -> list[Span]:
        found = _MARKED_NOTATION.findall(headline)
        return [(int(start), int(stop)) for lexeme, start, stop in found if lexeme not in self._only_in_runs]

    def _without_strays(self, marked: str) -> str:
        # Gaps and marked tokens by turns.
        parts = marked.replace(_STOP, _START).split(_START)
        lexemes = tuple(map(self._lexeme, parts[1::2]))
        if self._only_in_runs.isdisjoint(lexemes):
            return marked
        kept: set[int] = set()
        for start, lexeme in enumerate(lexemes):
            for variant in self._by_start[lexeme]:
                stop = start + len(variant)
                if lexemes[start:stop] == variant and not _TOKEN.search(
                    "".join(parts[2 * start + 2 : 2 * stop : 2])
                ):
                    kept.update(range(start, stop))
        for place in kept:
            parts[2 * place + 1] = _START + parts[2 * place + 1] + _STOP
        return "".join(parts)

    def _lexeme(self, token: str) -> str:
        """A marked token has one of the query's lexemes, and a stem differs from its word only at the end."""
        if token not in self._of_token:
            plain = token.casefold()
            if not plain.isascii():
                plain = re.sub("[\u0300-\u036f]", "", normalize("NFKD", plain))
            self._of_token[token] = max(
                self.lexemes, key=lambda each: (Prefix.similarity(plain, each), -len(each))
            )
        return self._of_token[token]


def unmarked(text: str) -> Marked:
    return text.replace(_START, " ").replace(_STOP, " ")


def _marks_of(marked: Marked) -> tuple[list[Span], int]:
    """With the length of the plain text."""
    edges = list(accumulate(map(len, marked.replace(_STOP, _START).split(_START))))
    return list(zip(edges[::2], edges[1::2], strict=False)), edges[-1]


def _merged(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch as one."""
    merged: list[Span] = []
    for start, stop in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(stop, merged[-1][1])
        elif start < stop:
            merged.append((start, stop))
    return merged


def _mark_spans(text: str, spans: Iterable[Span]) -> Marked:
    pieces, at = [], 0
    for start, stop in spans:
        pieces.append(f"{text[at:start]}{_START}{text[start:stop]}{_STOP}")
        at = stop
    return "".join(pieces) + text[at:]


def substring_marks(text: str, sought: str) -> list[Span]:
    return _merged(map(re.Match.span, re.finditer(re.escape(sought), text, re.IGNORECASE)))


def quantities(headline: str, kinds: Collection[str]) -> list[Span]:
    """Where quantities of these kinds stand in the paragraph's own text."""
    found = _QUANTITY.findall(headline.rpartition(END_OF_WORDS)[2]) if kinds else []
    return [(int(start), int(stop)) for kind, start, stop in found if kind in kinds]


def shorten(text: str, marks: Sequence[Span], answers: Sequence[Span] = ()) -> Marked:
    """The whole text if it is short, or else the stretch that answers best."""
    if len(text) <= SNIPPET_CHARACTERS:
        return _mark_spans(unmarked(text), marks)
    start, stop = best_stretch(text, marks, answers)
    shown = [(max(a - start, 0), b - start) for a, b in marks if a < stop and b > start]
    return "… " * (start > 0) + _mark_spans(unmarked(text[start:stop]), shown) + " …" * (stop < len(text))
