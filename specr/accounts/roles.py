"""Roles: names for the three sets of permissions that most users have. Nothing else stores a role."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import Permission, User
from django.db import transaction
from django.db.models import Q, QuerySet, TextChoices

from specr.app_configs import site_apps
from specr.database import take_lock
from specr.errors import NotPermitted


class Role(TextChoices):
    READER = "reader"
    EDITOR = "editor"
    ADMINISTRATOR = "administrator"
    # Any other set of permissions.
    CUSTOM = "custom"


def with_permissions(users: QuerySet[User]) -> QuerySet[User]:
    """So that `role_of` and `permissions_of` need no query for each user."""
    return users.prefetch_related("user_permissions", "groups__permissions")


def permissions_of(user: User) -> set[str]:
    """Codenames. Unlike `get_all_permissions`, this also answers for a deactivated user."""
    inherited = (permission for group in user.groups.all() for permission in group.permissions.all())
    return {permission.codename for permission in (*user.user_permissions.all(), *inherited)}


def role_of(user: User) -> Role:
    if user.is_superuser:
        return Role.ADMINISTRATOR
    if not (permissions := permissions_of(user)):
        return Role.READER
    of_editors = {codename for app in site_apps() for codename in app.editor_permissions}
    return Role.EDITOR if permissions == of_editors else Role.CUSTOM


def set_permissions(user: User, role: Role) -> None:
    """Replace the user's own permissions with the role's. Those of their groups stay."""
    if role != Role.CUSTOM:
        user.user_permissions.set(_editor_permissions() if role == Role.EDITOR else [])


def _editor_permissions() -> QuerySet[Permission]:
    wanted = Q(pk=None)
    for app in site_apps():
        wanted |= Q(content_type__app_label=app.label, codename__in=app.editor_permissions)
    return Permission.objects.filter(wanted)


@contextmanager
def keeping_an_administrator() -> Iterator[None]:
    """Undo and refuse a change after which no administrator could log in."""
    administrators = User.objects.filter(is_superuser=True, is_staff=True, is_active=True).exclude(
        password__startswith=UNUSABLE_PASSWORD_PREFIX
    )
    with transaction.atomic():
        # Otherwise two administrators could remove each other at the same moment.
        take_lock("administrators")
        had_one = administrators.exists()
        yield
        if had_one and not administrators.exists():
            raise NotPermitted(
                "Nothing was changed, because no administrator would be left who can log in."
                " Make someone else an administrator first."
            )
