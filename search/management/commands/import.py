import os
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import IntegrityError
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from search.importing.inputs import printable
from search.importing.local import import_paths
from search.importing.reporting import file_reports, job_summaries
from search.models import ImportJob, Library, Project
from search.scope import owner_to_write
from specr.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Import SEC, Word, PDF and text files, folders and ZIPs. A section that is there is replaced."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        owner = parser.add_mutually_exclusive_group(required=True)
        owner.add_argument("--library", metavar="NAME", help="its name or id; made if need be")
        owner.add_argument("--project", metavar="NAME", help="its name or id; made if need be")

    def handle(
        self, *args: Any, paths: list[Path], library: str | None, project: str | None, **options: Any
    ) -> None:
        if not any(map(os.path.lexists, paths)):
            raise CommandError(f"There is no such file or folder: {printable(', '.join(map(str, paths)))}")
        owner = (
            owner_to_write(self.caller, Project, project or "")
            if library is None
            else owner_to_write(self.caller, Library, library)
        )
        console = Console(stderr=True)
        columns = ("Importing", BarColumn(), MofNCompleteColumn(), "files", TimeRemainingColumn())
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            task = progress.add_task("", total=None)
            try:
                job = import_paths(
                    owner, paths, lambda done, total: progress.update(task, completed=done, total=total)
                )
            except IntegrityError:
                if type(owner).objects.filter(pk=owner.pk).exists():
                    raise
                raise CommandError(f"The {owner.kind} {owner.name} was deleted during the import.") from None
        self._report(job, every_section=options["verbosity"] > 1)

    def _report(self, job: ImportJob, *, every_section: bool) -> None:
        files = file_reports(job.files.all())
        for file in files:
            for line in _file_lines(file, every_section):
                self.stdout.write(printable(line))
        [summary] = job_summaries([job])
        sections = summary["sectionCounts"]
        outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in sections.items() if count)
        self.stdout.write(
            f"Imported {_counted(sum(sections.values()), 'section')}{outcomes and f' ({outcomes})'} with"
            f" {_counted(summary['paragraphCounts']['total'], 'paragraph')} into the {job.owner.kind}"
            f" {job.owner.name}."
        )
        self.stdout.flush()
        failures = [file for file in files if file["status"] == "failed"]
        for file in failures:
            self.stderr.write(printable(f"{file['name']}: {file['error']}"))
        if job.status == ImportJob.Status.FAILED:
            raise CommandError(
                job.error or f"{len(failures):,} of {_counted(job.file_count, 'file')} failed."
            )


def _file_lines(file: dict[str, Any], every_section: bool) -> Iterator[str]:
    if file["status"] == "skipped":
        yield f"{file['name']}: Skipped. {file['error']}"
    if len(file["sections"]) > 1:
        yield f"{file['name']}: {len(file['sections']):,} sections"
    for section in file["sections"]:
        name = f"{section['section']} {section['title']}"
        if section["outcome"] == "updated":
            yield "{name}: {added:,} added, {changed:,} changed, {removed:,} removed".format(
                name=name, **section
            )
        elif every_section or (len(file["sections"]) > 1 and section["outcome"] == "new"):
            yield f"{name}: {section['outcome']}, {_counted(section['paragraphs'], 'paragraph')}"
    for notice in file["notices"]:
        yield f"{file['name']}: {notice['message']}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
