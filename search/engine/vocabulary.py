"""The words of the searched specs as written: the only source of corrections and compounds."""

from bisect import bisect_left
from collections import defaultdict
from itertools import groupby, pairwise
from typing import NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from search.engine.cache import remembered
from search.engine.corpus import Corpus, SpecInfo
from search.engine.statements import array_literal
from specr.database import fetch_rows

_SHORTEST_TYPO = 4
_SHORTEST_WITH_TWO_SLIPS = 8
_LONGEST_WORD = 40
_MOST_GUESSES = 5
# Words are gathered for blocks of specs, so that a new import makes a process read one block again.
_BLOCK = 128
_WORDS = "SELECT words FROM search_specindex WHERE spec_id = ANY (%s::integer[]) AND words IS NOT NULL"
_WORD_OR_COMPOUND = regex.compile(r"\p{L}+(?:[-‐‑]\p{L}+)*")
_HYPHEN = regex.compile(r"[-‐‑]")


class Vocabulary:
    def __init__(self, written: set[str]) -> None:
        words: set[str] = set()
        self._after_hyphen: dict[str, set[str]] = defaultdict(set)
        for compound in written:
            parts = _HYPHEN.split(compound) if not compound.isalpha() else [compound]
            words.update(parts)
            for first, second in pairwise(parts):
                self._after_hyphen[first].add(second)
        self._words = words
        # People seldom slip on the first letter, and a word that differs there is mostly another word.
        self._by_initial = {initial: list(group) for initial, group in groupby(sorted(words), lambda w: w[0])}
        self.nbytes = 150 * len(written)

    def hyphenations(self, word: str) -> list[str]:
        """`mockups` gives `mock-ups` if the specs write `mock-up`."""
        return [
            f"{first}-{rest}"
            for first, rest in _halves(word.lower())
            if any(
                Prefix.similarity(rest, second) >= max(2, min(len(rest), len(second), 4))
                for second in self._after_hyphen.get(first, ())
            )
        ]

    def run_together(self, word: str) -> list[str]:
        """`doorstop` gives `door stop` if the specs have both words."""
        return [
            f"{first} {rest}"
            for first, rest in _halves(word.lower())
            if min(len(first), len(rest)) > 2 and first in self._words and rest in self._words
        ]

    def nearest(self, word: str) -> list[str]:
        """The words that are the fewest slips away: a letter added, dropped, changed or swapped."""
        word = word.lower()
        if not _SHORTEST_TYPO <= len(word) <= _LONGEST_WORD:
            return []
        slips = 2 if len(word) >= _SHORTEST_WITH_TWO_SLIPS else 1
        choices = self._by_initial.get(word[0], [])
        found = process.extract(word, choices, scorer=OSA.distance, score_cutoff=slips, limit=_MOST_GUESSES)
        nearest = [guess for guess, distance, _ in found if distance == found[0][1]]
        return [guess for guess in nearest if len(guess) >= _SHORTEST_TYPO]

    def completions(self, word: str) -> list[str]:
        """`galv` gives `galvanized`."""
        word = word.lower()
        choices = self._by_initial.get(word[0], []) if len(word) >= _SHORTEST_TYPO else []
        first = bisect_left(choices, word)
        return [guess for guess in choices[first : first + _MOST_GUESSES] if guess.startswith(word)]


def _halves(word: str) -> list[tuple[str, str]]:
    return [(word[:at], word[at:]) for at in range(2, len(word) - 1)] if len(word) <= _LONGEST_WORD else []


@remembered(lambda corpus: corpus.key)
def vocabulary_of(corpus: Corpus) -> Vocabulary:
    written: set[str] = set()
    for _, specs in groupby(sorted(corpus.specs, key=lambda spec: spec.id), lambda spec: spec.id // _BLOCK):
        written.update(_read_block(list(specs)).words.split())
    return Vocabulary(written)


class _Block(NamedTuple):
    words: str

    @property
    def nbytes(self) -> int:
        return self.words.__sizeof__()


@remembered(lambda specs: tuple(spec.version for spec in specs))
def _read_block(specs: list[SpecInfo]) -> _Block:
    chunks: set[str] = set()
    for (words,) in fetch_rows(_WORDS, [array_literal([spec.id for spec in specs])]):
        chunks.update(words.split())
    return _Block(" ".join(set(_WORD_OR_COMPOUND.findall(" ".join(chunks).lower()))))
