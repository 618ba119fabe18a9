"""The stored indexes of several revisions, merged into lists by lexeme. A segment never changes."""

import mmap
import sys
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, compress, count
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search.engine.index.impacts import weigh
from search.engine.index.stored import StoredIndex

# A paragraph's number in its segment then fits two bytes. Only a longer section makes a larger segment.
SEGMENT_SIZE = (1 << 16) - 1

# Python's own objects for each lexeme or word, and for each revision.
_ENTRY_BYTES = 60
_REVISION_BYTES = 300
_ARRAYS = ("ids", "fingerprints", "parts", "flags", "docs", "impacts", "_word_slots")


class Segment:
    """Paragraphs are numbered from 0 in the order of the revisions. A revision's place is its slot."""

    def __init__(self, indexes: Iterable[StoredIndex]) -> None:
        self.versions: list[int] = []
        self.starts = [0]
        lexemes: defaultdict[str, int] = defaultdict(count().__next__)
        words: defaultdict[str, int] = defaultdict(count().__next__)
        records, postings, lexeme_numbers, word_numbers = [], array("q"), [], []
        for index in indexes:
            lexeme_numbers.append(_numbers(index.lexemes, lexemes))
            postings.frombytes(_sort_keys(index, lexeme_numbers[-1], self.starts[-1]).tobytes())
            word_numbers.append(_numbers(index.words, words))
            records.append(index.records)
            self.versions.append(index.version)
            self.starts.append(self.starts[-1] + len(index.records))
        self.size = self.starts[-1]
        self._keep_records(np.concatenate(records))
        self._keep_postings(lexemes, np.frombuffer(postings, np.int64))
        # For each lexeme, how many of the revisions have it.
        self.revision_counts = array("H", np.bincount(np.concatenate(lexeme_numbers)).tolist())
        self._keep_words(words, word_numbers)
        self._view_postings()
        self.nbytes = _ENTRY_BYTES * (len(lexemes) + len(words)) + _REVISION_BYTES * len(self.versions)
        self.nbytes += sum(getattr(self, name).nbytes for name in _ARRAYS)

    def _keep_records(self, records: NDArray[np.void]) -> None:
        self.ids = records["id"].astype(np.int32 if abs(records["id"]).max() < 1 << 31 else np.int64)
        self.fingerprints = records["fingerprint"].astype(np.int64)
        self.parts = np.minimum(records["part"], 255).astype(np.uint8)
        self.flags = records["flags"].astype(np.uint8)

    def _keep_postings(self, lexemes: dict[str, int], keys: NDArray[np.int64]) -> None:
        keys.sort()
        # Most lexemes and words stand in every segment, so each string is kept once.
        self.lexemes = {sys.intern(lexeme): number for lexeme, number in lexemes.items()}
        # The postings of lexeme n run from edge n to edge n + 1.
        self.edges = array("q", keys.searchsorted(np.arange(len(lexemes) + 1) << 40).tobytes())
        self.impacts = keys.astype(np.uint16)
        keys >>= 16
        keys &= (1 << 24) - 1
        self.docs = keys.astype(np.min_scalar_type(max(self.size, SEGMENT_SIZE)))

    def _view_postings(self) -> None:
        # These are sliced and joined faster than arrays are.
        self.doc_view, self.impact_view = self.docs.data, self.impacts.data

    def _keep_words(self, words: dict[str, int], numbers_by_slot: list[NDArray[np.int64]]) -> None:
        self.words = sorted(map(sys.intern, words))
        places = _numbers(self.words, words).argsort()
        keys = np.concatenate([places.take(numbers) << 16 | n for n, numbers in enumerate(numbers_by_slot)])
        keys.sort()
        self._word_edges = keys.searchsorted(np.arange(len(words) + 1) << 16).astype(np.int32)
        self._word_slots = (keys & 0xFFFF).astype(np.min_scalar_type(len(self.versions)))

    def words_starting(self, prefix: str, selected: NDArray[np.bool_]) -> Iterable[str]:
        """The words that one of the selected slots has."""
        first, stop = (bisect_left(self.words, edge) for edge in (prefix, prefix + chr(sys.maxunicode)))
        if first == stop or selected.all():
            return self.words[first:stop]
        edges = self._word_edges[first : stop + 1]
        is_selected = selected.take(self._word_slots[edges[0] : edges[-1]])
        return compress(self.words[first:stop], np.logical_or.reduceat(is_selected, edges[:-1] - edges[0]))

    def move_to_disk(self) -> None:
        """Read the arrays from a nameless file, of which the system keeps in memory what it has room for."""
        arrays: list[NDArray[Any]] = [getattr(self, name) for name in _ARRAYS]
        # Each starts at a multiple of 8 bytes.
        offsets = list(accumulate((-(-each.nbytes // 8) * 8 for each in arrays), initial=0))
        with TemporaryFile() as file:
            for each, offset, stop in zip(arrays, offsets, offsets[1:], strict=False):
                file.write(each.tobytes().ljust(stop - offset))
            file.flush()
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        for name, each, offset in zip(_ARRAYS, arrays, offsets, strict=False):
            setattr(self, name, np.frombuffer(mapped, each.dtype, len(each), offset))
            self.nbytes -= each.nbytes
        self._view_postings()


def _numbers(keys: list[str], numbering: dict[str, int]) -> NDArray[np.int64]:
    return np.fromiter(map(numbering.__getitem__, keys), np.int64, len(keys))


def _sort_keys(index: StoredIndex, lexeme_numbers: NDArray[np.int64], start: int) -> NDArray[np.int64]:
    """`lexeme number << 40 | paragraph number << 16 | impact`: one plain sort then makes all the lists."""
    ordinals, frequencies = (index.postings[name].astype(np.intp) for name in ("ordinal", "frequencies"))
    keys = np.repeat(lexeme_numbers << 40 | start << 16, index.counts)
    keys += ordinals << 16
    keys += weigh(index.records, ordinals, frequencies)
    return keys
