"""One `package_search` request and its answer. Operations use `ckan.query.search` instead."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ckan.client.session import Session
from ckan.records import Record, mapping, number, records, text


@dataclass(frozen=True)
class FacetValue:
    name: str
    display_name: str
    count: int


@dataclass(frozen=True)
class Found:
    count: int
    results: list[Record]
    # As CKAN sent them.
    facets: Record
    search_facets: Record

    def facet(self, field: str) -> list[FacetValue]:
        """By count, then name: CKAN sorts them by title, backwards."""
        items = records(mapping(self.search_facets.get(field)).get("items")) or [
            {"name": name, "count": count} for name, count in mapping(self.facets.get(field)).items()
        ]
        values = [
            FacetValue(name, text(item.get("display_name")) or name, number(item.get("count")) or 0)
            for item in items
            if (name := text(item.get("name")))
        ]
        return sorted(values, key=lambda value: (-value.count, value.name))


NOTHING = Found(0, [], {}, {})


def request(session: Session, parameters: Mapping[str, Any]) -> Found:
    result = session.call("package_search", parameters, dict)
    count = number(result.get("count"))
    if count is None or not isinstance(result.get("results", []), list):
        raise session.misshapen("package_search")
    facets, search_facets = mapping(result.get("facets")), mapping(result.get("search_facets"))
    return Found(count, records(result.get("results")), facets, search_facets)
