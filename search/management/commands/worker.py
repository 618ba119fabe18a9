from typing import Any

from search.importing.worker import work
from specr.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Run a worker, which imports uploads, reindexes and embeds. `specr serve` already starts one."

    def handle(self, *args: Any, **options: Any) -> None:
        work()
