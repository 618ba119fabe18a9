"""Sharing, from both sides: a project's form lists users and groups, and their forms list projects."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import Group, User
from django.db.models import Q
from django.http import HttpRequest
from django.utils.html import format_html_join

from search.access import IMPORT_PERMISSION, SHARE_PERMISSION, visible_owners
from search.admin.share_field import ShareField, ShareRow, shares_of
from search.models import Library, Owner, Project, Share
from search.models.namesakes import distinct_names
from specr.accounts import user_admin
from specr.accounts.caller import Caller
from specr.accounts.roles import role_of, with_permissions
from specr.accounts.user_forms import user_label
from specr.admin_models import ModelAdmin


class SharingAdmin(ModelAdmin):
    """Gives a form the field `share_table`, if its fieldsets name it."""

    def share_field(self, request: HttpRequest, obj: Any) -> ShareField:
        raise NotImplementedError

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **options: Any
    ) -> type[forms.ModelForm]:
        if "share_table" in (options.get("fields") or ()):
            base: Any = self.form if obj else getattr(self, "add_form", self.form)
            options["form"] = type(base.__name__, (base,), {"share_table": self.share_field(request, obj)})
        return super().get_form(request, obj, change, **options)

    def save_related(self, request: HttpRequest, form: forms.ModelForm, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if isinstance(field := form.fields.get("share_table"), ShareField):
            edit_shares = field.save(form.instance, form.cleaned_data["share_table"])
            for user in User.objects.filter(shares__in=edit_shares, is_active=True).distinct():
                if not user.has_perm(IMPORT_PERMISSION):
                    messages.warning(request, f"{user} cannot edit until they have the role Editor.")


def holder_rows(caller: Caller, owner: Owner | None) -> list[ShareRow]:
    """The users and groups that the caller may share with, and those that have a share already."""
    shares = Share.objects.filter(**{owner.kind: owner}) if owner else Share.objects.none()
    groups, known = Group.objects.order_by("name"), Q(is_active=True, is_superuser=False)
    if not caller.has_perm(SHARE_PERMISSION):
        # Names of groups may be those of clients.
        if not caller.has_perm("auth.view_group"):
            groups = groups.filter(Q(pk__in=caller.groups.all()) | Q(pk__in=shares.values("group")))
        if not caller.has_perm("auth.view_user"):
            known &= Q(pk__in=User.objects.filter(groups__in=caller.groups.all()))
    known &= ~Q(pk=owner.created_by_id if owner else caller.pk)
    users = with_permissions(
        User.objects.filter(known | Q(pk__in=shares.values("user"))).order_by("username")
    )
    return [
        *(ShareRow("group", str(group.pk), group.name, "Group") for group in groups),
        *(ShareRow("user", str(user.pk), user_label(user), role_of(user).label) for user in users),
    ]


def owner_names(caller: Caller) -> dict[str, str]:
    """Of all that the caller sees, by id."""
    owners = [*visible_owners(caller, Project), *visible_owners(caller, Library)]
    return distinct_names(owner.ref for owner in owners)


def lines(texts: list[str]) -> str:
    return format_html_join("", "<div>{}</div>", ((text,) for text in texts))


class HolderAdmin(SharingAdmin):
    """A user or a group. Only an administrator may share every library and project from here."""

    def share_field(self, request: HttpRequest, obj: User | Group | None) -> ShareField:
        owners = [*Project.objects.all(), *Library.objects.all()]
        names = distinct_names(owner.ref for owner in owners)
        rows = [ShareRow(one.kind, str(one.pk), names[str(one.pk)], one.kind.capitalize()) for one in owners]
        return ShareField(
            rows,
            shares_of(obj),
            label="Projects and libraries",
            help_text="Edit lets an editor import, undo, withdraw and rename.",
        )


admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(HolderAdmin, user_admin.UserAdmin):
    readonly_fields = [*user_admin.UserAdmin.readonly_fields, "other_access"]

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> user_admin.Fieldsets:
        fieldsets = super().get_fieldsets(request, obj)
        if request.user.is_superuser:
            dict(fieldsets)["Access"]["fields"] += ["share_table", "other_access"] if obj else ["share_table"]
        return fieldsets

    @admin.display(description="also has access to")
    def other_access(self, user: User) -> str:
        if user.is_superuser:
            return "Everything, as an administrator"
        created = [*Project.objects.filter(created_by=user), *Library.objects.filter(created_by=user)]
        shares = Share.objects.filter(group__user=user).select_related("library", "project", "group")
        ways: list[tuple[Any, str]] = [(owner, "as its creator") for owner in created]
        ways += [(one.library or one.project, f"to {one.level}, in the group {one.group}") for one in shares]
        names = distinct_names(owner.ref for owner, _ in ways)
        return lines(sorted(f"{names[str(owner.pk)]}, {way}" for owner, way in ways) or ["Nothing else"])


@admin.register(Group)
class GroupAdmin(HolderAdmin, user_admin.GroupAdmin):
    def get_fieldsets(self, request: HttpRequest, obj: Group | None = None) -> user_admin.Fieldsets:
        fieldsets = super().get_fieldsets(request, obj)
        if request.user.is_superuser:
            dict(fieldsets)[None]["fields"].append("share_table")
        return fieldsets

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        columns = super().get_list_display(request)
        if not request.user.is_superuser:
            return columns
        names = owner_names(request.user)

        @admin.display(description="projects and libraries")
        def shared(group: Group) -> str:
            shares = ((str(one.library_id or one.project_id), one.level) for one in group.shares.all())
            return lines(sorted(f"{names[key]}: {way}" for key, way in shares if key in names))

        return [*columns, shared]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("shares")
