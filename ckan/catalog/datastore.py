"""Rows and columns from a portal's DataStore."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ckan import records
from ckan.client.errors import PortalError
from ckan.client.session import Session
from ckan.query.parsing import Query
from ckan.query.search import search
from ckan.records import Record, optional_text, text

_INTERNAL = frozenset({"_id", "_full_text"})
_MOST_SCHEMAS = 60


def search_rows(
    session: Session, *, limit: int, offset: int, distinct: bool, fields: Sequence[str] = (), **given: Any
) -> Record:
    def fetch(**asked: Any) -> Record:
        # In a URL, a lone column name would be split at its commas.
        has_comma = any("," in name for name in asked.get("fields") or ())
        return session.call("datastore_search", given | asked, dict, post=has_comma)

    hidden = _INTERNAL.difference(fields)
    if distinct and not fields:
        # With `_id` among the columns, every row is distinct.
        fields = [text(field.get("id")) for field in _columns(fetch(limit=0, sort=None), hidden)]
    fetch_page = partial(fetch, fields=list(fields) or None, distinct=distinct or None)
    result = fetch_page(limit=limit, offset=offset)
    rows = latest = records.records(result.get("records"))
    total = records.number(result.get("total")) or 0
    # A portal may cap `limit`, which it shows only by echoing a smaller one.
    cap = records.number(result.get("limit")) or limit
    while cap < limit and len(latest) == cap and len(rows) < limit:
        latest = records.records(
            fetch_page(limit=limit - len(rows), offset=offset + len(rows)).get("records")
        )
        rows = rows + latest
    if result.get("total_was_estimated"):
        session.warn("The portal estimated the total.")
    return _table(result, rows, hidden) | {"total": total}


def run_sql(session: Session, *, sql: str) -> Record:
    result = session.call("datastore_search_sql", {"sql": sql}, dict)
    rows = records.records(result.get("records"))
    if result.get("records_truncated"):
        session.warn(f"The portal cut the result at {len(rows)} rows. Page with LIMIT and OFFSET.")
    return _table(result, rows, _INTERNAL) | {"total": len(rows)}


def _columns(result: Record, hidden: frozenset[str]) -> list[Record]:
    return [field for field in records.records(result.get("fields")) if text(field.get("id")) not in hidden]


def _table(result: Record, rows: list[Record], hidden: frozenset[str]) -> Record:
    for row in rows:
        for name in hidden:
            row.pop(name, None)
    return {
        "resource_id": optional_text(result.get("resource_id")),
        "fields": _columns(result, hidden),
        "records": rows,
    }


def analyze_datasets(session: Session, *, q: Query, rows: int) -> Record:
    found = search(session, q, rows=rows)
    datasets: list[Record] = []
    tables: list[Record] = []
    for dataset in found.results:
        queryable, files = [], []
        for resource in records.records(dataset.get("resources")):
            brief = {key: optional_text(resource.get(key)) for key in ("name", "format")}
            if records.flag(resource.get("datastore_active")):
                queryable.append({"resource": {"id": text(resource.get("id")), **brief}, "schema": None})
            else:
                files.append(brief)
        tables += queryable
        datasets.append({"dataset": dataset, "datastoreResources": queryable, "nonDatastoreResources": files})
    session.together([partial(_add_schema, session, table) for table in tables[:_MOST_SCHEMAS]])
    for table in tables[_MOST_SCHEMAS:]:
        table["error"] = (
            f"Only {_MOST_SCHEMAS} tables are read in one call. Use ckan_datastore_search with limit 0."
        )
    return {"total": found.count, "datasets": datasets}


def _add_schema(session: Session, table: Record) -> None:
    try:
        schema = session.call("datastore_search", {"resource_id": table["resource"]["id"], "limit": 0}, dict)
        table["schema"] = schema | {"fields": _columns(schema, _INTERNAL)}
    except PortalError as error:
        table["error"] = str(error)
