"""A table of contents of one library or project, or of all."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from search.admin.page import OWNER_PARAMETERS, Page, address
from search.api.owners import list_sections


def sections(request: HttpRequest) -> HttpResponse:
    page = Page(request)
    context: dict[str, Any] = {"selection": page.only([*OWNER_PARAMETERS, "division", "section"])}
    if owner := page.owner:
        context["scope"] = address("", {owner["parameter"]: owner["id"]})
        if request.user.has_perm(f"search.change_{owner['kind']}"):
            context["settings_url"] = reverse(f"admin:search_{owner['kind']}_change", args=[owner["id"]])
    if reply := page.ask(list_sections, page.arguments):
        divisions = [(number, list(members)) for number, members in groupby(reply.data, key=_division)]
        pager = page.pager(reply.meta["total"], reply.meta["offset"], reply.meta["limit"])
        context |= {"divisions": divisions, "total": reply.meta["total"], "pager": pager}
    return page.render("sections", owner["name"] if owner else "Sections", **context)


def _division(section: dict[str, Any]) -> str:
    """A document with no section number has no division."""
    start = section["section"][:2]
    return start if start.isdecimal() else ""
