"""The one rule for who may read, edit and manage what. A change also takes its Django permission."""

from typing import TypeVar

from django.contrib.auth.models import User
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Q, QuerySet

from search.models import Library, Owner, Project, Share, Spec
from specr.accounts.caller import Caller
from specr.database import has_id

OwnerType = TypeVar("OwnerType", Library, Project)
IMPORT_PERMISSION = "search.import_specs"
SHARE_PERMISSION = "search.share_with_anyone"


def visible_specs(caller: Caller) -> QuerySet[Spec]:
    if caller.is_superuser:
        return Spec.objects.all()
    return Spec.objects.filter(
        Q(library__in=visible_owners(caller, Library)) | Q(project__in=visible_owners(caller, Project))
    )


def visible_owners(caller: Caller, model: type[OwnerType]) -> QuerySet[OwnerType]:
    if caller.is_superuser:
        return model.objects.all()
    shared = _shared_with(caller, model)
    return model.objects.filter(shared | Q(public=True) if model is Library else shared)


def own_owners(caller: Caller, model: type[OwnerType]) -> QuerySet[OwnerType]:
    """Those that the caller would see even if none were public."""
    return model.objects.all() if caller.is_superuser else model.objects.filter(_shared_with(caller, model))


def editable_owners(caller: Caller, model: type[OwnerType]) -> QuerySet[OwnerType]:
    """Those that the caller created, or holds an edit share in."""
    if caller.is_superuser:
        return model.objects.all()
    return model.objects.filter(_shared_with(caller, model, may_edit=True))


def writable_owners(caller: Caller, model: type[OwnerType]) -> QuerySet[OwnerType]:
    """Those whose sections the caller may import, undo, withdraw and amend."""
    return editable_owners(caller, model) if caller.has_perm(IMPORT_PERMISSION) else model.objects.none()


def managed_owners(caller: Caller, model: type[OwnerType]) -> QuerySet[OwnerType]:
    """Those that the caller may share, delete, or delete sections from. No share allows that."""
    if caller.is_superuser:
        return model.objects.all()
    return model.objects.filter(created_by=caller.pk) if caller.is_authenticated else model.objects.none()


def has_history_access(caller: Caller) -> Q:
    """For anything with a `library` and a `project`. A public library shows what it says now, and no more."""
    return Q(library__in=own_owners(caller, Library)) | Q(project__in=own_owners(caller, Project))


def may_write(caller: Caller, owner: Owner | None = None) -> bool:
    """Whether the caller may import into `owner` or, with none, into a new library or project."""
    if owner is None or caller.is_superuser:
        return caller.has_perm(IMPORT_PERMISSION)
    return writable_owners(caller, type(owner)).filter(pk=owner.pk).exists()  # type: ignore[type-var]


def anything_is_public() -> bool:
    return Library.objects.filter(public=True).exists()


def _shared_with(caller: Caller, model: type[OwnerType], **level: bool) -> Q:
    if not caller.is_authenticated:
        return Q(pk__isnull=True)
    kind = str(model._meta.model_name)
    groups = User.groups.through.objects.filter(user=caller.pk).values("group")
    # As arrays, each list is worked out once and looked up in an index. As joins they scan every share.
    held = Q(user=caller.pk) | Q(has_id(ArraySubquery(groups), "group"))
    shares = Share.objects.filter(held, **{f"{kind}__isnull": False}, **level).values(kind)
    return Q(has_id(ArraySubquery(shares))) | Q(created_by=caller.pk)
