from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone
from unfold.admin import ModelAdmin

from specr.accounts import user_admin  # noqa: F401
from specr.accounts.models import Token
from specr.admin_site import MenuEntry, site

site.add_menu(
    90,
    "Access",
    MenuEntry("API tokens", "key", "accounts_token_changelist"),
    MenuEntry("Users", "person", "auth_user_changelist", ("auth.view_user", "auth.change_user")),
    MenuEntry("Groups", "group", "auth_group_changelist", ("auth.view_group", "auth.change_group")),
)


@admin.register(Token)
class TokenAdmin(ModelAdmin):
    """Staff manage their own tokens, and superusers everyone's: a token can do all that its user can."""

    list_display = ["name", "user", "prefix", "status", "created_at", "expires_at"]
    list_select_related = ["user"]
    search_fields = ["name", "prefix", "user__username"]
    actions = ["revoke"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return request.user.is_staff

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        tokens = super().get_queryset(request)
        return tokens if request.user.is_superuser else tokens.filter(user=request.user)

    def get_fields(self, request: HttpRequest, obj: Token | None = None) -> list[str]:
        if obj:
            return ["name", "expires_at", *self.get_readonly_fields(request, obj)]
        return ["name", "user", "expires_at"] if request.user.is_superuser else ["name", "expires_at"]

    def get_readonly_fields(self, request: HttpRequest, obj: Token | None = None) -> list[str]:
        return ["user", "prefix", "status", "created_at"] if obj else []

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"user": request.user.pk}

    def save_model(self, request: HttpRequest, obj: Token, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=form.changed_data)
            return
        obj.user = form.cleaned_data.get("user", request.user)
        obj.issue()

    def response_add(
        self, request: HttpRequest, obj: Token, post_url_continue: str | None = None
    ) -> HttpResponse:
        # A page of its own: a message would carry the secret through a cookie or the session table.
        context = {**self.admin_site.each_context(request), "title": "New API token", "token": obj}
        return TemplateResponse(request, "accounts/token_issued.html", context)

    @admin.action(description="Revoke selected tokens")
    def revoke(self, request: HttpRequest, queryset: QuerySet[Token]) -> None:
        count = queryset.filter(revoked_at=None).update(revoked_at=timezone.now())
        self.message_user(request, f"Tokens revoked: {count}.")
