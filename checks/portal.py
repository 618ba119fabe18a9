"""A portal on loopback that gives the same answers whatever it is asked, or none at all."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from tests.support.ckan_stand_in import Call, Response, StandIn, success
from tests.support.installation import Installation

_GROUP = {"id": "g", "name": "air", "title": "Air", "display_name": "Air", "package_count": 1}
_DATASET = {
    "id": "d",
    "name": "air-quality",
    "title": "Air quality",
    "notes": "Hourly readings.",
    "metadata_modified": "2026-01-02T03:04:05",
    "organization": _GROUP,
    "groups": [_GROUP],
    "tags": [{"name": "air"}],
    "resources": [{"id": "r", "name": "Readings", "format": "CSV", "size": 2048, "datastore_active": True}],
}
_TABLE = {"fields": [{"id": "site", "type": "text"}], "records": [{"site": "North"}], "total": 1}
_FACET = {"items": [{"name": "air", "display_name": "Air", "count": 1}]}
_RESULTS = {
    "status_show": {"ckan_version": "2.11.0", "site_title": "Stand-in", "extensions": ["datastore"]},
    "package_search": {
        "count": 1,
        "results": [_DATASET],
        "search_facets": dict.fromkeys(("tags", "groups", "organization", "res_format"), _FACET),
    },
    "package_show": _DATASET,
    **dict.fromkeys(("datastore_search", "datastore_search_sql"), _TABLE),
    **dict.fromkeys(("group_show", "organization_show"), _GROUP),
}
_FILES = {
    "readings.csv": b"site,ozone\nNorth,41\n",
    "sparql": {
        "head": {"vars": ["s"]},
        "results": {"bindings": [{"s": {"type": "literal", "value": "air"}}]},
    },
}


@contextmanager
def only_portal(installation: Installation, *, hangs: bool = False) -> Iterator[str]:
    """Its URL. The real portals that a new database lists are removed, so that none can be called."""
    with closing(StandIn(lambda call: _answer(call, portal.url))) as portal:
        if hangs:
            portal.intercept = lambda call: portal.closing.wait() and None
        installation.python("Portal.objects.all().delete()")
        installation.run("add_portal", "stand-in", portal.url, "--no-check")
        yield portal.url


def _answer(call: Call, url: str) -> Response:
    if call.action in _FILES:
        return Response(_FILES[call.action])
    if call.action == "resource_show":
        return success({"id": "r", "url": f"{url}/readings.csv"})
    listed = [] if call.get("offset") else [_GROUP if call.get("all_fields") else "air"]
    return success(_RESULTS.get(call.action, listed))
