from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection

from specr.commands import migrate_if_needed
from specr.postgres.backup import restore


class Command(BaseCommand):
    help = "Load a backup into an empty database, and bring it up to this version."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="discard all that the database holds now")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        if connection.introspection.table_names() and not replace:
            raise CommandError(
                "This database is not empty. Set SPECR_HOME to a new folder, or pass --replace to discard "
                "all that it holds."
            )
        try:
            restore(file.resolve())
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        migrate_if_needed()
        self.stdout.write(f"Restored {file}.")
