"""Sets, their entries, and the current revisions that follow from those."""

import datetime
from collections.abc import Collection
from functools import cache
from itertools import count

from django.db import transaction
from django.utils import timezone

from search.models import DocumentSet, ImportJob, Owner, Revision, SetEntry, Spec
from specr.database import fetch_rows, take_lock
from specr.errors import InvalidInput

UNNAMED = "Import of "


def find_set(owner: Owner, name: str = "", date: datetime.date | None = None) -> DocumentSet:
    """The set of this name, or a new one, not yet saved. With no name it is named after its date."""
    name = name.strip()
    if len(name) > 200 or not name.isprintable():
        raise InvalidInput("A set's name may have at most 200 characters, all printable.", "set")
    sets = DocumentSet.objects.filter(**{owner.kind: owner})
    if not (found := sets.filter(name__iexact=name).first()):
        date = date or timezone.localdate()
        if not name:
            stem = f"{UNNAMED}{date}"
            taken = {one.name.lower() for one in sets.filter(name__istartswith=stem)}
            names = (f"{stem} ({number})" if number > 1 else stem for number in count(1))
            name = next(one for one in names if one.lower() not in taken)
        return DocumentSet(name=name, date=date, created_at=timezone.now(), **{owner.kind: owner})
    if date and date != found.date:
        # While nothing stands in it, a wrong date can be mended: undo the import and run it again.
        if found.entries.in_force().exists() or found.imports.filter(finished_at=None).exists():
            advice = "Leave the date out, or name another set."
            raise InvalidInput(f"The set {found.name} is dated {found.date}. {advice}", "date")
        found.date = date
    return found


@transaction.atomic
def open_set(owner: Owner, name: str = "", date: datetime.date | None = None) -> DocumentSet:
    _lock_sets(owner)
    found = find_set(owner, name, date)
    if not DocumentSet.objects.filter(pk=found.pk, date=found.date).exists():
        found.save()
    return found


def drop_if_unused(job: ImportJob) -> None:
    """An import that stored nothing leaves no set behind."""
    if (unused := job.set) and not unused.entries.exists():
        _lock_sets(job.owner)
        job.set = None
        job.save(update_fields=["set"])
        DocumentSet.objects.filter(pk=unused.pk, entries=None, imports=None).delete()


def _lock_sets(owner: Owner) -> None:
    take_lock(f"sets {owner.pk}")


def lock_spec(owner: Owner, number: str, title: str) -> tuple[Spec, bool]:
    """Make or find the spec, and hold its row, so that imports of one section take turns. True if new."""
    fields = {owner.kind: owner, "section": number}
    spec = Spec(title=title, **fields)
    if created := fetch_rows(
        f"INSERT INTO search_spec (uuid, {owner.kind}_id, section, title)"
        " VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING RETURNING id",
        [spec.uuid, owner.pk, number, title],
    ):
        spec.pk = created[0][0]
        return spec, True
    return Spec.objects.select_for_update(no_key=True).get(**fields), False


def standing_at(spec: Spec, at: DocumentSet, *, without: ImportJob | None = None) -> Revision | None:
    entries = spec.entries.exclude(job=without) if without else spec.entries.all()
    last = entries.up_to(at).in_force().select_related("revision").last()
    return last.revision if last else None


def enter(
    into: DocumentSet, job: ImportJob | None, spec: Spec, revision: Revision | None, *, held: bool = False
) -> SetEntry:
    """Record that the section stands at this revision in the set or, with none, is withdrawn."""
    state = SetEntry.State.HELD if held else SetEntry.State.IN_FORCE
    entry = SetEntry.objects.create(set=into, job=job, spec=spec, revision=revision, state=state)
    update_current([spec.pk])
    return entry


def update_current(spec_ids: Collection[int]) -> None:
    """The one writer of `Spec.current`. Call it after writing the specs' entries."""
    ids = list(spec_ids)
    # Locked first, so that the update sees the entries of whoever it had to wait for.
    fetch_rows(
        "SELECT FROM search_spec WHERE id = ANY (%s) ORDER BY id FOR NO KEY UPDATE", [ids], prepared=False
    )
    standing, parameters = _standing_entries()
    # At most one entry stands. `max` gives a row also for a spec that has none.
    fetch_rows(
        "UPDATE search_spec AS spec SET (current_id, title) = ("
        " SELECT max(revision), coalesce(max(title), spec.title)"
        f" FROM ({standing}) AS standing (spec_id, revision, title) WHERE spec_id = spec.id"
        ") WHERE id = ANY (%s)",
        [*parameters, ids],
        prepared=False,
    )


@cache
def _standing_entries() -> tuple[str, tuple[object, ...]]:
    """As SQL, which the ORM takes longer to write than PostgreSQL to run."""
    return SetEntry.objects.standing().values("spec", "revision", "revision__title").query.sql_with_params()
