"""Searching datasets, and showing one."""

from collections.abc import Sequence

from ckan import records
from ckan.client.session import Session
from ckan.client.site import Site
from ckan.query.parsing import Query
from ckan.query.ranges import recent
from ckan.query.search import search
from ckan.query.tree import Node
from ckan.records import Record, optional_text, text

_NOTES_LENGTH = 200
_TEXT_KEYS = ("notes", "state", "metadata_created", "metadata_modified", "author", "maintainer")
# Stock CKAN keeps these among the extras; DCAT extensions copy them to the root.
_DCAT_KEYS = ("issued", "modified", "frequency", "language", "hvd_category", "applicable_legislation")


def search_datasets(
    session: Session,
    *,
    q: Query,
    rows: int,
    start: int,
    facet_limit: int,
    page_size: int,
    include_drafts: bool,
    content_recent: bool,
    content_recent_days: int,
    fq: Node | None = None,
    sort: str | None = None,
    facet_field: Sequence[str] = (),
    page: int | None = None,
    query_parser: str | None = None,
) -> Record:
    if page:
        start, rows = (page - 1) * page_size, page_size
    found = search(
        session,
        q,
        filters=[fq, recent(content_recent_days) if content_recent else None],
        parser=query_parser,
        rows=rows,
        start=start,
        facets=facet_field,
        facet_limit=facet_limit,
        sort=sort or ("issued desc, metadata_created desc" if content_recent else None),
        include_drafts=include_drafts or None,
    )
    for field in facet_field:
        if len(found.facet(field)) >= facet_limit:
            session.warn(f"{field} may have more than these {facet_limit} values. Raise facet_limit.")
    facets = {"facets": found.facets, "search_facets": found.search_facets}
    return {
        "count": found.count,
        "start": start,
        "results": [_summary(session.site, dataset) for dataset in found.results],
        **{key: value for key, value in facets.items() if value},
    }


def identity(dataset: Record) -> Record:
    return {"id": text(dataset.get("id")), "name": text(dataset.get("name")), "title": records.title(dataset)}


def view_url(site: Site, dataset: Record) -> str:
    return site.dataset_url(text(dataset.get("id")), text(dataset.get("name")))


def _summary(site: Site, dataset: Record) -> Record:
    notes = text(dataset.get("notes"))
    return identity(dataset) | {
        "notes": f"{notes[:_NOTES_LENGTH]}..." if len(notes) > _NOTES_LENGTH else notes or None,
        "organization": records.title(records.mapping(dataset.get("organization"))) or None,
        "tags": records.names(dataset.get("tags")),
        "num_resources": records.number(dataset.get("num_resources"))
        or len(records.records(dataset.get("resources"))),
        "metadata_modified": optional_text(dataset.get("metadata_modified")),
        "view_url": view_url(site, dataset),
    }


def show_dataset(session: Session, *, id: str, include_tracking: bool) -> Record:
    dataset = session.call("package_show", {"id": id, "include_tracking": include_tracking or None}, dict)
    site, owner = session.site, records.mapping(dataset.get("organization"))
    shown = identity(dataset) | {
        "organization": {"name": text(owner.get("name")), "title": records.title(owner)} if owner else None,
        "tags": records.names(dataset.get("tags")),
        "license_title": optional_text(dataset.get("license_title") or dataset.get("license_id")),
        **{key: optional_text(dataset.get(key)) for key in _TEXT_KEYS},
        **{key: dataset.get(key) or records.extra(dataset, key) or None for key in _DCAT_KEYS},
        **{key: optional_text(records.party(dataset, key)) for key in ("publisher_name", "holder_name")},
        "resources": [_resource(site, resource) for resource in records.records(dataset.get("resources"))],
        "view_url": view_url(site, dataset),
        "api_json_url": site.json_url("package_show", text(dataset.get("id"))),
    }
    if include_tracking:
        shown["tracking_summary"] = records.mapping(dataset.get("tracking_summary")) or None
    return shown


def _resource(site: Site, resource: Record) -> Record:
    return {
        "id": text(resource.get("id")),
        **{
            key: optional_text(resource.get(key))
            for key in ("name", "format", "url", "created", "last_modified")
        },
        "size": records.number(resource.get("size")),
        "datastore_active": records.flag(resource.get("datastore_active")),
        "api_json_url": site.json_url("resource_show", text(resource.get("id"))),
    }
