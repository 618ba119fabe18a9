"""The look and navigation of admin (django-unfold). Settings import this, so it only names pages."""

from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlencode

from django.templatetags.static import static
from django.urls import reverse

if TYPE_CHECKING:
    from django.http import HttpRequest


class Entry(NamedTuple):
    title: str
    icon: str
    url_name: str
    # Any one of them will do; with none, every staff user may use the page.
    permissions: tuple[str, ...] = ()
    # The link keeps the library or project that the current page shows.
    scoped: bool = False


def _to_list(app: str, model: str) -> tuple[str, ...]:
    return f"{app}.view_{model}", f"{app}.change_{model}"


_MENU = {
    "": [
        Entry("Search", "search", "index"),
        Entry("Sections", "menu_book", "sections", scoped=True),
        Entry("Citation", "format_quote", "requirement", scoped=True),
    ],
    "Reports": [
        Entry("Standards", "verified", "standards", scoped=True),
        Entry("Cross-references", "link", "references", scoped=True),
        Entry("Registers", "checklist", "register", scoped=True),
        Entry("Unedited", "edit_note", "unedited", scoped=True),
    ],
    "Open data": [
        Entry("Search a portal", "travel_explore", "ckan_portal_search"),
        Entry("Portals", "public", "ckan_portal_changelist"),
    ],
    "Manage": [
        Entry("Upload", "upload", "search_upload", ("search.import_specs",), scoped=True),
        Entry("Imports", "history", "search_importjob_changelist", scoped=True),
        Entry("Libraries", "shelves", "search_library_changelist"),
        Entry("Projects", "apartment", "search_project_changelist"),
        Entry(
            "Glossary", "dictionary", "search_glossaryentry_changelist", _to_list("search", "glossaryentry")
        ),
    ],
    "Access": [
        Entry("API tokens", "key", "accounts_token_changelist"),
        Entry("Users", "person", "auth_user_changelist", _to_list("auth", "user")),
        Entry("Groups", "group", "auth_group_changelist", _to_list("auth", "group")),
    ],
}


def navigation(request: "HttpRequest") -> list[dict[str, Any]]:
    scope = urlencode({name: request.GET[name] for name in ("libraryId", "projectId") if name in request.GET})
    paths = {
        entry: reverse(f"admin:{entry.url_name}")
        for entries in _MENU.values()
        for entry in entries
        if not entry.permissions or any(map(request.user.has_perm, entry.permissions))
    }
    current = max((path for path in paths.values() if request.path.startswith(path)), key=len, default=None)
    # Every path starts with the home page's.
    if current == reverse("admin:index") != request.path:
        current = None
    groups = {
        title: [
            {
                "title": entry.title,
                "icon": entry.icon,
                "link": f"{paths[entry]}?{scope}" if entry.scoped and scope else paths[entry],
                "active": paths[entry] == current,
            }
            for entry in entries
            if entry in paths
        ]
        for title, entries in _MENU.items()
    }
    return [{"title": title, "items": items} for title, items in groups.items() if items]


UNFOLD = {
    "SITE_TITLE": "SpecR",
    "SITE_HEADER": "SpecR",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": lambda _: static("specr/icon.svg")}],
    "STYLES": [lambda _: static("specr/layout.css"), lambda _: static("specr/base.css")],
    "SCRIPTS": [lambda _: static("specr/base.js")],
    "SIDEBAR": {"navigation": navigation},
    "COLORS": {
        # 600 on white, and 500 on the dark background, both have the contrast that WCAG asks of text.
        "primary": {
            "50": "oklch(97.2% .012 250)",
            "100": "oklch(94% .028 250)",
            "200": "oklch(89% .052 250)",
            "300": "oklch(82% .085 250)",
            "400": "oklch(76% .11 250)",
            "500": "oklch(70% .13 251)",
            "600": "oklch(49% .145 254)",
            "700": "oklch(43% .13 255)",
            "800": "oklch(37% .105 256)",
            "900": "oklch(32% .08 257)",
            "950": "oklch(26% .06 258)",
        },
        "font": {"subtle-light": "oklch(51% .027 264)", "default-light": "var(--color-base-700)"},
    },
}
