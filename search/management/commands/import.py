import datetime
import os
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import transaction
from django.db.models import Prefetch

from search.importing.inputs import printable
from search.importing.jobs import Options
from search.importing.local import import_paths
from search.management.progress import counted, progress_bar
from search.models import ImportedFile, ImportedSection, ImportJob, Library, Project
from search.models.imports import Outcome
from search.scope import existing_owner, owner_to_write
from specr.commands import DatabaseCommand

_SKIPPED_LISTED = 3


def date(text: str) -> datetime.date:
    """argparse names this function in its message."""
    return datetime.date.fromisoformat(text)


class Command(DatabaseCommand):
    help = "Import Word, PDF, SpecsIntact and text files. Earlier text is kept."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="A file, folder or ZIP.")
        owner = parser.add_mutually_exclusive_group(required=True)
        owner.add_argument(
            "--library", metavar="NAME", help="The library's name or id. A new name creates it."
        )
        owner.add_argument(
            "--project", metavar="NAME", help="The project's name or id. A new name creates it."
        )
        parser.add_argument(
            "--set", default="", metavar="NAME", help='The set that the files belong to, such as "Bid Set".'
        )
        parser.add_argument(
            "--date", type=date, metavar="YYYY-MM-DD", help="The date of a new set. The default is today."
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="Show what would change, and store nothing."
        )
        parser.add_argument(
            "--replace", action="store_true", help="Replace a stored section even if the file looks partial."
        )
        parser.add_argument("--addendum", action="store_true", help="Read every file as an addendum.")

    def handle(self, *args: Any, paths: list[Path], library: str | None, project: str, **given: Any) -> None:
        if not any(map(os.path.lexists, paths)):
            raise CommandError(f"There is no such file or folder: {printable(', '.join(map(str, paths)))}")
        options = Options(**{name: given[name] for name in ("set", "date", "dry_run", "replace", "addendum")})
        model: Any = Project if library is None else Library
        name = project if library is None else library
        # A dry run leaves neither its report nor a new library or project.
        with transaction.atomic() if options.dry_run else nullcontext():
            owner = existing_owner(self.caller, model, name) or owner_to_write(self.caller, model, name)
            with progress_bar("Importing", "files") as watch:
                job = import_paths(owner, paths, watch, options)
            self._report(job, verbose=given["verbosity"] > 1)
            if options.dry_run:
                transaction.set_rollback(True)

    def _report(self, job: ImportJob, *, verbose: bool) -> None:
        files = job.files.prefetch_related(Prefetch("sections", ImportedSection.objects.order_by("section")))
        skipped = [file for file in files if file.status == ImportedFile.Status.SKIPPED]
        folded = skipped if len(skipped) > _SKIPPED_LISTED and not verbose else []
        for file in files:
            if not (folded and file.status == ImportedFile.Status.SKIPPED):
                for line in _file_lines(file, verbose):
                    self.stdout.write(printable(line))
        if folded:
            self.stdout.write(
                printable(f"Skipped {len(folded):,} files, such as {folded[0].name}; -v 2 lists them.")
            )
        sections = [section for file in files for section in file.sections.all()]
        for line in _summary(job, sections):
            self.stdout.write(printable(line))
        self.stdout.flush()
        failures = [file for file in files if file.status == ImportedFile.Status.FAILED]
        for file in failures:
            self.stderr.write(printable(f"{file.name}: {file.error}"))
        problems = [job.error] if job.error else []
        if failures and not job.error:
            problems.append(f"{len(failures):,} of {counted(job.file_count, 'file')} failed.")
        if held := sum(section.outcome == Outcome.HELD for section in sections):
            problems.append(
                f"{counted(held, 'section')} {'would be ' if job.dry_run else ''}held, so the stored text"
                " stays current. Import again with --replace, or decide under Imports in admin."
            )
        if problems:
            raise CommandError(" ".join(problems))


def _summary(job: ImportJob, sections: list[ImportedSection]) -> Iterator[str]:
    counts = Counter(section.outcome for section in sections)
    outcomes = ", ".join(
        f"{counts[outcome]:,} {outcome.label.lower()}" for outcome in Outcome if counts[outcome]
    )
    if sections:
        yield f"Set: {job.set_name}, dated {job.set_date}."
    if superseded := sum(section.superseded for section in sections):
        yield f"For {counted(superseded, 'section')} a later set stays current; this fills in history."
    if sections and not job.dry_run:
        yield f"To undo this import: specr undo {job.pk}"
    paragraphs = counted(sum(section.paragraphs for section in sections), "paragraph")
    yield (
        f"{'Would import' if job.dry_run else 'Imported'} {counted(len(sections), 'section')}"
        f"{outcomes and f' ({outcomes})'} with {paragraphs} into the {job.owner.kind} {job.owner.name}."
    )


def _file_lines(file: ImportedFile, every_section: bool) -> Iterator[str]:
    sections = file.sections.all()
    if file.status == ImportedFile.Status.SKIPPED:
        yield f"{file.name}: Skipped. {file.error}"
    if file.section_count > 1 and sections:
        yield f"{file.name}: {file.section_count:,} sections"
    for section in sections:
        changes = f"{section.added:,} added, {section.changed:,} changed, {section.removed:,} removed"
        if section.outcome == Outcome.UPDATED:
            yield f"{section}: {changes}"
        elif section.outcome == Outcome.HELD:
            yield f"{section}: Held, from {file.name}. {section.reason} It would mean {changes}."
        elif section.outcome == Outcome.SET_ASIDE:
            kept = f'Kept as "{section.kept_as}"' if section.kept_as else "Kept, but not current"
            yield f"{section}: {kept}, from {file.name}. {section.reason}"
        elif section.outcome == Outcome.WITHDRAWN:
            yield f"{section}: Withdrawn. {section.reason}"
        elif every_section or (len(sections) > 1 and section.outcome == Outcome.NEW):
            yield f"{section}: {section.outcome}, {counted(section.paragraphs, 'paragraph')}"
    for notice in file.notices:
        yield f"{file.name}: {notice['message']}"
