"""Which revisions a search reads, and the state of the database under which that list is cached."""

import secrets
from collections.abc import Callable, Hashable, Mapping, Sequence
from hashlib import blake2b
from itertools import chain
from threading import Lock
from typing import Any, NamedTuple

import cachetools
from django.db.models import Aggregate, BigIntegerField, Func, QuerySet, Sum, TextField, Value
from django.db.models.functions import Cast

from search.access import own_owners, visible_owners
from search.domain.section_numbers import canonical_division
from search.engine.index.cache import cached, get_or_load
from search.engine.statements import PackedIds, Slot, Statement, array_literal, unpack_ids
from search.models import Library, Project, Revision
from search.models.owners import OWNER_COLUMNS, OwnerRef
from search.scope import select_revisions
from specr.accounts.caller import Caller
from specr.database import fetch_rows, has_id, start_statement
from specr.encoding import to_json

_SPEC_BYTES = 700


class SpecInfo(NamedTuple):
    owner: OwnerRef
    section: str
    division: str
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


# As `SpecInfo` has them.
_COLUMNS = (
    *("spec__section", "spec__division", "id", "spec__uuid", "title"),
    *("index__version", "index__size", "recognized_pages"),
)
_OWNER = ("spec__library", "spec__project", "spec__library__name", "spec__project__name")


def _scope_key(caller: Caller, state: State, scope: Mapping[str, Any]) -> Hashable:
    return state.specs, state.visible_owners, frozenset(scope.items())


@cached(_scope_key)
def select(caller: Caller, state: State, scope: Mapping[str, Any]) -> Selection:
    """By the owner's name and id, then by section."""
    lists = _by_owner(caller, state, {name: value for name, value in scope.items() if name != "division"})
    # People narrow a search that they have just made, and that needs no statement.
    if division := canonical_division(scope["division"]) if "division" in scope else None:
        narrowed = {
            key: [spec for spec in specs if spec.division == division] for key, specs in lists.items()
        }
        lists = _Lists({key: specs for key, specs in narrowed.items() if specs})
    return Selection(
        blake2b(to_json([division, *lists])).digest(), Specs(chain.from_iterable(lists.values()))
    )


class _Lists(dict[str, list[SpecInfo]]):
    @property
    def nbytes(self) -> int:
        return _SPEC_BYTES * sum(map(len, self.values()))


@cached(_scope_key)
def _by_owner(caller: Caller, state: State, scope: Mapping[str, Any]) -> _Lists:
    """Only the lists of the owners that have changed are read."""
    indexed = select_revisions(caller, **scope).filter(index__isnull=False).order_by()
    record = Func(*_COLUMNS, function="ROW", output_field=TextField())
    seed = Value(_SEED, BigIntegerField())
    hashed = Func(record, seed, function="hash_record_extended", output_field=BigIntegerField())
    packed = Aggregate("id", template=PackedIds.template, output_field=PackedIds.output_field)
    digests = indexed.values_list(*_OWNER).annotate(digest=Cast(Sum(hashed), TextField()), ids=packed)
    rows = fetch_rows(*digests.query.sql_with_params())
    # By a digest of the owner and of its selected revisions.
    ids = {blake2b(to_json(row[:-1]), digest_size=16).hexdigest(): row[-1] for row in rows}
    lists = get_or_load("specs", ids, lambda missing: _read_lists({key: ids[key] for key in missing}))
    return _Lists(sorted(lists.items(), key=lambda item: (item[1][0].owner.name, item[1][0].owner.id)))


def _read_lists(packed_ids: Mapping[str, bytes]) -> dict[str, Specs]:
    keys = {id: key for key, packed in packed_ids.items() for id in unpack_ids(packed).tolist()}
    lists = {key: Specs() for key in packed_ids}
    for kind, owner_id, name, section, division, id, uuid, *rest in sorted(_specs(ids=array_literal(keys))):
        specs = lists[keys[id]]
        owner = specs[0].owner if specs else OwnerRef(kind, owner_id, name)
        specs.append(SpecInfo(owner, section, division, id, str(uuid), *rest))
    return lists


@Statement
def _specs() -> QuerySet[Revision, Any]:
    revisions = Revision.objects.filter(has_id(Slot("ids", "integer[]"))).order_by()
    return revisions.values_list(*OWNER_COLUMNS, *_COLUMNS)
