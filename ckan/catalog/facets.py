"""Organisations, groups and tags, filtered here because CKAN's own filters know nothing of accents."""

from collections.abc import Sequence

from ckan.client.errors import PortalError
from ckan.client.session import Session
from ckan.query.parsing import Query
from ckan.query.request import FacetValue, Found
from ckan.query.search import search
from ckan.query.tree import Node, one_of
from ckan.records import Record
from ckan.text.function_words import FUNCTION_WORDS
from ckan.text.words import fold, folded_words

_STATS_FIELDS = ("groups", "res_format", "organization")
_MOST_GROUPS_COUNTED = 500


def every_value(session: Session, field: str) -> list[FacetValue]:
    return _values(session, search(session, facets=[field]), field)


def search_organizations(session: Session, pattern: str) -> Record:
    found = _named(every_value(session, "organization"), pattern)
    return {
        "count": len(found),
        "total_datasets": sum(value.count for value in found),
        "organizations": [
            _entry(value) | {"view_url": session.site.organization_url("", value.name)} for value in found
        ],
    }


def search_groups(session: Session, pattern: str) -> Record:
    found = _named(every_value(session, "groups"), pattern)
    total = sum(value.count for value in found)
    if 1 < len(found) <= _MOST_GROUPS_COUNTED:
        # A dataset may be in several of them.
        total = search(session, filters=[one_of("groups", (value.name for value in found))]).count
    elif len(found) > 1:
        session.warn(
            "With so many groups, total_datasets counts a dataset once for each group that it is in."
        )
    return {"count": len(found), "total_datasets": total, "groups": [_entry(value) for value in found]}


def list_tags(
    session: Session, *, q: Query, limit: int, fq: Node | None = None, tag_query: str = ""
) -> Record:
    found = search(session, q, filters=[fq], facets=["tags"], facet_limit=-1 if tag_query else limit + 1)
    wanted = _spaced(tag_query.strip("*"))
    tags = [
        tag for tag in _values(session, found, "tags") if wanted in _spaced(f"{tag.name}\n{tag.display_name}")
    ]
    if len(tags) > limit:
        session.warn(f"There are more than these {limit} tags. Raise limit, or narrow tag_query.")
    listed = [
        {"name": tag.name, "count": tag.count, "display_name": tag.display_name} for tag in tags[:limit]
    ]
    return {"count": len(listed), "tags": listed}


def catalog_stats(session: Session, facet_limit: int) -> Record:
    found = search(session, facets=_STATS_FIELDS, facet_limit=facet_limit + 1)
    facets = {}
    for field in _STATS_FIELDS:
        values = _values(session, found, field)
        if len(values) > facet_limit:
            session.warn(f"{field} has more than these {facet_limit} values.")
        facets[field] = {value.name: value.count for value in values[:facet_limit]}
    return {"total": found.count, "facets": facets}


def _values(session: Session, found: Found, field: str) -> list[FacetValue]:
    if found.count and field not in found.facets and field not in found.search_facets:
        raise PortalError(f"{session.site.url} did not send the counts by {field} that it was asked for.")
    return found.facet(field)


def _named(values: Sequence[FacetValue], pattern: str) -> list[FacetValue]:
    """Those with every word of the pattern in their slug or title. Whole words come before parts."""
    typed = folded_words(pattern)
    wanted = [word for word in typed if word not in FUNCTION_WORDS] or typed
    if not wanted and pattern.strip("*% "):
        return []
    texts = {value: fold(f"{value.name} {value.display_name}") for value in values}
    found = [value for value, text in texts.items() if all(word in text for word in wanted)]
    return sorted(found, key=lambda value: not set(wanted) <= set(folded_words(texts[value])))


def _spaced(text: str) -> str:
    return fold(text).replace("-", " ").replace("_", " ")


def _entry(value: FacetValue) -> Record:
    return {"name": value.name, "display_name": value.display_name, "dataset_count": value.count}
