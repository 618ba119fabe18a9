"""The home page: a search box, and under it the results or the libraries and projects."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from search.admin.amended_by import amendments_html
from search.admin.filters import chosen_filters, facets, options
from search.admin.page import OWNER_PARAMETERS, AdminPage, address, label_owners
from search.api.links import spec_url
from search.api.search import search
from search.engine.ranking.vectors import unembedded
from search.scope import select_revisions
from specr.embeddings import files as model_files
from specr.embeddings.model import why_no_model


def home(request: HttpRequest) -> HttpResponse:
    page = AdminPage(request)
    if not page.arguments.get("q", "").strip():
        has_sections = any(owner["sections"] for owner in page.owners)
        return page.render("home", "Search", has_sections=has_sections, meaning=_state_of_meaning(request))
    context: dict[str, Any] = {}
    if reply := page.ask(search, {"fold": True} | page.arguments | {"counts": True}):
        meta = reply.meta
        label_owners([*meta["counts"]["owner"], *(hit["owner"] for hit in reply.data)])
        relaxed = meta["match"] == "any" and page.arguments.get("match") != "any"
        # An export has partial matches only if there are no others, and its button says so.
        exported = "all" if relaxed and meta["complete"] else meta["match"]
        corrected = any(each["kind"] == "typo" for each in meta["substitutions"])
        context = {
            "hits": _linked(page, reply.data, meta["match"]),
            "meta": meta,
            "relaxed": relaxed,
            "partial": meta["matched"] - meta["complete"],
            "folded": meta["matched"] - meta["total"],
            "facets": facets(page, meta["counts"]),
            "pager": page.pager(meta),
            "export": page.export_link(
                "search", fold=None, counts=None, match=exported, correct="true" if corrected else None
            ),
            "corrected": corrected,
            "as_typed": sum(owner["asTyped"] for owner in meta["counts"]["owner"]),
            "links": {
                "unfolded": page.link(fold="false"),
                "exact": page.link(substitute="false"),
                "all": page.link(match="all"),
                "any": page.link(match="any"),
                "literal": page.link(match="literal"),
                "unfiltered": address(request.path, page.only(["q"])),
            },
        }
    return page.render(
        "results",
        page.arguments["q"],
        chosen=chosen_filters(page),
        options=options(page),
        kept=[
            (name, value) for name, value in page.arguments.items() if name not in ("q", "offset", "copiesOf")
        ],
        scope=page.only([*OWNER_PARAMETERS, "division", "section", "part"]),
        **context,
    )


def _state_of_meaning(request: HttpRequest) -> str:
    """What keeps a search from ranking by meaning, unless it was turned off on purpose."""
    if not model_files.ENABLED:
        return ""
    if reason := why_no_model():
        # The reason names the server's folders.
        told = reason if request.user.is_superuser else "An administrator can see why on this page."
        return f"Search ranks by words alone. {told}"
    visible = select_revisions(request.user)
    if waiting := unembedded(visible).count():
        total = visible.count()
        return (
            f"{total - waiting:,} of {total:,} sections are ready for ranking by meaning."
            " You can already search the others by their words."
        )
    return ""


def _linked(page: AdminPage, hits: list[dict[str, Any]], match: str) -> list[dict[str, Any]]:
    marking = address("", page.only(["q", "set"]) | {"match": match})
    pdfs = _pdf_urls(page, {hit["specId"] for hit in hits if hit["page"]})
    return [
        hit
        | {
            "link": f"{spec_url(hit['specId'])}{marking}#{hit['paragraphId']}",
            "pdf": hit["page"] and pdfs.get(str(hit["specId"])),
            "amendments": amendments_html(hit["amendedBy"], hit["label"]),
            "others": hit["copies"] - 1,
            "copies_link": hit["copies"] > 1 and page.link(copiesOf=hit["paragraphId"]),
        }
        for hit in hits
    ]


def _pdf_urls(page: AdminPage, spec_ids: set[str]) -> dict[str, str]:
    if not spec_ids:
        return {}
    revisions = select_revisions(page.request.user, set=page.arguments.get("set", ""))
    found = revisions.filter(spec__uuid__in=spec_ids, source_name__iendswith=".pdf").values_list("spec__uuid")
    return {str(spec): reverse("admin:source", args=[spec]) + page.as_of for (spec,) in found}
