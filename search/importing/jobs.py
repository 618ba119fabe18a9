"""The life of an import job, whether a worker or a command runs it."""

import datetime
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from uuid import UUID

from django.db import Error, connection, transaction
from django.utils import timezone

from search.importing.ledger import drop_if_unused, find_set, open_set
from search.models import DocumentSet, ImportedFile, ImportJob, Owner, SourceFile
from search.models.imports import Outcome
from search.models.turns import take_turn
from specr.database import fetch_rows, long_statements
from specr.errors import InvalidInput, NotFound

INTERRUPTED = "The import was interrupted. The listed sections are stored. Import again for the rest."
# A job is known as cancelled by this stored text, so rewording it takes a migration.
CANCELLED = "The import was cancelled. The listed sections are stored until you undo the import."
_DRY_RUNS_KEPT = datetime.timedelta(days=1)


@dataclass(frozen=True)
class Options:
    set: str = ""
    date: datetime.date | None = None
    dry_run: bool = False
    replace: bool = False
    addendum: bool = False


class Stopped(Exception):
    """The job was cancelled, or deleted with its library or project."""


@transaction.atomic
def create_job(owner: Owner, names: Sequence[str], options: Options, user_id: int | None = None) -> ImportJob:
    take_turn([owner.pk], shared=True)
    if not type(owner).objects.filter(pk=owner.pk).exists():
        raise NotFound(f"The {owner.kind} {owner.name} has just been deleted.")
    into = (find_set if options.dry_run else open_set)(owner, options.set, options.date)
    return ImportJob.objects.create(
        name=names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1:,} more",
        set=None if options.dry_run else into,
        set_name=into.name,
        set_date=into.date,
        dry_run=options.dry_run,
        replace=options.replace,
        addendum=options.addendum,
        created_by_id=user_id,
        file_count=len(names),
        **{owner.kind: owner},
    )


def set_of(job: ImportJob) -> DocumentSet:
    """For a dry run, the set as it would be, which is not saved."""
    return job.set or find_set(job.owner, job.set_name, job.set_date)


def check_running(job: ImportJob) -> None:
    if not fetch_rows("SELECT true FROM search_importjob WHERE id = %s AND finished_at IS NULL", [job.pk]):
        raise Stopped


@contextmanager
def writing(job: ImportJob) -> Iterator[None]:
    """A transaction of a running job. Nothing of its library or project is deleted or undone meanwhile."""
    with transaction.atomic():
        take_turn([job.owner.pk], shared=True)
        check_running(job)
        yield


@contextmanager
def with_turn(job: ImportJob) -> Iterator[None]:
    """A transaction in which nothing else writes to the job's library or project. The job is read anew."""
    with long_statements(), transaction.atomic():
        take_turn([job.owner.pk])
        try:
            job.refresh_from_db()
        except ImportJob.DoesNotExist:
            raise NotFound("No import has this id.") from None
        yield


@contextmanager
def job_lock(job_id: UUID) -> Iterator[bool]:
    """Try to take the lock that whoever runs a job holds. PostgreSQL frees it when that process dies."""
    key = int.from_bytes(job_id.bytes[:8], signed=True)
    # Keep-alives let the server notice in about a minute that a host has vanished.
    [(taken, *_)] = fetch_rows(
        "SELECT pg_try_advisory_lock(%s::bigint), set_config('tcp_keepalives_idle', '30', false),"
        " set_config('tcp_keepalives_interval', '5', false)",
        [key],
    )
    try:
        yield taken
    finally:
        with suppress(Error), connection.cursor() as cursor:
            if taken:
                cursor.execute("SELECT pg_advisory_unlock(%s::bigint)", [key])


def finish(job: ImportJob, error: str = "") -> None:
    """A job ends once, and its report then stays as it is."""
    with suppress(Stopped), writing(job):
        job.files.filter(status=ImportedFile.Status.RUNNING).update(
            status=ImportedFile.Status.FAILED, error="The import stopped while reading this file."
        )
        failed = (
            error
            or job.files.filter(status=ImportedFile.Status.FAILED).exists()
            or job.sections.filter(outcome=Outcome.HELD).exists()
        )
        job.status = ImportJob.Status.FAILED if failed else ImportJob.Status.DONE
        job.error, job.finished_at = error, timezone.now()
        job.save(update_fields=["status", "error", "finished_at"])
        drop_if_unused(job)
        if error or not job.dry_run:
            job.uploads.all().delete()
    sweep()


def cancel(job: ImportJob) -> None:
    """Whoever runs the job finds it finished before its next write, and stops."""
    with with_turn(job):
        if job.finished_at:
            raise InvalidInput("This import has finished already.")
        finish(job, CANCELLED)


def sweep() -> None:
    """Remove old dry runs, and the files that nothing uses."""
    ImportJob.objects.filter(dry_run=True, finished_at__lt=timezone.now() - _DRY_RUNS_KEPT).delete()
    SourceFile.objects.remove_unused()


def close_abandoned() -> None:
    """Fail the jobs of commands that were killed. With no uploads, no worker could take them up."""
    running = ImportJob.objects.filter(status=ImportJob.Status.RUNNING, uploads=None)
    for job in running.select_related("library", "project"):
        with job_lock(job.pk) as taken:
            if taken:
                finish(job, INTERRUPTED)
