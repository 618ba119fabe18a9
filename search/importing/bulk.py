"""Bulk writing, which the ORM does slowly or not at all."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from django.apps import apps
from django.db import InterfaceError, OperationalError, connection
from django.db.models import Model
from psycopg.errors import ProgramLimitExceeded

_FEW_ROWS = 2000


def copy_into(model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows of the named fields with one COPY."""
    statement, types = _copy_statement(model, *names)
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as copy:
        copy.set_types(types)
        for row in rows:
            copy.write_row(row)


@cache
def _copy_statement(model: type[Model], *names: str) -> tuple[str, list[str]]:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    columns = ", ".join(connection.ops.quote_name(field.column) for field in fields)
    types = [field.db_type(connection).partition("(")[0] for field in fields]
    return f"COPY {model._meta.db_table} ({columns}) FROM STDIN (FORMAT BINARY)", types


def is_outage(error: Exception) -> bool:
    """Whether the trouble is the database's own rather than the data's, and so worth another try."""
    is_too_big = isinstance(error.__cause__, ProgramLimitExceeded)
    return isinstance(error, OperationalError | InterfaceError) and not is_too_big


def refresh_statistics(rows_written: int) -> None:
    """Autovacuum would get to it within minutes, during which searches are planned for smaller tables."""
    with connection.cursor() as cursor:
        # Every search for a phrase would read the GIN index's list of new rows from end to end.
        cursor.execute(
            "SELECT gin_clean_pending_list(oid) FROM pg_class"
            " WHERE oid = 'paragraph_search_vector'::regclass AND pg_has_role(relowner, 'USAGE')"
        )
        cursor.execute("SELECT reltuples FROM pg_class WHERE oid = 'search_paragraph'::regclass")
        if rows_written <= max(_FEW_ROWS, cursor.fetchone()[0] / 10):
            return
        tables = (model._meta.db_table for model in apps.get_app_config("search").get_models())
        # A fifth of the usual sample serves until autovacuum takes its own.
        cursor.execute(f"SET LOCAL default_statistics_target = 20; ANALYZE (SKIP_LOCKED) {', '.join(tables)}")
