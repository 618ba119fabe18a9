from typing import Any

from django.core.management import CommandError, CommandParser

from search.importing.embedding import embed_revisions
from search.importing.glossary import update_glossary
from search.importing.inputs import printable
from search.importing.reindex import reindex
from search.importing.reread import reread
from search.management.progress import counted, progress_bar
from search.management.reread_report import named, report_lines
from specr.commands import DatabaseCommand
from specr.embeddings import files as model_files
from specr.embeddings.model import load_model, why_no_model


class Command(DatabaseCommand):
    help = "Bring the search index, the embeddings, the reports and the built-in glossary up to date."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--reread",
            action="store_true",
            help="First read the stored source files again, and correct what an earlier release misread.",
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="With --reread, show what would change and store nothing."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["dry_run"] and not options["reread"]:
            raise CommandError("--dry-run needs --reread.")
        left = self._reread(options["dry_run"], options["verbosity"] > 1) if options["reread"] else 0
        if not options["dry_run"]:
            self._reindex(is_all_read=not left)
        if left:
            raise CommandError(f"{counted(left, 'section')} could not be corrected.")

    def _reread(self, dry_run: bool, in_full: bool) -> int:
        """How many were left as they are."""
        with progress_bar("Rereading", "sections") as watch:
            report = reread(watch, dry_run=dry_run)
        for line in report_lines(report, dry_run=dry_run, in_full=in_full):
            self.stdout.write(printable(line))
        for spec, reason in report.failures:
            self.stderr.write(printable(f"{named(spec)}: {reason}"))
        return len(report.failures)

    def _reindex(self, *, is_all_read: bool) -> None:
        update_glossary()
        with progress_bar("Reindexing", "sections") as watch:
            refreshed, failures = reindex(watch)
        if refreshed:
            self.stdout.write(f"Reindexed {counted(refreshed, 'section')}.")
        has_model = self._embed()
        for revision, reason in failures.items():
            self.stderr.write(printable(f"{named(revision.spec)}: {reason}"))
        if failures:
            raise CommandError(f"{counted(len(failures), 'section')} could not be brought up to date.")
        self.stdout.write(f"Everything {'is' if has_model and is_all_read else 'else is'} up to date.")

    def _embed(self) -> bool:
        """False if a model is wanted and there is none, which is no failure: search works without it."""
        model_files.download()
        if model := load_model():
            with progress_bar("Embedding", "sections") as watch:
                embedded = embed_revisions(model, watch)
            if embedded:
                self.stdout.write(f"Embedded {counted(embedded, 'section')}.")
        elif model_files.ENABLED:
            self.stderr.write(why_no_model())
            return False
        return True
