from typing import Any

from django.core.management.commands import migrate
from django.db import connection

from specr.database import long_statements


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        """Commands and hosts that start together take turns."""
        with long_statements(), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(hashtext('specr migrate'))")
            try:
                super().handle(*args, **options)
            finally:
                cursor.execute("SELECT pg_advisory_unlock(hashtext('specr migrate'))")
