"""The specs that a report covers, in order, and where in them each finding stands."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import F, QuerySet, TextField
from django.db.models.functions import Cast, Coalesce
from django.db.models.lookups import IsNull

from search.models import Spec
from search.reports.window import Row

# What `place` takes, after the spec's key. As text, an id costs no conversion on its way to JSON.
PLACE_COLUMNS = "spec_id, paragraph_uuid::text, label, hidden"


class SectionHead(NamedTuple):
    pk: int
    id: str
    number: str
    title: str
    owner_id: str
    owner_name: str
    in_library: bool


def section_heads(specs: QuerySet[Spec]) -> dict[int, SectionHead]:
    """By key, in the order of every report: owner, then section."""
    rows = specs.order_by().values_list(
        "pk",
        Cast("uuid", TextField()),
        "section",
        "title",
        Cast(Coalesce("library", "project"), TextField()),
        Coalesce("library__name", "project__name"),
        IsNull(F("library"), False),
    )
    heads = sorted(
        map(SectionHead._make, rows), key=lambda head: (head.owner_name, head.owner_id, head.number)
    )
    return {head.pk: head for head in heads}


def place(head: SectionHead, paragraph_id: str, label: str, hidden: bool) -> Row:
    return {
        "ownerName": head.owner_name,
        "specId": head.id,
        "section": head.number,
        "label": label,
        "paragraphId": paragraph_id,
        "hidden": hidden,
    }


def query(sql: str, parameters: Mapping[str, Any]) -> list[tuple[Any, ...]]:
    """Planned afresh each time, since a report covers one section or thousands."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def covering(counts: Iterable[tuple[Any, int]], rows: slice) -> tuple[list[Any], slice]:
    """Of groups with so many rows each: those that hold `rows`, and where these lie in just those groups."""
    groups, passed, skipped = [], 0, 0
    for group, count in counts:
        if passed >= rows.stop:
            break
        passed += count
        if passed <= rows.start:
            skipped = passed
        elif count:
            groups.append(group)
    return groups, slice(rows.start - skipped, rows.stop - skipped)
