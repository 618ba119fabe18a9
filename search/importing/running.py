"""Runs an import job. What is done is recorded as it is done, so an interrupted job can go on."""

import io
import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import asdict
from typing import NamedTuple

from django.db import InterfaceError, OperationalError
from psycopg.errors import ProgramLimitExceeded

from search.importing.bulk import refresh_statistics
from search.importing.inputs import Input, unpacked
from search.importing.jobs import finish
from search.importing.reader_process import ReaderProcess
from search.importing.sections import import_section
from search.importing.sources import Source
from search.importing.tidying import storable
from search.models import ImportedFile, ImportJob
from search.readers.tree import Document, Section, UnreadableFile
from specr.database import long_statements

logger = logging.getLogger(__name__)

# Called between steps with the files done, in fractions, and their total. It may raise to stop the job.
Watcher = Callable[[float, int], None]
_MOST_ERRORS_SHOWN = 20


class _Reading(NamedTuple):
    file: ImportedFile
    source: Source
    document: Future[Document]


def run_job(job: ImportJob, inputs: Sequence[Input], watch: Watcher) -> None:
    """Import the files in order. The caller holds the job's lock."""
    job.status, job.file_count = ImportJob.Status.RUNNING, sum(1 for _ in unpacked(inputs))
    job.save(update_fields=["status", "file_count"])
    with long_statements(), closing(ReaderProcess()) as reader:
        run = _Run(job, watch)
        waiting = None
        # One file is read while the one before it is written.
        for reading in _start_reading(job, inputs, reader):
            if waiting:
                run.import_file(waiting)
            waiting = reading
        if waiting:
            run.import_file(waiting)
        refresh_statistics(run.rows_written)
        nothing_to_read = not job.files.exclude(status=ImportedFile.Status.SKIPPED).exists()
        finish(job, "No file here holds a section that SpecR can read." if nothing_to_read else "")


def _start_reading(job: ImportJob, inputs: Sequence[Input], reader: ReaderProcess) -> Iterator[_Reading]:
    recorded = {file.position: file for file in job.files.all()}
    for position, found in enumerate(unpacked(inputs)):
        file = recorded.get(position) or ImportedFile(job=job, position=position, name=found.name)
        if file.status != ImportedFile.Status.RUNNING:
            continue
        if found.skipped:
            _settle(file, ImportedFile.Status.SKIPPED, found.skipped)
            continue
        try:
            content = found.read()
        except UnreadableFile as error:
            _settle(file, ImportedFile.Status.FAILED, str(error))
            continue
        source = Source(found.name.rpartition("/")[2], io.BytesIO(content))
        yield _Reading(file, source, reader.submit(found.name, content))


def _settle(file: ImportedFile, status: str, error: str = "") -> None:
    file.status, file.error = status, storable(error)
    file.save()


class _Claim(NamedTuple):
    """The file that gave a section first."""

    position: int
    name: str
    sha256: str


class _Run:
    def __init__(self, job: ImportJob, watch: Watcher) -> None:
        self.job, self.owner, self.watch = job, job.owner, watch
        self.rows_written = 0
        earlier = job.revisions.values_list(
            "spec__section", "file__position", "file__name", "spec__origin__file__sha256"
        )
        self.claims = {number: _Claim(*claim) for number, *claim in earlier}

    def import_file(self, reading: _Reading) -> None:
        file, source = reading.file, reading.source
        self.watch(file.position, self.job.file_count)
        while not wait([reading.document], timeout=0.2).done:
            self.watch(file.position, self.job.file_count)
        try:
            document = reading.document.result()
        except UnreadableFile as error:
            return _settle(file, ImportedFile.Status.FAILED, str(error))
        if twin := self._twin(file, source, document):
            return _settle(file, ImportedFile.Status.SKIPPED, f"It is the same file as {twin.name}.")

        file.section_count = len(document.sections)
        file.notices = [asdict(notice) | {"message": storable(notice.message)} for notice in document.notices]
        if not document.sections:
            return _settle(file, ImportedFile.Status.SKIPPED, "It holds no section.")
        file.save()
        errors = []
        for index, section in enumerate(document.sections):
            self.watch(file.position + index / file.section_count, self.job.file_count)
            try:
                self._import(section, file, source)
            except UnreadableFile as error:
                errors.append(str(error))
        if len(errors) > _MOST_ERRORS_SHOWN:
            errors[_MOST_ERRORS_SHOWN:] = [f"{len(errors) - _MOST_ERRORS_SHOWN} more sections failed."]
        return _settle(
            file, ImportedFile.Status.FAILED if errors else ImportedFile.Status.DONE, " ".join(errors)
        )

    def _twin(self, file: ImportedFile, source: Source, document: Document) -> _Claim | None:
        claim = self.claims.get(document.sections[0].number) if document.sections else None
        return claim if claim and claim.position != file.position and claim.sha256 == source.sha256 else None

    def _import(self, section: Section, file: ImportedFile, source: Source) -> None:
        if claim := self.claims.get(section.number):
            # Written before an interruption: a file gives each number only once.
            if claim.position == file.position:
                return
            raise UnreadableFile(
                f"Section {section.number} is in both {claim.name} and {file.name}. It was imported from the"
                " first; to replace it, import the second on its own."
            )
        try:
            revision = import_section(self.owner, section, source, file)
        except UnreadableFile:
            raise
        except Exception as error:
            # The database's own trouble is no fault of the file, and is worth another try.
            if isinstance(error, OperationalError | InterfaceError) and not isinstance(
                error.__cause__, ProgramLimitExceeded
            ):
                raise
            logger.exception("Section %r of %r could not be stored", section.number, file.name)
            raise UnreadableFile(
                f"Section {section.number} could not be stored; the log has the cause."
            ) from None
        self.claims[section.number] = _Claim(file.position, file.name, source.sha256)
        self.rows_written += revision.added + revision.changed + revision.removed
