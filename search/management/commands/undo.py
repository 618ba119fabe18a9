from argparse import ArgumentParser
from typing import Any

from search.api.import_actions import redo_import, undo_import
from search.management.progress import counted
from specr.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Undo an import. Nothing is deleted, so you can redo it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("import_id", metavar="IMPORT_ID", help="The id that specr import printed.")
        parser.add_argument("--redo", action="store_true", help="Restore an import that was undone.")

    def handle(self, *args: Any, import_id: str, redo: bool, **options: Any) -> None:
        reply = (redo_import if redo else undo_import)(self.caller, {"id": import_id})
        job, changed = reply.data, counted(reply.meta["sectionsChanged"], "section")
        self.stdout.write(
            f"The import of {job['name']} is {'back in force' if redo else 'undone'}. That changed the"
            f" current text of {changed} in the {job['owner']['type']} {job['owner']['name']}."
        )
        if not redo:
            self.stdout.write(f"To redo it: specr undo --redo {job['id']}")
