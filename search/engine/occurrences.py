"""Where a word or a run of words stands in a corpus, read from the table that the triggers keep."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from search.engine.corpus import Corpus
from search.engine.lexemes import Sequence
from specr.database import fetch_rows

# Ascending `paragraph number << 16 | field << 14 | word position`, so the next word's key is one more.
Keys = NDArray[np.int64]
FIELD_SIZE = 1 << 14

_ROW = np.dtype([("spec_id", ">i4"), ("length", ">i4")])
_OCCURRENCE = np.dtype([("ordinal", ">i4"), ("place", ">i2")])
# OFFSET 0 keeps the planner to one index range for each run of ids.
_READ = """
SELECT wanted, list.* FROM unnest(%b::text[]) AS wanted, LATERAL (
    SELECT string_agg(int8send(spec_id::bigint << 32 | length(occurrences)), ''), string_agg(occurrences, '')
    FROM unnest(%s::integer[], %s::integer[]) AS run (first, last), LATERAL (
        SELECT spec_id, occurrences FROM search_postings
        WHERE lexeme = wanted AND spec_id BETWEEN first AND last OFFSET 0
    ) AS found
) AS list
"""


def find_occurrences(corpus: Corpus, sequences: list[Sequence]) -> Iterator[tuple[Sequence, Keys]]:
    """For each sequence, the keys of its first word wherever the others follow it."""
    lexemes = list({lexeme for sequence in sequences for lexeme in sequence})
    packed = {
        lexeme: (rows or b"", items or b"")
        for lexeme, rows, items in fetch_rows(_READ, [lexemes, *corpus.spec_id_ranges])
    }
    for sequence in sequences:
        rarest, *others = sorted(range(len(sequence)), key=lambda step: len(packed[sequence[step]][1]))
        starts = _decode(corpus, *packed[sequence[rarest]]) - rarest
        for step in others:
            if len(starts):
                starts = starts.compress(is_among(starts + step, _decode(corpus, *packed[sequence[step]])))
        yield sequence, starts


def is_among(values: NDArray[np.integer], ascending: NDArray[np.integer]) -> NDArray[np.bool_]:
    if not len(ascending):
        return np.zeros(len(values), dtype=bool)
    return ascending.take(ascending.searchsorted(values), mode="clip") == values


def _decode(corpus: Corpus, packed_rows: bytes, packed_occurrences: bytes) -> Keys:
    if not packed_rows:
        return np.empty(0, dtype=np.int64)
    rows, occurrences = np.frombuffer(packed_rows, _ROW), np.frombuffer(packed_occurrences, _OCCURRENCE)
    spec_ids, counts = rows["spec_id"].astype(np.int32), rows["length"] // _OCCURRENCE.itemsize
    places = corpus.sorted_spec_ids.searchsorted(spec_ids)
    # A place is stored signed.
    keys = np.repeat((corpus.starts_by_spec_id.take(places).astype(np.int64) << 16) + (1 << 15), counts)
    keys += occurrences["ordinal"].astype(np.int64) << 16
    keys += occurrences["place"].astype(np.int16)
    # A range of ids may take in specs that were not selected.
    selected = corpus.sorted_spec_ids.take(places) == spec_ids
    if not selected.all():
        keys = keys.compress(np.repeat(selected, counts))
    # They arrive in long ascending runs, which this kind of sort only has to merge.
    keys.sort(kind="stable")
    return keys
