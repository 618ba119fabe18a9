"""Users and groups in admin."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from specr.accounts.roles import Role, keeping_an_administrator, role_of, set_permissions, with_permissions
from specr.accounts.user_forms import AddUserForm, ChangeUserForm, GroupForm, SetPasswordForm, user_label
from specr.admin_models import ModelAdmin

Fieldsets = list[tuple[Any, Any]]

admin.site.unregister([User, Group])


class _BriefDeletion(ModelAdmin):
    """Django would list every related row, as "User_groups object (1)" and the like."""

    def describe_deleted(self, obj: Any) -> str:
        raise NotImplementedError

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, ...]:
        _, _, permissions_lacking, protected = super().get_deleted_objects(objs, request)
        counts = {self.opts.verbose_name_plural: len(objs)}
        return list(map(self.describe_deleted, objs)), counts, permissions_lacking, protected


@admin.register(User)
class UserAdmin(_BriefDeletion, auth_admin.UserAdmin):
    form = ChangeUserForm
    add_form = AddUserForm
    change_password_form = SetPasswordForm
    # Django's template announces a second form.
    add_form_template = "admin/change_form.html"
    list_display = ["username", "full_name", "role_name", "group_names", "status", "last_login"]
    list_filter = ["is_active", "groups"]
    search_help_text = "Name or email address"
    filter_horizontal = ["user_permissions"]
    readonly_fields = ["role_name", "password_link", "last_login", "date_joined"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return with_permissions(super().get_queryset(request))

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Fieldsets:
        names = ["username", "first_name", "last_name", "email"]
        groups = ["groups"] if Group.objects.exists() else []
        if obj is None:
            return [
                (None, {"fields": [*names, "password1", "password2"]}),
                ("Access", {"fields": ["role", *groups]}),
            ]
        may_change = self.has_change_permission(request, obj)
        advanced = ["is_staff", "user_permissions", "last_login", "date_joined"]
        return [
            (None, {"fields": [*names, *["password_link"] * may_change, "is_active"]}),
            ("Access", {"fields": ["role" if may_change else "role_name", *groups]}),
            ("Advanced", {"fields": advanced, "classes": ["collapse"]}),
        ]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        if db_field.name != "groups":
            return super().formfield_for_dbfield(db_field, request, **options)
        return db_field.formfield(
            queryset=Group.objects.order_by("name"),
            widget=forms.CheckboxSelectMultiple({"class": "choices"}),
            help_text="A member has access to all that is shared with the group.",
        )

    def save_model(self, request: HttpRequest, obj: User, form: forms.ModelForm, change: bool) -> None:
        with keeping_an_administrator():
            obj.is_superuser = form.cleaned_data["role"] == Role.ADMINISTRATOR
            obj.save()

    def save_related(self, request: HttpRequest, form: forms.ModelForm, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if change and "role" not in form.changed_data:
            return
        user, role = form.instance, Role(form.cleaned_data["role"])
        set_permissions(user, role)
        if role not in (Role.CUSTOM, role_of(user)):
            messages.warning(request, f"{user} also has the permissions of their groups.")

    def response_add(self, request: HttpRequest, obj: User, post_url_continue: str | None = None) -> Any:
        # Django's user admin would go on to a second form.
        return admin.ModelAdmin.response_add(self, request, obj, post_url_continue)

    def describe_deleted(self, obj: User) -> str:
        return f"{obj}, with their tokens and shares. Their projects stay. To keep a record, deactivate them."

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        with keeping_an_administrator():
            super().delete_model(request, obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        with keeping_an_administrator():
            super().delete_queryset(request, queryset)

    @admin.display(description="name", ordering="last_name")
    def full_name(self, user: User) -> str:
        return user.get_full_name()

    @admin.display(description="role")
    def role_name(self, user: User) -> str:
        return role_of(user).label

    @admin.display(description="groups")
    def group_names(self, user: User) -> str:
        return ", ".join(sorted(group.name for group in user.groups.all()))

    @admin.display(ordering="is_active")
    def status(self, user: User) -> str:
        if not user.is_active:
            return format_html('<span class="tag warning">{}</span>', "Deactivated")
        return "Active" if user.is_staff else "Tokens only"

    @admin.display(description="password")
    def password_link(self, user: User) -> str:
        address = reverse("admin:auth_user_password_change", args=[user.pk])
        return format_html('<a href="{}">Set a new password</a>', address)


@admin.register(Group)
class GroupAdmin(_BriefDeletion, auth_admin.GroupAdmin):
    form = GroupForm
    list_display = ["name", "member_names"]
    search_help_text = "Name"
    readonly_fields = ["member_names"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Group]:
        return super().get_queryset(request).prefetch_related("user_set")

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        return [*self.list_display] if _may_see_users(request) else ["name"]

    def get_fieldsets(self, request: HttpRequest, obj: Group | None = None) -> Fieldsets:
        # Changing who is in a group is changing a user.
        if request.user.has_perm("auth.change_user") and (
            not obj or self.has_change_permission(request, obj)
        ):
            members = ["members"]
        else:
            members = ["member_names"] if obj and _may_see_users(request) else []
        advanced = {
            "fields": ["permissions"],
            "classes": ["collapse"],
            "description": "Every member gets these permissions on top of their role. Most groups need none.",
        }
        return [(None, {"fields": ["name", *members]}), ("Advanced", advanced)]

    def save_related(self, request: HttpRequest, form: forms.ModelForm, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if request.user.has_perm("auth.change_user"):
            form.instance.user_set.set(form.cleaned_data["members"])

    def describe_deleted(self, obj: Group) -> str:
        return f"{obj}, with its shares. Its members lose the access that it gave them."

    @admin.display(description="members")
    def member_names(self, group: Group) -> str:
        return "; ".join(sorted(map(user_label, group.user_set.all()), key=str.casefold))


def _may_see_users(request: HttpRequest) -> bool:
    return any(map(request.user.has_perm, ("auth.view_user", "auth.change_user")))
