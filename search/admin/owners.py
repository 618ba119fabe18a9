"""Libraries and projects: naming, sharing and deleting them."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Exists, OuterRef, Prefetch, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from search.access import editable_owners, managed_owners, own_owners, visible_owners
from search.admin.share_field import ShareField, shares_of
from search.admin.shares import SharingAdmin, holder_rows, lines
from search.admin.visible import VisibleAdmin
from search.models import Library, Owner, Project, Share, Spec
from specr.accounts.caller import Caller
from specr.accounts.user_forms import user_label
from specr.errors import NotPermitted


class OwnerForm(forms.ModelForm):
    caller: Caller

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if not name.isprintable():
            raise forms.ValidationError("A name has only printable characters.")
        # Only among those that the user sees: a refusal would reveal a private one.
        others = visible_owners(self.caller, type(self.instance)).exclude(pk=self.instance.pk)
        if "name" in self.changed_data and others.filter(name__iexact=name).exists():
            raise forms.ValidationError(f"Another {self.instance.kind} has this name.")
        return name


@admin.register(Library, Project)
class OwnerAdmin(SharingAdmin, VisibleAdmin):
    form = OwnerForm
    list_display = ["name", "sections", "description", "shared_with", "creator", "created_at"]
    search_fields = ["name", "description"]
    search_help_text = "Name or description"
    readonly_fields = ["sections", "shared_with", "creator", "created_at"]
    ordering = ["name"]
    list_per_page = 25

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        # Names of people and groups may be those of clients, and anyone can read a public library.
        is_own = Exists(own_owners(request.user, self.model).filter(pk=OuterRef("pk")))
        owners = visible_owners(request.user, self.model).select_related("created_by")
        shares = Prefetch("shares", Share.objects.select_related("user", "group"))
        owners = owners.annotate(section_count=Count("specs__current"), is_own=is_own)
        return owners.prefetch_related(shares).order_by("name")

    def managed(self, request: HttpRequest) -> QuerySet[Any]:
        return managed_owners(request.user, self.model)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        editable = editable_owners(request.user, self.model)
        return super().has_change_permission(request, obj) and self.is_among(request, obj, editable)

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        if not self.get_object(request, object_id).is_own:
            raise NotPermitted("Who edited a public library is not public.")
        return super().history_view(request, object_id, extra_context)

    def specs_of(self, objects: list[Any]) -> QuerySet[Spec]:
        return Spec.objects.filter(**{f"{self.opts.model_name}__in": objects})

    def describe_deleted(self, obj: Any, names: dict[str, str]) -> str:
        return f"The {obj.kind} {names[str(obj.pk)]}, with all its history. You cannot undo this."

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        public = ["public"] if self.model is Library and request.user.is_superuser else []
        if obj is None:
            return ["name", "description", "share_table", *public]
        may_share = self.has_change_permission(request, obj) and self.is_among(
            request, obj, self.managed(request)
        )
        access = ["share_table" if may_share else "shared_with", *public, "creator"] if obj.is_own else []
        return ["name", "description", *access, "created_at", "sections"]

    def share_field(self, request: HttpRequest, obj: Owner | None) -> ShareField:
        return ShareField(
            holder_rows(request.user, obj),
            shares_of(obj),
            label="Shared with",
            help_text="Edit lets an editor import, undo, withdraw and rename."
            " The creator and administrators always have access, and only they can share or delete.",
        )

    def get_form(
        self, request: HttpRequest, obj: Owner | None = None, change: bool = False, **options: Any
    ) -> type[forms.ModelForm]:
        form: Any = super().get_form(request, obj, change, **options)
        form.caller = request.user
        if description := form.base_fields.get("description"):
            description.widget.attrs["rows"] = 3
        return form

    def save_model(self, request: HttpRequest, obj: Owner, form: forms.ModelForm, change: bool) -> None:
        if not change:
            obj.created_by_id = request.user.pk
        obj.save()

    @admin.display(description="shared with")
    def shared_with(self, owner: Any) -> str:
        holders = [
            f"{user_label(share.user) if share.user else f'Group {share.group}'}: {share.level}"
            for share in (owner.shares.all() if owner.is_own else ())
        ]
        public = ["Anyone: read"] if getattr(owner, "public", False) else []
        return lines([*public, *sorted(holders, key=str.casefold)] or ["Nobody"])

    @admin.display(description="created by")
    def creator(self, owner: Any) -> str | None:
        return user_label(owner.created_by) if owner.is_own and owner.created_by else None

    @admin.display(ordering="section_count")
    def sections(self, owner: Any) -> str:
        count = owner.section_count
        label = f"{count:,} section{'' if count == 1 else 's'}"
        return format_html(
            '<a href="{}?{}Id={}">{}</a>', reverse("admin:sections"), owner.kind, owner.pk, label
        )
