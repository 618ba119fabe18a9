"""The pages that belong to no model."""

from collections.abc import Callable

from django.contrib import admin
from django.http import HttpResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe
from django.views.generic import RedirectView

from search.admin import reader, reports
from search.admin.home import home
from search.admin.imports import import_urls
from search.admin.sections import sections

_PAGES: list[tuple[str, Callable[..., HttpResponse], str]] = [
    ("", home, "index"),
    ("sections/", sections, "sections"),
    ("read/<uuid:spec_id>/", reader.read, "read"),
    ("citation/", reader.requirement, "requirement"),
    ("standards/", reports.standards, "standards"),
    ("references/", reports.references, "references"),
    ("registers/", reports.register, "register"),
    ("unedited/", reports.unedited, "unedited"),
]


def page_urls() -> list[URLPattern]:
    pages = [
        path(route, admin.site.admin_view(require_safe(view)), name=name) for route, view, name in _PAGES
    ]
    return pages + import_urls()


# Unfold's site puts these before Django's own, so "" replaces the list of models.
admin.site.extra_urls = page_urls  # type: ignore[attr-defined]
# Unfold's search for models has the address /admin/search/, where people expect ours.
admin.site.search = RedirectView.as_view(pattern_name="admin:index", query_string=True)  # type: ignore[attr-defined]
