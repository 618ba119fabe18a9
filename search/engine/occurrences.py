"""Where a word or a run of words stands in a corpus, read from the table that the triggers keep."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from search.engine.corpus import Corpus, id_ranges
from search.engine.lexemes import Sequence
from search.engine.stop_words import STOP_WORDS
from specr.database import fetch_rows

# Ascending `paragraph number << 16 | field << 14 | word position`, so the next word's key is one more.
Keys = NDArray[np.int64]
FIELD_SIZE = 1 << 14

# A lexeme of a sequence, with its distance from the first.
_Step = tuple[int, str]
# Lexeme -> its rows' specs and lengths, and their occurrences, as packed.
_Lists = dict[str, tuple[bytes, bytes]]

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


def find_occurrences(corpus: Corpus, sequences: list[Sequence]) -> dict[Sequence, Keys]:
    """For each sequence, the keys of its first word wherever the others follow it.

    The `and` of "operation and maintenance" is read only in the specs where the other two stand right.
    """
    steps = {sequence: list(enumerate(sequence)) for sequence in sequences}
    first = {
        key: [step for step in each if not _is_everywhere(step[1])] or each for key, each in steps.items()
    }
    lists = _read(first.values(), corpus.spec_id_ranges)
    found = {sequence: _follow(corpus, lists, first[sequence], None) for sequence in sequences}

    rest = {
        sequence: later
        for sequence, starts in found.items()
        if len(starts) and (later := [step for step in steps[sequence] if step not in first[sequence]])
    }
    if rest:
        paragraphs = np.concatenate([(found[sequence] + first[sequence][0][0]) >> 16 for sequence in rest])
        spec_ids = np.unique(corpus.spec_ids.take(corpus.spec_places(paragraphs)))
        lists = _read(rest.values(), id_ranges(spec_ids, longest_gap=1))
        found |= {
            sequence: _follow(corpus, lists, later, found[sequence]) for sequence, later in rest.items()
        }
    return found


def _is_everywhere(lexeme: str) -> bool:
    return len(lexeme) == 1 or lexeme in STOP_WORDS or lexeme in ("astm", "shall", "must")


def _read(wanted: Iterable[list[_Step]], ranges: tuple[str, str]) -> _Lists:
    lexemes = list({lexeme for steps in wanted for _, lexeme in steps})
    return {
        lexeme: (rows or b"", items or b"") for lexeme, rows, items in fetch_rows(_READ, [lexemes, *ranges])
    }


def _follow(corpus: Corpus, lists: _Lists, steps: list[_Step], starts: Keys | None) -> Keys:
    """Those of the starts, or of all places, from which each lexeme stands at its distance."""
    for distance, lexeme in sorted(steps, key=lambda step: len(lists[step[1]][1])):
        if starts is None:
            starts = _decode(corpus, *lists[lexeme]) - distance
        elif len(starts):
            starts = starts.compress(is_among(starts + distance, _decode(corpus, *lists[lexeme])))
    assert starts is not None
    return starts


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
