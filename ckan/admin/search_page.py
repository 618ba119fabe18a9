"""The page that searches a portal, and shows why each dataset ranks where it does."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from rest_framework.exceptions import APIException

from ckan.api.relevance import find_relevant_datasets
from ckan.client.errors import PortalError
from ckan.client.site import Site
from ckan.models import Portal
from ckan.sites import find_site
from specr.api.failures import describe
from specr.errors import Refusal

_RESULTS = 20
_LINES = {
    "title": ("Title", "How many of your words are in the title."),
    "notes": ("Description", "How many are in the description."),
    "tags": ("Tags", "How many are in the tags."),
    "organization": ("Organisation", "How many are in the organisation's name."),
    "holder": ("Holder", "How many are in the rights holder's name."),
    "publisher": ("Publisher", "How many are in the publisher's name."),
    "rare_terms": ("Rare terms", "Words that few datasets have count for more, and so do repeated ones."),
    "title_focus": ("Title focus", "How much of the title is made up of your words."),
    "all_terms": ("All terms", "Every term is somewhere in the dataset."),
    "portal_rank": ("Portal's rank", "The portal's own score, which also covers resources."),
    "place": ("Place", "The dataset is on the topic, and belongs to the place or body that was named."),
    "meaning": ("Meaning", "How close the title's meaning is to your search. This works best in English."),
}


def search_page(request: HttpRequest) -> HttpResponse:
    chosen, other, query = (request.GET.get(name, "").strip() for name in ("portal", "url", "q"))
    context: dict[str, Any] = {
        "title": "Search a portal",
        "portals": Portal.objects.values_list("name", flat=True),
        "chosen": chosen,
        "other": other,
        "query": query,
        "lines": _LINES.values(),
    }
    status = 200
    if query and not (chosen or other):
        status, context["error"] = 400, "Choose a portal, or give its URL."
    elif query:
        arguments = {"server_url": other or chosen, "query": query, "limit": _RESULTS}
        try:
            context["answering"] = _name(find_site(other or chosen))
            found = find_relevant_datasets(request.user, arguments).data
            context |= {"found": found, "hits": [_explained(result) for result in found["results"]]}
        except PortalError as error:
            status, context["error"] = error.status_code, error.problem
        except (APIException, Refusal) as error:
            failure = describe(error, {"server_url": "Portal", "query": "Query"})
            status, context["error"] = failure.status, failure.plain or failure.error
    return TemplateResponse(
        request, "ckan/search.html", admin.site.each_context(request) | context, status=status
    )


def _name(site: Site) -> str:
    portal = Portal.objects.filter(url=site.url).last()
    return f"{portal.name} ({site.url})" if portal else site.url


def _explained(result: dict[str, Any]) -> dict[str, Any]:
    points = result["breakdown"]
    return result | {
        "reasons": [(label, points[line]) for line, (label, _) in _LINES.items() if points[line]]
    }
