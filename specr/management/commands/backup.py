from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from specr.postgres.backup import back_up


# Not a DatabaseCommand: a backup taken before an upgrade must not migrate first.
class Command(BaseCommand):
    help = "Back up all data to one file. The server may keep running."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="The file to write.")
        parser.add_argument("--replace", action="store_true", help="Overwrite the file if it exists.")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        try:
            if file.exists() and not file.is_file():
                raise CommandError(f"{file} is not a file. Name the file to write.")
            if file.exists() and file.stat().st_size and not replace:
                raise CommandError(f"{file} exists. Choose another name, or pass --replace.")
            back_up(file.resolve())
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file} ({file.stat().st_size:,} bytes).")
