from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

import search
from search.importing.local import import_paths
from search.models import ImportJob, Library
from search.scope import owner_to_write
from specr.commands import DatabaseCommand

FOLDER = Path(search.__file__).parent / "samples"
TUTORIAL = FOLDER / "tutorial"
SEARCH_TO_TRY = "how many years is the sealant warranty"


class Command(DatabaseCommand):
    help = "Load five sample sections into the library Samples, or copy the tutorial's files to a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--copy",
            type=Path,
            metavar="FOLDER",
            help="Copy the tutorial's two sets and its addendum to this folder, and load nothing.",
        )

    def handle(self, *args: Any, copy: Path | None, **options: Any) -> None:
        if copy:
            self._copy_tutorial(copy)
        else:
            self._load_library()

    def _copy_tutorial(self, folder: Path) -> None:
        copies = {source: folder / source.name for source in sorted(TUTORIAL.iterdir())}
        try:
            for source, target in copies.items():
                if target.exists() and target.read_bytes() != source.read_bytes():
                    raise CommandError(f"{target} already exists with other content. Choose another folder.")
            folder.mkdir(parents=True, exist_ok=True)
            for source, target in copies.items():
                target.write_bytes(source.read_bytes())
                self.stdout.write(str(target))
        except OSError as error:
            raise CommandError(f"The files could not be copied to {folder}: {error.strerror}.") from None

    def _load_library(self) -> None:
        # A user may have a library of the same name.
        ours = Library.objects.filter(name="Samples", created_by=None).first()
        library = ours or owner_to_write(self.caller, Library, "Samples")
        # What a user has imported over a sample stays.
        present = set(library.specs.exclude(current=None).values_list("section", flat=True))
        missing = [
            path for path in sorted(FOLDER.glob("*.sec")) if path.stem.replace("_", " ") not in present
        ]
        if missing and import_paths(library, missing).status != ImportJob.Status.DONE:
            raise CommandError("The samples could not be loaded. For the cause, open Imports in admin.")
        self.stdout.write(f"The library Samples has {library.specs.exclude(current=None).count()} sections.")
        self.stdout.write(f"A search to try: {SEARCH_TO_TRY}")
