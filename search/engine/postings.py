"""Where a word or a run of words stands in a corpus, and what that is worth by BM25F."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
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
    # Inverse document frequency among paragraphs, and among specs.
    rarity: float
    rarity_in_specs: float
    # The mean impact: high for a subject, which headings name and texts repeat, and low for a passing word.
    focus: float

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def nbytes(self) -> int:
        return self.numbers.nbytes + self.impacts.nbytes + self.text_numbers.nbytes

    @property
    def weight(self) -> float:
        return self.rarity * self.focus

    def text_only(self) -> "Postings":
        impacts = self.impacts[np.searchsorted(self.numbers, self.text_numbers)]
        return replace(self, numbers=self.text_numbers, impacts=impacts)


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
    places = keys.astype(np.uint16)
    fields = places >> 14
    is_first = np.ones(len(keys), dtype=bool)
    np.not_equal(paragraphs[1:], paragraphs[:-1], out=is_first[1:])
    firsts = np.flatnonzero(is_first)
    numbers = paragraphs.take(firsts)

    worth = _occurrence_worth(corpus, paragraphs, fields, places)
    frequencies = np.bincount(np.cumsum(is_first) - 1, worth, minlength=len(numbers)).astype(np.float32)
    impacts = frequencies / (frequencies + weights.K1) * _WORTH_BY_FLAGS.take(corpus.flags.take(numbers))
    specs = np.count_nonzero(np.diff(numbers.searchsorted(corpus.starts)))
    return Postings(
        numbers=numbers,
        impacts=impacts,
        # Keys ascend, and the text is the first field.
        text_numbers=numbers[fields.take(firsts) == 0],
        rarity=_rarity(len(numbers), corpus.size),
        rarity_in_specs=_rarity(specs, len(corpus.specs)),
        focus=float(impacts.mean()) if len(numbers) else 0.0,
    )


def _occurrence_worth(
    corpus: Corpus, paragraphs: Numbers, fields: NDArray[np.uint16], places: NDArray[np.uint16]
) -> NDArray[np.float32]:
    """What each occurrence adds to its paragraph's frequency: its field's weight, for that field's length."""
    lengths = corpus.lengths.take(paragraphs * 2 + (fields & 1))
    mean_text, mean_heading = corpus.mean_lengths
    slopes = np.array([weights.LENGTH / mean_text, weights.LENGTH / mean_heading, 0, 0], dtype=np.float32)
    floors = np.array([1 - weights.LENGTH, 1 - weights.LENGTH, 1, 1], dtype=np.float32)
    worth = np.array(weights.FIELDS, dtype=np.float32).take(fields)
    worth /= floors.take(fields) + slopes.take(fields) * lengths
    # Beyond the text's field, a place is too large to pass this test.
    worth[places <= lengths // weights.OPENING_DIVISOR] *= weights.OPENING
    return worth


def _rarity(having: int, among: int) -> float:
    return log(1 + (among - having + 0.5) / (having + 0.5))


def _worth_of(flags: Flag) -> float:
    if flags & (Flag.NOTE | Flag.HIDDEN):
        return weights.NOTE
    if flags & Flag.REFERENCE:
        return weights.REFERENCE
    return weights.HEADING if flags & (Flag.HEADING | Flag.TITLE) else 1.0


_WORTH_BY_FLAGS = np.array([_worth_of(Flag(flags)) for flags in range(2 * max(Flag))], dtype=np.float32)
