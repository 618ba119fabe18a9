"""Uploads: stored with their job in one transaction, and imported by a worker."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from procrastinate import JobContext, RetryStrategy
from procrastinate.contrib.django import app
from procrastinate.exceptions import JobAborted

from search.importing.inputs import Input
from search.importing.jobs import Options, create_job, finish, job_lock, with_turn
from search.importing.ledger import UNNAMED
from search.importing.run_job import run_job
from search.importing.sources import Source, opener
from search.limits import MAX_JOB_STARTS
from search.models import ImportJob, Owner, Upload
from specr.database import long_statements
from specr.errors import InvalidInput


class JobIsTaken(Exception):
    """Another worker is running the job."""


def queue_import(owner: Owner, sources: Sequence[Source], options: Options, user_id: int | None) -> ImportJob:
    with long_statements(), transaction.atomic():
        job = create_job(owner, [source.name for source in sources], options, user_id)
        # In one order, so that two uploads of the same files cannot deadlock.
        keys = {source.sha256: source.keep() for source in sorted(sources, key=lambda source: source.sha256)}
        Upload.objects.bulk_create(
            Upload(job=job, file_id=keys[source.sha256], name=source.name) for source in sources
        )
        _queue(job)
    return job


def apply_dry_run(dry_run: ImportJob, user_id: int | None) -> ImportJob:
    """Import the files of a dry run, without sending them again."""
    with with_turn(dry_run):
        names = list(dry_run.uploads.order_by("pk").values_list("name", flat=True))
        if not (dry_run.dry_run and dry_run.finished_at and names):
            raise InvalidInput("Only a finished preview (dry run) can be imported, and only once.")
        is_named = not dry_run.set_name.startswith(UNNAMED)
        options = Options(
            dry_run.set_name if is_named else "",
            dry_run.set_date,
            replace=dry_run.replace,
            addendum=dry_run.addendum,
        )
        job = create_job(dry_run.owner, names, options, user_id)
        dry_run.uploads.update(job=job)
        _queue(job)
    return job


def _queue(job: ImportJob) -> None:
    # One owner's uploads run in order, so an addendum is never overtaken by the issue before it.
    import_upload.configure(lock=str(job.owner.pk)).defer(job_id=str(job.pk))


@app.task(name="import_upload", pass_context=True, retry=RetryStrategy(linear_wait=1))
def import_upload(context: JobContext, /, job_id: str) -> None:
    """A bad file is no error here. What is raised is an interruption, and the job goes on later."""

    def stop_if_asked(done: float, total: int) -> None:
        if context.should_abort():
            raise JobAborted

    with job_lock(UUID(job_id)) as taken:
        if not taken:
            raise JobIsTaken
        job = (
            ImportJob.objects.filter(pk=job_id, finished_at=None)
            .select_related("library", "project", "set")
            .first()
        )
        if job and context.job.attempts >= MAX_JOB_STARTS:
            finish(
                job, f"The import was given up after {MAX_JOB_STARTS} interruptions. The log has the cause."
            )
        elif job:
            uploads = job.uploads.select_related("file").order_by("pk")
            run_job(job, [Input(it.name, it.file.size, opener(it.file)) for it in uploads], stop_if_asked)
