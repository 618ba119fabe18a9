"""The specs that one search reads, with their paragraphs numbered in the order that breaks ties."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search.engine.index import store
from search.engine.index.cache import cached
from search.engine.index.selection import Selection, SpecInfo, State, select
from specr.accounts.caller import Caller
from specr.database import fetch_rows

# Paragraphs by their place in a corpus, ascending. These are not their primary keys.
DocIds = NDArray[np.int32]

_ALL_PARAGRAPHS = "SELECT coalesce(sum(size), 0) FROM search_revisionindex"


def is_among(values: NDArray[np.integer], ascending: NDArray[np.integer]) -> NDArray[np.bool_]:
    if not len(ascending):
        return np.zeros(len(values), dtype=bool)
    return ascending.take(ascending.searchsorted(values), mode="clip") == values


class Corpus:
    def __init__(self, key: bytes, specs: list[SpecInfo]) -> None:
        self.key, self.specs = key, specs
        self.revision_ids = np.array([spec.id for spec in specs], dtype=np.int32)
        self.starts = np.cumsum([0, *(spec.size for spec in specs)], dtype=np.int32)
        self.size = int(self.starts[-1])
        self.ids, self.parts, self.flags = map(self._column, ("ids", "parts", "flags"))
        # The list of specs is counted with its selection.
        self.nbytes = self.ids.nbytes + 2 * self.size

    @property
    def shares(self) -> list[store.Share]:
        return store.layout(self.key, self.specs).shares

    @property
    def possible_words(self) -> list[str]:
        return store.layout(self.key, self.specs).possible_words

    @cached_property
    def is_most_of_table(self) -> bool:
        return 2 * self.size >= fetch_rows(_ALL_PARAGRAPHS)[0][0]

    def _column(self, name: str) -> NDArray[Any]:
        """One of the segments' arrays by paragraph, in this corpus's order."""
        runs = {run: getattr(share.segment, name) for share in self.shares for run in share.runs}
        pieces = [runs[run][run.start : run.stop] for run in sorted(runs)]
        return np.concatenate(pieces) if pieces else np.empty(0, dtype=np.uint8)

    def spec_places(self, docs: NDArray[np.integer]) -> NDArray[np.intp]:
        """For each paragraph, the place of its spec in `specs`."""
        return self.starts.searchsorted(docs, side="right") - 1

    def doc_ids_of(self, paragraph_ids: NDArray[np.integer]) -> DocIds:
        """The doc ids of those paragraphs that are in the corpus."""
        return np.flatnonzero(np.isin(self.ids, paragraph_ids)).astype(np.int32)

    @cached(lambda corpus: corpus.key)
    def copy_groups(self) -> DocIds:
        """For each paragraph, a small number that it shares with those of the same text."""
        fingerprints = self._column("fingerprints")
        order = fingerprints.argsort()
        fingerprints.sort()
        groups = np.zeros(self.size, dtype=np.int32)
        groups[order[1:]] = np.cumsum(fingerprints[1:] != fingerprints[:-1], dtype=np.int32)
        return groups


def open_corpus(caller: Caller, state: State, scope: Mapping[str, Any]) -> Corpus:
    """The specs that the caller sees and the scope selects."""
    return _load(select(caller, state, scope))


@cached(lambda selection: selection.key)
def _load(selection: Selection) -> Corpus:
    return Corpus(*selection)
