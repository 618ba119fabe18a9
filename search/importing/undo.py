"""Taking an import back, and putting it back in force. Neither adds nor removes any text."""

from django.utils import timezone

from search.importing.jobs import with_turn
from search.importing.ledger import update_current
from search.models import ImportJob, SetEntry
from specr.errors import InvalidInput


def undo(job: ImportJob) -> int:
    """How many sections now read differently. Those that a later import has too stay as that has them."""
    with with_turn(job):
        if not job.finished_at:
            raise InvalidInput("This import has not finished. Cancel it first.")
        if job.undone_at:
            raise InvalidInput("This import has already been undone. Redo it to restore it.")
        job.undone_at = timezone.now()
        return _turn(job, SetEntry.State.IN_FORCE, SetEntry.State.UNDONE)


def redo(job: ImportJob) -> int:
    with with_turn(job):
        if not job.undone_at:
            raise InvalidInput("This import is not undone, so there is nothing to redo.")
        job.undone_at = None
        return _turn(job, SetEntry.State.UNDONE, SetEntry.State.IN_FORCE)


def _turn(job: ImportJob, old: str, new: str) -> int:
    if job.undone_at and not job.entries.exists():
        is_old = job.sections.filter(spec__isnull=False, entry=None).exists() and not job.dry_run
        raise InvalidInput(
            "This import ran before SpecR kept history, so it cannot be undone."
            if is_old
            else "This import stored nothing, so there is nothing to undo."
        )
    job.save(update_fields=["undone_at"])
    entries = job.entries.filter(state=old)
    before = dict(entries.values_list("spec", "spec__current"))
    entries.update(state=new)
    update_current(before.keys())
    return len(set(before.items()) - set(job.entries.values_list("spec", "spec__current")))
