"""Admin's pages for API tokens, those of connectors included."""

from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.formats import localize

from specr.accounts.models import Token, is_signed_in
from specr.admin_models import ModelAdmin


class TokenForm(forms.ModelForm):
    def clean_expires_at(self) -> datetime | None:
        expiry = self.cleaned_data["expires_at"]
        if expiry and "expires_at" in self.changed_data and expiry <= timezone.now():
            raise forms.ValidationError("Choose a time in the future. To end a token now, revoke it.")
        return expiry


@admin.register(Token)
class TokenAdmin(ModelAdmin):
    """Staff manage their own tokens, and superusers everyone's: a token can do all that its user can."""

    form = TokenForm
    list_display = ["name", "user", "kind", "prefix", "status", "created_at", "expires_at"]
    list_select_related = ["user"]
    search_fields = ["name", "prefix", "redirect_host", "user__username"]
    actions = ["revoke"]
    change_form_before_template = "accounts/token_form_top.html"
    change_form_outer_after_template = "accounts/token_revoke_form.html"

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return request.user.is_staff

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        tokens = super().get_queryset(request).annotate(is_signed_in=is_signed_in())
        return tokens if request.user.is_superuser else tokens.filter(user=request.user)

    def get_fields(self, request: HttpRequest, obj: Token | None = None) -> list[str]:
        if obj:
            return ["name", *([] if obj.family else ["expires_at"]), *self.get_readonly_fields(request, obj)]
        return ["name", "user", "expires_at"] if request.user.is_superuser else ["name", "expires_at"]

    def get_readonly_fields(self, request: HttpRequest, obj: Token | None = None) -> list[str]:
        if not obj:
            return []
        return ["user", "kind", "expires_if_unused" if obj.family else "prefix", "status", "created_at"]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"user": request.user.pk}

    @transaction.atomic
    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        if form_id := _form_id(request):
            # A double click sends the form twice at once.
            User.objects.select_for_update(no_key=True).get(username=request.user.get_username())
            if issued := Token.objects.filter(form_id=form_id).first():
                advice = "If you have not copied it, revoke it and add another."
                self.message_user(
                    request,
                    f"This form has already made a token, which is shown only once. {advice}",
                    messages.WARNING,
                )
                return redirect("admin:accounts_token_change", issued.pk)
        return super().add_view(request, form_url, {"form_id": form_id or uuid4()})

    def save_model(self, request: HttpRequest, obj: Token, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=form.changed_data)
            return
        obj.user, obj.form_id = form.cleaned_data.get("user", request.user), _form_id(request)
        obj.issue()

    def response_add(
        self, request: HttpRequest, obj: Token, post_url_continue: str | None = None
    ) -> HttpResponse:
        # A page of its own: a message would carry the secret through a cookie or the session table.
        context = {**self.admin_site.each_context(request), "title": "New API token", "token": obj}
        return TemplateResponse(request, "accounts/token_issued.html", context)

    @admin.display(description="Kind")
    def kind(self, token: Token) -> str:
        return f"Read-only connector at {token.redirect_host}" if token.family else "Full access"

    @admin.display(description="Expires if unused")
    def expires_if_unused(self, token: Token) -> str:
        return localize(timezone.localtime(token.expires_at))

    @admin.action(description="Revoke selected tokens")
    @transaction.atomic
    def revoke(self, request: HttpRequest, queryset: QuerySet[Token]) -> None:
        tokens = list(queryset.filter(revoked_at=None))
        Token.objects.filter(pk__in=[token.pk for token in tokens]).update(revoked_at=timezone.now())
        for token in tokens:
            self.log_change(request, token, "Revoked.")
        self.message_user(request, f"Tokens revoked: {len(tokens)}.")


def _form_id(request: HttpRequest) -> UUID | None:
    try:
        return UUID(request.POST.get("form_id", ""))
    except ValueError:
        return None
