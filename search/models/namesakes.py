"""Telling apart libraries and projects that have the same name."""

from collections import defaultdict
from collections.abc import Iterable
from threading import Lock

import cachetools
from django.db.models import CharField, F, Value
from django.utils import timezone
from django.utils.formats import date_format

from search.models.owners import Library, OwnerRef, Project


def distinct_names(owners: Iterable[OwnerRef]) -> dict[str, str]:
    """Names by id. One that several of `owners` have is followed by who created each, and when."""
    alike = defaultdict(list)
    for owner in dict.fromkeys(owners):
        alike[owner.name.casefold()].append(owner)
    names = {}
    for namesakes in alike.values():
        origins = _origins(frozenset(one.id for one in namesakes)) if len(namesakes) > 1 else {}
        for one in namesakes:
            names[one.id] = f"{one.name} ({origins[one.id]})" if one.id in origins else one.name
    return names


# Cached, so that a page of search results runs no further statement.
@cachetools.cached(cachetools.TTLCache(1000, ttl=60), lock=Lock())
def _origins(ids: frozenset[str]) -> dict[str, str]:
    # A library may be public, and who made it is not.
    libraries = Library.objects.annotate(table=Value("library"), creator=Value(None, CharField()))
    projects = Project.objects.annotate(table=Value("project"), creator=F("created_by__username"))
    first, second = (
        owners.filter(pk__in=ids).order_by().values_list("created_at", "id", "table", "creator")
        for owners in (libraries, projects)
    )
    rows = sorted(first.union(second))
    both_kinds = len({kind for _, _, kind, _ in rows}) > 1
    origins: dict[str, str] = {}
    for number, (created_at, key, kind, creator) in enumerate(rows, 1):
        words = [kind if both_kinds else "", "created", f"by {creator}" if creator else ""]
        when = date_format(timezone.localtime(created_at), "DATETIME_FORMAT")
        origin = " ".join([*filter(None, words), "on", when])
        origins[str(key)] = f"{origin}, no. {number}" if origin in origins.values() else origin
    return origins
