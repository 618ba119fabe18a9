"""Which revisions a search reads, and the state of the database under which that list is cached."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2b
from itertools import chain
from operator import itemgetter
from threading import Lock
from typing import Any, NamedTuple

import cachetools
import orjson
from django.contrib.postgres.aggregates import StringAgg
from django.db.models import Func, TextField

from search.access import own_owners, visible_owners
from search.engine.index.cache import cached, get_or_load
from search.models import Library, Project
from search.models.owners import OWNER_COLUMNS, OwnerRef
from search.scope import select_revisions
from specr.accounts.caller import Caller
from specr.database import fetch_rows, start_statement
from specr.encoding import to_json

_SPEC_BYTES = 700


class SpecInfo(NamedTuple):
    owner: OwnerRef
    section: str
    # The revision's key, and the spec's UUID.
    id: int
    uuid: str
    title: str
    version: int
    size: int
    recognized_pages: Sequence[int] = ()


class State(NamedTuple):
    """Values that change whenever what they name does."""

    specs: str | None
    glossary: str | None
    amendments: str | None
    visible_owners: str | None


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
    return start_state(caller)()


def start_state(caller: Caller) -> Callable[[], State]:
    read_rows = start_statement(*_state_statement(caller))
    return lambda: State(*read_rows()[0])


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


class Specs(list[SpecInfo]):
    @property
    def nbytes(self) -> int:
        return _SPEC_BYTES * len(self)


class Selection(NamedTuple):
    # Named by what it holds, so that an import elsewhere leaves its corpus cached.
    key: bytes
    specs: Specs

    @property
    def nbytes(self) -> int:
        return self.specs.nbytes


_COLUMNS = ("spec__section", "id", "spec__uuid", "title", "index__version", "index__size", "recognized_pages")


@cached(lambda caller, state, scope: (state.specs, state.visible_owners, frozenset(scope.items())))
def select(caller: Caller, state: State, scope: Mapping[str, Any]) -> Selection:
    """By the owner's name and id, then by section. Only the lists of owners that have changed are decoded."""
    indexed = select_revisions(caller, **scope).filter(index__isnull=False).order_by()
    spec = Func(*_COLUMNS, template="json_build_array(%(expressions)s)::text", output_field=TextField())
    by_owner = indexed.values_list(*OWNER_COLUMNS).annotate(listed=StringAgg(spec, ",", order_by="id"))
    rows = sorted(fetch_rows(*by_owner.query.sql_with_params()), key=itemgetter(2, 1))
    digested = {blake2b(to_json(row), digest_size=16).digest(): row for row in rows}
    lists = get_or_load("specs", digested, lambda missing: {key: _decode(*digested[key]) for key in missing})
    return Selection(blake2b(b"".join(digested)).digest(), Specs(chain.from_iterable(lists.values())))


def _decode(kind: str, owner_id: str, name: str, listed: str) -> Specs:
    owner = OwnerRef(kind, owner_id, name)
    rows = sorted(orjson.loads(f"[{listed}]"))
    return Specs(SpecInfo(owner, *row) for row in rows)
