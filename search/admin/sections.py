"""A table of contents of one library or project, or of all."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from search.access import managed_owners, may_write, writable_owners
from search.admin.page import OWNER_PARAMETERS, AdminPage, address
from search.api.owners import list_sections
from search.domain.section_numbers import division_of
from search.models import Library, Project


def sections(request: HttpRequest) -> HttpResponse:
    page = AdminPage(request)
    context: dict[str, Any] = {"selection": page.only([*OWNER_PARAMETERS, "division", "section", "set"])}
    user = request.user
    may_upload, may_delete = may_write(user), user.has_perm("search.delete_spec")
    if owner := page.owner:
        model: Any = Library if owner["kind"] == "library" else Project
        if not user.is_superuser:
            may_upload = writable_owners(user, model).filter(pk=owner["id"]).exists()
            may_delete = may_delete and managed_owners(user, model).filter(pk=owner["id"]).exists()
        context["scope"] = address("", {owner["parameter"]: owner["id"]})
        context["to_delete"] = address("", {owner["parameter"]: owner["id"]} | page.only(["division"]))
        context["settings_url"] = reverse(f"admin:search_{owner['kind']}_change", args=[owner["id"]])
    if reply := page.ask(list_sections, page.arguments):
        groups = groupby(reply.data, key=lambda section: division_of(section["section"]))
        context |= page.listing(reply) | {"divisions": [(number, list(rows)) for number, rows in groups]}
    title = owner["label"] if owner else "Sections"
    return page.render("sections", title, may_upload=may_upload, may_delete=may_delete, **context)
