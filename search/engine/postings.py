"""Where a word or a run of words stands in a corpus, and what that is worth by BM25F."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from math import log

import numpy as np
from numpy.typing import NDArray

from search.engine import weights
from search.engine.cache import recall_or_load
from search.engine.corpus import Corpus, Flag, Numbers
from search.engine.lexemes import Sequence
from specr.database import fetch_rows

# Ascending `paragraph number << 16 | field << 14 | word position`, so the next word's key is one more.
Keys = NDArray[np.int64]

_ROW = np.dtype([("spec_id", ">i4"), ("length", ">i4")])
_OCCURRENCE = np.dtype([("ordinal", ">i4"), ("place", ">i2")])
_READ = """
SELECT wanted, list.* FROM unnest(%b::text[]) AS wanted, LATERAL (
    SELECT string_agg(int8send(spec_id::bigint << 32 | length(occurrences)), ''), string_agg(occurrences, '')
    FROM unnest(%s::integer[], %s::integer[]) AS run (first, last), LATERAL (
        SELECT spec_id, occurrences FROM search_postings
        WHERE lexeme = wanted AND spec_id BETWEEN first AND last OFFSET 0
    ) AS found
) AS list
"""


@dataclass(frozen=True, slots=True)
class Postings:
    numbers: Numbers
    # Saturated frequency, from 0 to 1, times what this kind of paragraph is worth.
    impacts: NDArray[np.float32]
    # Those that have it in their own text, and not only above it.
    text_numbers: Numbers
    rarity: float

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def nbytes(self) -> int:
        return self.numbers.nbytes + self.impacts.nbytes + self.text_numbers.nbytes

    def text_only(self) -> "Postings":
        impacts = self.impacts[np.searchsorted(self.numbers, self.text_numbers)]
        return Postings(self.text_numbers, impacts, self.text_numbers, self.rarity)


def read_postings(corpus: Corpus, sequences: Iterable[Sequence]) -> dict[Sequence, Postings]:
    return recall_or_load((corpus.key, "postings"), sequences, partial(_build, corpus))


def is_among(numbers: NDArray[np.integer], ascending: NDArray[np.integer]) -> NDArray[np.bool_]:
    if not len(ascending):
        return np.zeros(len(numbers), dtype=bool)
    return ascending.take(np.searchsorted(ascending, numbers), mode="clip") == numbers


def _build(corpus: Corpus, sequences: list[Sequence]) -> dict[Sequence, Postings]:
    lexemes = list({lexeme for sequence in sequences for lexeme in sequence})
    rows = fetch_rows(_READ, [lexemes, *corpus.spec_id_ranges])
    keys = {lexeme: _decode(corpus, heads, packed) for lexeme, heads, packed in rows}
    return {
        sequence: _weigh(corpus, _adjacent([keys[lexeme] for lexeme in sequence])) for sequence in sequences
    }


def _decode(corpus: Corpus, heads: bytes | None, packed: bytes) -> Keys:
    if not heads:
        return np.empty(0, dtype=np.int64)
    rows, occurrences = np.frombuffer(heads, _ROW), np.frombuffer(packed, _OCCURRENCE)
    spec_ids, counts = rows["spec_id"].astype(np.int32), rows["length"] // _OCCURRENCE.itemsize
    places = np.searchsorted(corpus.sorted_spec_ids, spec_ids)
    keys = np.repeat(corpus.starts_by_spec_id[places].astype(np.int64), counts)
    keys += occurrences["ordinal"]
    keys <<= 16
    keys += occurrences["place"]
    keys += 1 << 15
    # A range of ids may take in specs that were not selected.
    selected = corpus.sorted_spec_ids[places] == spec_ids
    if not selected.all():
        keys = keys[np.repeat(selected, counts)]
    keys.sort()
    return keys


def _adjacent(words: list[Keys]) -> Keys:
    """Where the words stand one after another, found by stepping outward from the rarest."""
    rarest = min(range(len(words)), key=lambda at: len(words[at]))
    starts = words[rarest] - rarest
    for step in sorted(range(len(words)), key=lambda at: abs(at - rarest))[1:]:
        starts = starts[is_among(starts + step, words[step])]
    return starts


def _weigh(corpus: Corpus, keys: Keys) -> Postings:
    paragraphs = (keys >> 16).astype(np.int32)
    fields = (keys >> 14 & 3).astype(np.uint8)
    is_first = np.ones(len(keys), dtype=bool)
    np.not_equal(paragraphs[1:], paragraphs[:-1], out=is_first[1:])
    numbers = paragraphs[is_first]
    counts = np.bincount((np.cumsum(is_first) - 1) * 4 + fields, minlength=4 * len(numbers))
    text, heading, upper, title = counts.astype(np.float32).reshape(-1, 4).T
    in_text = text > 0
    text = text / _length_factor(corpus.text_lengths, numbers, corpus.mean_text_length, weights.TEXT_LENGTH)
    heading = heading / _length_factor(
        corpus.heading_lengths, numbers, corpus.mean_heading_length, weights.HEADING_LENGTH
    )
    a, b, c, d = weights.FIELDS
    frequency = a * text + b * heading + c * upper + d * title
    impacts = frequency / (frequency + weights.K1) * _worth_by_flags().take(corpus.flags.take(numbers))
    rarity = log(1 + (corpus.size - len(numbers) + 0.5) / (len(numbers) + 0.5))
    return Postings(numbers, impacts, numbers[in_text], rarity)


def _length_factor(
    lengths: NDArray[np.int16], numbers: Numbers, mean: float, strength: float
) -> NDArray[np.float32]:
    return lengths.take(numbers).astype(np.float32) * (strength / mean) + (1 - strength)


def _worth_by_flags() -> NDArray[np.float32]:
    flags = np.arange(32)
    worth = np.ones(32, dtype=np.float32)
    worth[flags & Flag.HEADING > 0] = weights.HEADING
    worth[flags & Flag.TITLE > 0] = weights.TITLE
    worth[flags & Flag.REFERENCE > 0] = weights.REFERENCE
    worth[flags & (Flag.NOTE | Flag.HIDDEN) > 0] = weights.NOTE
    return worth
