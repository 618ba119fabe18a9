from typing import Any

from search.importing.worker import work
from specr.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Import uploads as they come. `specr serve` runs one itself; any number may share a database."

    def handle(self, *args: Any, **options: Any) -> None:
        work()
