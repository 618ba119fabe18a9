"""The admin site, to which the apps add their pages and menu entries."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, cast
from urllib.parse import urlencode

from django.contrib import admin
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.urls import URLPattern, path, reverse
from django.views.generic import RedirectView
from unfold.sites import UnfoldAdminSite

from specr.api.failures import Failure, describe
from specr.errors import Refusal


class MenuEntry(NamedTuple):
    title: str
    icon: str
    url_name: str
    # Any one of them will do; with none, every staff user may use the page.
    permissions: tuple[str, ...] = ()
    # Parameters of the current page that the link keeps.
    keeps: tuple[str, ...] = ()
    namespace: str = "admin:"

    def item(self, request: HttpRequest, address: str) -> dict[str, str]:
        kept = urlencode({name: request.GET[name] for name in self.keeps if name in request.GET})
        return {"title": self.title, "icon": self.icon, "link": f"{address}?{kept}" if kept else address}


class SpecrAdminSite(UnfoldAdminSite):
    # Unfold's search for models has the address /admin/search/, where people expect the home page's.
    search = staticmethod(RedirectView.as_view(pattern_name="admin:index", query_string=True))

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        self.pages: list[URLPattern] = []
        self.menus: dict[tuple[int, str], tuple[MenuEntry, ...]] = {}

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        @wraps(view)
        def explained(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            try:
                return view(request, *args, **kwargs)
            except Refusal as refusal:
                return self.refused(request, describe(refusal))

        return super().admin_view(explained, cacheable)

    def refused(self, request: HttpRequest, failure: Failure) -> HttpResponseBase:
        # A form's own address is of no use once its object is gone.
        may_retry = request.method == "POST" and failure.status != 404
        context = {
            "title": "Not found" if failure.status == 404 else "Not possible",
            "problem": failure.plain or failure.error,
            "retry": may_retry and request.get_full_path(),
        }
        return render(
            request, "admin/refused.html", self.each_context(request) | context, status=failure.status
        )

    def add_page(self, route: str, view: Callable[..., HttpResponseBase], name: str) -> None:
        """A page for staff that belongs to no model. The route "" replaces Django's list of models."""
        self.pages.append(path(route, self.admin_view(view), name=name))

    def add_menu(self, position: int, title: str, *entries: MenuEntry) -> None:
        self.menus[position, title] = entries

    def extra_urls(self) -> list[URLPattern]:
        return self.pages

    def get_sidebar_list(self, request: HttpRequest) -> list[dict[str, Any]]:
        paths = {
            entry: reverse(entry.namespace + entry.url_name)
            for entries in self.menus.values()
            for entry in entries
            if not entry.permissions or any(map(request.user.has_perm, entry.permissions))
        }
        current = max(filter(request.path.startswith, paths.values()), key=len, default=None)
        # Every path starts with the home page's.
        if current == reverse("admin:index") != request.path:
            current = None
        items = {entry: entry.item(request, at) | {"active": at == current} for entry, at in paths.items()}
        return [
            {"title": title, "items": shown}
            for (_, title), entries in sorted(self.menus.items())
            if (shown := [items[entry] for entry in entries if entry in items])
        ]


site = cast(SpecrAdminSite, admin.site)
