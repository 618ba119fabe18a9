"""Runs an import job. What is done is recorded as it is done, so an interrupted job can go on."""

import io
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from search.domain.tree import Document, UnreadableFile
from search.importing.bulk import refresh_statistics
from search.importing.inputs import Input, unpacked
from search.importing.jobs import Stopped, check_running, finish, writing
from search.importing.reader_process import ReaderProcess
from search.importing.sanitize import storable
from search.importing.sources import Source
from search.importing.withdrawals import Copies
from search.importing.writers import Writers
from search.limits import WRITERS
from search.models import ImportedFile, ImportedSection, ImportJob
from search.models.imports import Outcome
from search.readers.addendum.recognition import is_named_after_section
from specr.database import long_statements

# Called between steps with the files done, in fractions, and their total. It may raise to stop the job.
Watcher = Callable[[float, int], None]
_MOST_ERRORS_SHOWN = 20


class _PendingFile(NamedTuple):
    file: ImportedFile
    source: Source
    document: Future[Document]


def run_job(job: ImportJob, inputs: Sequence[Input], watch: Watcher) -> None:
    """Import the files in order. The caller holds the job's lock."""
    job.status, job.file_count = ImportJob.Status.RUNNING, sum(1 for _ in unpacked(inputs))
    with suppress(Stopped), long_statements():
        with writing(job):
            job.save(update_fields=["status", "file_count"])
        with closing(ReaderProcess()) as reader, closing(Writers()) as writers:
            run = _Run(job, reader, writers, watch)
            waiting = None
            # One file is read while those before it are written.
            for pending in _start_reading(job, inputs, reader):
                if waiting:
                    run.start_writing(waiting)
                waiting = pending
            if waiting:
                run.start_writing(waiting)
            run.catch_up()
        refresh_statistics(run.rows_written)
        nothing_to_read = not job.files.exclude(status=ImportedFile.Status.SKIPPED).exists()
        finish(job, "None of these files has a section that SpecR can read." if nothing_to_read else "")


def _start_reading(job: ImportJob, inputs: Sequence[Input], reader: ReaderProcess) -> Iterator[_PendingFile]:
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
        is_attachment = job.file_count > 1 and is_named_after_section(source.name)
        yield _PendingFile(
            file, source, reader.submit(found.name, content, job.addendum and not is_attachment)
        )


def _settle(file: ImportedFile, status: str, error: str = "") -> None:
    file.status, file.error = status, storable(error)
    with writing(file.job):
        file.save()


class _Claim(NamedTuple):
    """The file that gave a section first."""

    position: int
    name: str
    sha256: str


@dataclass
class _OpenFile:
    file: ImportedFile
    sections_left: int
    errors: list[str] = field(default_factory=list)

    def count_section(self, error: str = "") -> None:
        self.sections_left -= 1
        self.errors += [error] if error else []
        if not self.sections_left:
            shown, more = self.errors[:_MOST_ERRORS_SHOWN], len(self.errors) - _MOST_ERRORS_SHOWN
            shown += [f"{more:,} more sections failed."] if more > 0 else []
            _settle(
                self.file, ImportedFile.Status.FAILED if shown else ImportedFile.Status.DONE, " ".join(shown)
            )


class _Run:
    def __init__(self, job: ImportJob, reader: ReaderProcess, writers: Writers, watch: Watcher) -> None:
        self.job, self.reader, self.writers, self.watch = job, reader, writers, watch
        self.rows_written = 0
        self.files_done = 0.0
        self.writing: deque[tuple[_OpenFile, Future[ImportedSection | UnreadableFile]]] = deque()
        earlier = (
            job.sections.exclude(outcome=Outcome.WITHDRAWN)
            .order_by("pk")
            .values_list("section", "file__position", "file__name", "after__source__sha256")
        )
        self.claims = {row[0]: _Claim._make(row[1:]) for row in reversed(earlier)}
        # Before an interruption. A file gives each number only once.
        self.written = {(position, number) for number, position, *_ in earlier}
        self.copies = Copies(job)

    def start_writing(self, pending: _PendingFile) -> None:
        file, source = pending.file, pending.source
        self._wait_for(pending.document, lambda: self._show_reading(file))
        try:
            document = pending.document.result()
        except UnreadableFile as error:
            return _settle(file, ImportedFile.Status.FAILED, str(error))
        if twin := self._twin(file, source, document):
            return _settle(file, ImportedFile.Status.SKIPPED, f"It is the same file as {twin.name}.")
        file.section_count = len(document.sections)
        file.notices = [asdict(notice) | {"message": storable(notice.message)} for notice in document.notices]
        if not document.sections:
            return _settle(file, ImportedFile.Status.SKIPPED, "It holds no section.")
        with writing(self.job):
            file.save()

        opened = _OpenFile(file, file.section_count)
        left_over = self.copies.left_over({section.number for section in document.sections})
        for section in document.sections:
            if (file.position, section.number) in self.written:
                opened.count_section()
                continue
            if section.number in self.claims:
                # It is weighed against the other file's section, which must be stored by then.
                self.catch_up()
            self.claims.setdefault(section.number, _Claim(file.position, file.name, source.sha256))
            future = self.writers.submit(section, source, file, left_over.get(section.number, ()))
            self.writing.append((opened, future))
            self.catch_up(leave=2 * WRITERS)
        return None

    def catch_up(self, leave: int = 0) -> None:
        """Record the sections that are written, and wait until no more than `leave` are in hand."""
        while self.writing and (len(self.writing) > leave or self.writing[0][1].done()):
            opened, future = self.writing.popleft()
            self._wait_for(future)
            result = future.result()
            if isinstance(result, ImportedSection) and not self.job.dry_run:
                self.rows_written += result.added + result.changed + result.removed
            opened.count_section("" if isinstance(result, ImportedSection) else str(result))
            done = opened.file.position + 1 - opened.sections_left / opened.file.section_count
            self.files_done = max(self.files_done, done)

    def _wait_for(self, future: Future[Any], meanwhile: Callable[[], None] = lambda: None) -> None:
        self.watch(self.files_done, self.job.file_count)
        while not wait([future], timeout=0.2).done:
            check_running(self.job)
            meanwhile()
            self.watch(self.files_done, self.job.file_count)

    def _show_reading(self, file: ImportedFile) -> None:
        """A scan takes seconds for each page."""
        if (fraction := self.reader.fraction_read) > file.fraction_read:
            self.catch_up()
            file.fraction_read, self.files_done = fraction, file.position + fraction
            with writing(self.job):
                file.save()

    def _twin(self, file: ImportedFile, source: Source, document: Document) -> _Claim | None:
        claim = self.claims.get(document.sections[0].number) if document.sections else None
        return claim if claim and claim.position != file.position and claim.sha256 == source.sha256 else None
