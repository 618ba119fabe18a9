"""Choosing revisions by library, project, division, section and set, among those that the caller may see."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib.postgres.expressions import ArraySubquery
from django.db import transaction
from django.db.models import Q, QuerySet

from search.access import OwnerType, has_history_access, may_write, visible_owners, visible_specs
from search.domain.section_numbers import canonical_division, canonical_section
from search.models import DocumentSet, Library, Owner, Project, Revision, SetEntry, Spec
from search.models.namesakes import distinct_names
from specr.accounts.caller import Caller
from specr.database import has_id, take_lock
from specr.errors import ChoiceNeeded, InvalidInput, NotPermitted, gone

CHOICES_LISTED = 20


def select_revisions(
    caller: Caller,
    *,
    library: str = "",
    project: str = "",
    division: str = "",
    section: str = "",
    set: str = "",
    revision: int | None = None,
) -> QuerySet[Revision]:
    """Every search, reader and report selects its text here: what is current, or what stood at `set`."""
    scope = {"library": library, "project": project, "division": division, "section": section}
    if revision:
        return Revision.objects.filter(pk=revision, spec__in=select_history(caller, **scope))
    specs = select_specs(caller, **scope)
    if not set:
        return Revision.objects.filter(pk__in=specs.values("current"))
    sets = find_sets(caller, set, library=library, project=project)
    entries = SetEntry.objects.filter(spec__in=specs).up_to(*sets)
    # As an array it is worked out once. With stale statistics, a join would repeat it for every row.
    return Revision.objects.filter(has_id(ArraySubquery(entries.standing().values("revision"))))


def select_history(caller: Caller, **scope: str) -> QuerySet[Spec]:
    """The sections whose earlier text the caller may read."""
    return select_specs(caller, **scope).filter(has_history_access(caller))


def select_sets(caller: Caller, *, library: str = "", project: str = "") -> QuerySet[DocumentSet]:
    return DocumentSet.objects.filter(has_history_access(caller), _owned_by(caller, library, project))


def find_sets(caller: Caller, id_or_name: str, *, library: str = "", project: str = "") -> list[DocumentSet]:
    """A name may be that of a set in each of several libraries and projects."""
    sets = select_sets(caller, library=library, project=project)
    if found := list(sets.filter(Q(pk=as_uuid(id_or_name)) | Q(name__iexact=id_or_name.strip()))):
        return found
    choices = {str(one.pk): one.name for one in sets.reverse()[:CHOICES_LISTED]}
    raise _unknown("set", id_or_name, "set", choices)


def select_specs(
    caller: Caller, *, library: str = "", project: str = "", division: str = "", section: str = ""
) -> QuerySet[Spec]:
    """Sections, also withdrawn ones. For their text, use `select_revisions`.

    An id that names nothing selects nothing; a name that names nothing is refused with the choices.
    """
    specs = visible_specs(caller).filter(_owned_by(caller, library, project))
    if division:
        specs = specs.filter(division=canonical_division(division))
    if section:
        specs = specs.filter(section=stored_section(specs, section))
    return specs


def _owned_by(caller: Caller, library: str, project: str) -> Q:
    condition = Q()
    if library:
        condition &= Q(library=as_uuid(library) or find_owner(caller, Library, library))
    if project:
        condition &= Q(project=as_uuid(project) or find_owner(caller, Project, project))
    return condition


def find_owner(caller: Caller, model: type[OwnerType], id_or_name: str) -> OwnerType:
    if owner := existing_owner(caller, model, id_or_name):
        return owner
    visible = visible_owners(caller, model)
    choices = visible.filter(name__icontains=id_or_name)[:CHOICES_LISTED] or visible[:CHOICES_LISTED]
    names = distinct_names(one.ref for one in choices)
    raise _unknown(str(model._meta.verbose_name), id_or_name, _field(model), names)


def find_library_or_project(caller: Caller, id_or_name: str, field: str) -> Owner:
    name = Q(pk=as_uuid(id_or_name)) | Q(name__iexact=id_or_name)
    visible: list[QuerySet[Any]] = [visible_owners(caller, Library), visible_owners(caller, Project)]
    alike = [owner for owners in visible for owner in owners.filter(name)]
    found = [owner for owner in alike if owner.name == id_or_name] or alike
    if len(found) == 1:
        return found[0]
    choices = found or [owner for owners in visible for owner in owners[:CHOICES_LISTED]]
    names = distinct_names(one.ref._replace(name=f"{one.kind} {one.name}") for one in choices)
    if found:
        raise _ambiguous(id_or_name, field, names)
    raise _unknown("library or project", id_or_name, field, names)


@transaction.atomic
def owner_to_write(caller: Caller, model: type[OwnerType], id_or_name: str) -> OwnerType:
    """The library or project to import into, made if the caller sees none of that name."""
    name = id_or_name.strip()
    if not 0 < len(name) <= 200 or not name.isprintable():
        raise InvalidInput("A name has 1 to 200 printable characters.", _field(model))
    # Names are not unique, or a refusal would reveal a private one; the lock keeps a race from doubling one.
    take_lock(f"owner {name.upper()}")
    owner = (find_owner if as_uuid(name) else existing_owner)(caller, model, name)
    if not may_write(caller, owner):
        raise NotPermitted(f"You may not import into this {model._meta.verbose_name}.")
    return owner or model.objects.create(name=name, created_by_id=caller.pk)


def existing_owner(caller: Caller, model: type[OwnerType], id_or_name: str) -> OwnerType | None:
    visible = visible_owners(caller, model)
    if owner_id := as_uuid(id_or_name):
        return visible.filter(pk=owner_id).first()
    alike = list(visible.filter(name__iexact=id_or_name))
    found = [owner for owner in alike if owner.name == id_or_name] or alike
    if len(found) > 1:
        raise _ambiguous(id_or_name, _field(model), distinct_names(one.ref for one in found))
    return found[0] if found else None


def _unknown(thing: str, id_or_name: str, field: str, choices: dict[str, str]) -> ChoiceNeeded:
    plain = gone(thing) if as_uuid(id_or_name) else f"No {thing} has the name {id_or_name!r}."
    return ChoiceNeeded(f"No {thing} has the id or name {id_or_name!r}", field, choices, plain=plain)


def _ambiguous(name: str, field: str, choices: dict[str, str]) -> ChoiceNeeded:
    return ChoiceNeeded(f"The name {name!r} is ambiguous", field, choices, advice="give an id")


def _field(model: type[OwnerType]) -> str:
    return f"{model._meta.model_name}Id"


def as_uuid(text: str) -> UUID | None:
    with suppress(ValueError):
        return UUID(text)
    return None


def stored_section(specs: QuerySet[Spec], spelling: str) -> str:
    """A document with no section number is stored under a name."""
    if number := canonical_section(spelling):
        return number
    if not specs.filter(section=spelling).exists():
        raise InvalidInput("Give a section number, such as 07 92 00.", "section")
    return spelling
