"""Which of the notations that the tokenizer finds in a query are sought, and what else each accepts."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from search.domain.issuers import KNOWN_ISSUERS, NUMBER_THEIR_PARTS, SHARE_ANSI_NUMBERS
from search.engine.index.lexemes import Analysis, Lexemes, Notation, analyses_of, read_labels

_EDITION = re.compile(r"(?P<standard>/(?P<issuer>[a-z]+)?.*\d[a-z]{0,2})-(?P<year>(?:19|20)?\d\d)[a-z]?")
_DESIGNATION = re.compile(r"/(?P<issuer>[a-z]+)/(?P<core>[a-z]+\d.*)")
# NEMA 5-15 is a plug.
_NO_SHORT_YEARS = NUMBER_THEIR_PARTS | {"MIL", "NEMA", "SD"}
# Most queries have no number, no "not" and no label with a letter, and are spared a statement.
_BEFORE_LETTER = re.compile(r'\b([a-z]+)[ :"-]+(?=(?:[a-z]|[ivx]+[ab]?)\b)')
_MAY_HAVE_NOTATION = re.compile(
    r"[^ -/:-~]|\b(?:not|zero|one|two|three|ten|eleven|twelve|half|quarter"
    r"|(?:twen|thir|fou?r|fi[vf]|six|seven|eigh|nin)(?:e|t|e?teen|e?ty)?)\b(?<!\bfor)|_",
    re.IGNORECASE,
)


class Sought(NamedTuple):
    start: int
    stop: int
    # Any of these is the thing itself.
    lexemes: tuple[str, ...]
    # The same without its issuer or edition.
    looser: tuple[str, ...]


def notations_in(text: str) -> tuple[Notation, ...]:
    lettered = _BEFORE_LETTER.findall(text.lower())
    if _MAY_HAVE_NOTATION.search(text) or (lettered and not read_labels().isdisjoint(lettered)):
        return analyses_of([text])[text].notations
    return ()


def choose(notations: Iterable[Notation]) -> list[Sought]:
    """In order, those that are not part of a longer one, as C150 is of ASTM C150."""
    chosen: list[Sought] = []
    ordered = sorted(notations, key=lambda notation: (notation.start, -notation.stop))
    for (start, stop), alike in groupby(ordered, key=lambda notation: notation[:2]):
        if not chosen or stop > chosen[-1].stop:
            lexemes = tuple(notation.lexeme for notation in alike)
            looser = dict.fromkeys(other for lexeme in lexemes for other in _looser(lexeme))
            chosen.append(Sought(start, stop, lexemes, tuple(looser)))
    return chosen


def as_sought(text: str, analysis: Analysis) -> Lexemes:
    """The words of a phrase or glossary term, or one lexeme if all of it is one notation."""
    whole = (each for each in analysis.notations if not text[: each.start] + text[each.stop :].strip("."))
    return next(((each.lexeme,) for each in whole), analysis.words)


def _looser(lexeme: str) -> Iterator[str]:
    yield from _without_issuer(lexeme)
    found = _EDITION.fullmatch(lexeme)
    if found and (len(found["year"]) == 4 or (found["issuer"] or "").upper() not in _NO_SHORT_YEARS):
        yield found["standard"]
        yield from _without_issuer(found["standard"])


def _without_issuer(lexeme: str) -> Iterator[str]:
    """ASTM C150 may be the C150 of a text that names no issuer, but is not AWWA's."""
    if (found := _DESIGNATION.fullmatch(lexeme)) and (issuer := found["issuer"].upper()) in KNOWN_ISSUERS:
        yield f"/{found['core']}" if issuer in SHARE_ANSI_NUMBERS else f"/any/{found['core']}"
