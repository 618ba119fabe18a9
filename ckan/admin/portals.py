from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import URLPattern, path
from unfold.decorators import action

from ckan import limits
from ckan.admin.search_page import search_page
from ckan.catalog.portals import check
from ckan.models import Portal
from specr.admin_models import ModelAdmin

# Portals are checked one after another while the browser waits.
_CHECKING_SECONDS = 60
_VERDICTS = {
    "edismax": "Work",
    "text": "Work, in the portal's main text index",
    "default": "Give wrong results, so only plain words can be searched for",
}


@admin.register(Portal)
class PortalAdmin(ModelAdmin):
    """Registering opens a private address to every caller, so no permission short of superuser allows it."""

    list_display = ["name", "url", "country", "language", "datasets", "boolean_queries", "state"]
    list_filter = ["country"]
    search_fields = ["name", "url", "country"]
    search_help_text = "Name, URL or country"
    readonly_fields = ["state", "checked_at", "version", "datasets", "has_datastore", "boolean_queries"]
    fieldsets = [
        (None, {"fields": ["name", "url", "country", "language", "may_be_private"]}),
        ("Paths and links", {"fields": ["api_path", "dataset_link", "organization_link"]}),
        ("Last check", {"fields": readonly_fields}),
    ]
    actions = ["check_now"]
    actions_submit_line = ["save_and_check"]

    def get_fieldsets(self, request: HttpRequest, obj: Portal | None = None) -> Any:
        return self.fieldsets if obj else self.fieldsets[:-1]

    def get_urls(self) -> list[URLPattern]:
        page = path("search/", self.admin_site.admin_view(search_page), name="ckan_portal_search")
        return [page, *super().get_urls()]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_add_permission = has_delete_permission = has_change_permission

    @admin.display(description="AND, OR and NOT")
    def boolean_queries(self, portal: Portal) -> str:
        verdict = portal.probe_verdict
        return _VERDICTS[verdict.form] if verdict else "Not tested"

    @admin.display(description="state")
    def state(self, portal: Portal) -> str:
        return portal.check_error or ("Answers" if portal.checked_at else "Not checked")

    @admin.action(description="Check now", permissions=["change"])
    def check_now(self, request: HttpRequest, portals: QuerySet[Portal]) -> None:
        seconds = min(limits.DEADLINE_SECONDS, _CHECKING_SECONDS / max(len(portals), 1))
        for portal in portals:
            self._check(request, portal, seconds)

    @action(description="Save and check now", permissions=["change"])
    def save_and_check(self, request: HttpRequest, portal: Portal) -> None:
        self._check(request, portal, limits.DEADLINE_SECONDS)

    def _check(self, request: HttpRequest, portal: Portal, seconds: float) -> None:
        check(portal, seconds=seconds)
        if portal.check_error:
            messages.error(request, f"{portal.name}: {portal.check_error}")
        else:
            verdict = self.boolean_queries(portal).lower()
            messages.success(
                request, f"{portal.name} has {portal.datasets} datasets. AND, OR and NOT: {verdict}."
            )
