"""Text -> lexemes, asked of the database, so that queries are read by the very code that reads the text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from search.engine.index.cache import cached, get_or_load
from search.models.paragraph import SEARCH_CONFIG
from specr.database import fetch_rows

# Lexemes that stand next to each other, in order; most often just one.
Lexemes = tuple[str, ...]

# The migration that defines specr_split describes what it returns.
END_OF_WORDS = "\x06"
_NOTATION = re.compile(r"(\S+) <is (\d+) (\d+)>")
# The subquery hides how many there are. PostgreSQL would otherwise plan the statement anew for each call.
_EACH = "unnest((SELECT %s::text[]))"
_ANALYSE = f"""
SELECT text, split_part(split, '{END_OF_WORDS}', 2), ARRAY(
    SELECT lexeme
    FROM unnest(to_tsvector('{SEARCH_CONFIG}', split_part(split, '{END_OF_WORDS}', 1))),
         unnest(positions) AS place
    ORDER BY place
) FROM {_EACH} AS text, public.specr_split(text) AS split
"""
_STEM = f"""
SELECT word, tsvector_to_array(to_tsvector('{SEARCH_CONFIG}', word)) FROM {_EACH} AS word
"""
_UNITS = f"""
SELECT array_agg(key), tsvector_to_array(
    to_tsvector('{SEARCH_CONFIG}', string_agg(value ->> 0, ' ') || ' minus degrees')
) FROM jsonb_each(public.specr_units())
"""


_LABELS = "SELECT key FROM jsonb_each_text(public.specr_names()) WHERE lower(value) <> 'issuer'"


class Notation(NamedTuple):
    """A quantity, a designation or a pair such as Class A: its one lexeme, and where it stands."""

    start: int
    stop: int
    lexeme: str


class Analysis(NamedTuple):
    words: Lexemes
    notations: tuple[Notation, ...]


@cached(lambda: None)
def _kept() -> dict[str, Analysis]:
    return {}


def analyse(texts: list[str]) -> dict[str, Analysis]:
    return {
        text: Analysis(tuple(words), _notations(tail)) for text, tail, words in fetch_rows(_ANALYSE, [texts])
    }


def _notations(tail: str) -> tuple[Notation, ...]:
    return tuple(Notation(int(start), int(stop), lexeme) for lexeme, start, stop in _NOTATION.findall(tail))


def analyses_of(texts: Iterable[str]) -> dict[str, Analysis]:
    kept = _kept()
    found = {text: kept.get(text.lower()) if text.isascii() else None for text in texts}
    others = [text for text, analysis in found.items() if analysis is None]
    return found | get_or_load("analyses", others, analyse)  # type: ignore[return-value]


def keep_analyses(words: list[str]) -> None:
    """Of words in lower case, in one entry of the cache. A query of those then needs no statement."""
    _kept().update(analyse(words))


def lexemes_of(texts: Iterable[str]) -> dict[str, Lexemes]:
    return {text: analysis.words for text, analysis in analyses_of(texts).items()}


def stems_of(words: Iterable[str]) -> dict[str, Lexemes]:
    """Of single words as written: `two` is not read as 2."""
    return get_or_load("stems", words, lambda missing: {w: tuple(s) for w, s in fetch_rows(_STEM, [missing])})


class Units(NamedTuple):
    # Without capitals, spaces, hyphens or periods.
    spellings: frozenset[str]
    # The words that the tokenizer reads in place of a unit or sign.
    lexemes: frozenset[str]


@cached(lambda: None)
def read_labels() -> frozenset[str]:
    """The words that make a notation with a letter after them, as in Class A."""
    return frozenset(label for (label,) in fetch_rows(_LABELS))


@cached(lambda: None)
def read_units() -> Units:
    return Units(*map(frozenset, fetch_rows(_UNITS)[0]))
