"""The specs that one search reads, with their paragraphs numbered in the order that breaks ties."""

import secrets
from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import blake2b
from itertools import groupby
from operator import itemgetter
from threading import Lock
from typing import Any, NamedTuple
from uuid import UUID

import cachetools
import numpy as np
from numpy.typing import NDArray

from search.access import own_owners, visible_owners
from search.engine.index import store
from search.engine.index.cache import cached
from search.models import Library, Project
from search.models.owners import OWNER_COLUMNS, OwnerRef
from search.scope import select_revisions
from specr.accounts.caller import Caller
from specr.database import fetch_rows
from specr.encoding import to_json

# Paragraphs by their place in a corpus, ascending. These are not their primary keys.
DocIds = NDArray[np.int32]

_SPEC_BYTES = 700


def is_among(values: NDArray[np.integer], ascending: NDArray[np.integer]) -> NDArray[np.bool_]:
    if not len(ascending):
        return np.zeros(len(values), dtype=bool)
    return ascending.take(ascending.searchsorted(values), mode="clip") == values


class SpecInfo(NamedTuple):
    owner: OwnerRef
    section: str
    # The revision's key, and the spec's UUID.
    id: int
    uuid: UUID
    title: str
    version: int
    size: int
    recognized_pages: Sequence[int] = ()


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


class State(NamedTuple):
    """Values that change whenever what they name does."""

    specs: str | None
    glossary: str | None
    amendments: str | None
    visible_owners: str | None


_ALL_PARAGRAPHS = "SELECT coalesce(sum(size), 0) FROM search_revisionindex"
_STATE = """
SELECT (SELECT string_agg(id::text, '' ORDER BY id) FROM search_stamp WHERE topic = 'specs'),
       (SELECT string_agg(id::text, '' ORDER BY id) FROM search_stamp WHERE topic = 'glossary'),
       (SELECT string_agg(id::text, '' ORDER BY id) FROM search_stamp WHERE topic = 'amendments'),
       (SELECT sum(hashtextextended(name, uuid_hash_extended(id, %s)))::text FROM ({}) AS owner (id, name))
"""
# Callers who see the same owners share selections. With a secret seed, nobody can forge another's sum.
_SEED = secrets.randbits(63)


def read_state(caller: Caller) -> State:
    """The one statement that tells a search which of the process's cached values hold in its snapshot."""
    return State(*fetch_rows(*_state_statement(caller))[0])


def _rights(caller: Caller) -> tuple[int | None, bool, bool]:
    """All that the access rule reads of a caller without asking the database."""
    return caller.pk, caller.is_authenticated, caller.is_superuser


@cachetools.cached(cachetools.LRUCache(1000), key=_rights, lock=Lock())
def _state_statement(caller: Caller) -> tuple[str, tuple[Any, ...]]:
    libraries = visible_owners(caller, Library).order_by().values_list("id", "name")
    projects = visible_owners(caller, Project).order_by().values_list("id", "name")
    # Named twice, since those who have a share in a public library may also select its earlier sets.
    own = own_owners(caller, Library).order_by().values_list("id", "name")
    sql, parameters = libraries.union(projects, own, all=True).query.sql_with_params()
    return _STATE.format(sql), (_SEED, *parameters)


def open_corpus(caller: Caller, state: State, scope: Mapping[str, Any]) -> Corpus:
    """The specs that the caller sees and the scope selects."""
    return _load(_select(caller, state, scope))


class _Selection(NamedTuple):
    key: bytes
    specs: list[SpecInfo]

    @property
    def nbytes(self) -> int:
        return _SPEC_BYTES * len(self.specs)


@cached(lambda caller, state, scope: (state.specs, state.visible_owners, frozenset(scope.items())))
def _select(caller: Caller, state: State, scope: Mapping[str, Any]) -> _Selection:
    indexed = select_revisions(caller, **scope).filter(index__isnull=False).order_by()
    columns = indexed.values_list(
        *OWNER_COLUMNS,
        "spec__section",
        "id",
        "spec__uuid",
        "title",
        "index__version",
        "index__size",
        "recognized_pages",
    )
    # By the owner's name and id, then by section.
    rows = sorted(fetch_rows(*columns.query.sql_with_params()), key=itemgetter(2, 1, 3))
    specs: list[SpecInfo] = []
    for owner_columns, alike in groupby(rows, itemgetter(0, 1, 2)):
        owner = OwnerRef(*owner_columns)
        specs += [SpecInfo._make((owner, *row[3:])) for row in alike]
    # Named by what it holds, so that an import elsewhere leaves this corpus cached.
    return _Selection(blake2b(to_json(rows)).digest(), specs)


@cached(lambda selection: selection.key)
def _load(selection: _Selection) -> Corpus:
    return Corpus(*selection)
