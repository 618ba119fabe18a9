from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from specr.commands import migrate_if_needed, pending_migrations
from specr.postgres.backup import holds_data, restore


class Command(BaseCommand):
    help = "Restore a backup into an empty installation, and upgrade it to this version."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="A file that specr backup wrote.")
        parser.add_argument("--replace", action="store_true", help="Discard any existing SpecR data.")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        if holds_data() and not replace:
            raise CommandError(
                "This database already holds SpecR data. Set SPECR_HOME to a new folder, or pass --replace "
                "to discard that data."
            )
        # A newer release's tables are not known, and so could not be replaced.
        pending_migrations()
        try:
            restore(file.resolve())
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        migrate_if_needed()
        self.stdout.write(f"Restored {file}.")
