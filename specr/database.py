"""Transactions and statements that the ORM has no words for."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections, transaction
from django.db.models import BooleanField, Expression, F, Func, Subquery

from specr.limits import LONG_STATEMENT_SECONDS


def _driver(database: Any = connection) -> psycopg.Connection[Any]:
    database.close_if_health_check_failed()
    database.ensure_connection()
    return database.connection


@contextmanager
def read_snapshot() -> Iterator[None]:
    """Read one state of the database, whatever is imported meanwhile. An open transaction serves."""
    if connection.in_atomic_block:
        yield
        return
    driver = _driver()
    # Set on the driver, these travel with BEGIN and cost no round trip of their own.
    driver.isolation_level, driver.read_only = psycopg.IsolationLevel.REPEATABLE_READ, True
    try:
        with transaction.atomic():
            yield
    finally:
        if not driver.closed:
            driver.isolation_level = driver.read_only = None


@contextmanager
def long_statements() -> Iterator[None]:
    """Raise the statement time-out for bulk work."""
    driver = _driver()
    [(before, _)] = fetch_rows(
        "SELECT current_setting('statement_timeout'), set_config('statement_timeout', %s, false)",
        [f"{LONG_STATEMENT_SECONDS}s"],
        prepared=False,
    )
    try:
        yield
    finally:
        # A failed transaction takes the setting back by itself.
        if not driver.closed and driver.info.transaction_status != psycopg.pq.TransactionStatus.INERROR:
            driver.execute("SELECT set_config('statement_timeout', %s, false)", [before])


def fetch_first_rows(sql: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    """A request's first statement, which may run twice. It stands in for Django's check of the connection."""
    connection.health_check_done = True  # type: ignore[attr-defined]
    try:
        return fetch_rows(sql, parameters)
    except OperationalError:
        if not (connection.connection and connection.connection.closed):
            raise
        connection.close()
        return fetch_rows(sql, parameters)


def fetch_rows(
    sql: str, parameters: Sequence[Any] | Mapping[str, Any] = (), *, prepared: bool = True
) -> list[tuple[Any, ...]]:
    """Run a statement, prepared once for each connection and with binary results.

    With `prepared=False` it is planned afresh, as it must be if the best plan depends on the parameters.
    """
    # Each use of the proxy `connection` looks this thread's own up again.
    database = connections[DEFAULT_DB_ALIAS]
    if prepared:
        binary = psycopg.Cursor(_driver(database))
        binary.format = psycopg.pq.Format.BINARY
        wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
    with wrap(binary) if prepared else database.cursor() as cursor:  # type: ignore[arg-type]
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.rownumber is not None else []


def take_lock(name: str) -> None:
    """Wait until no other transaction holds a lock of this name, and hold it until this one ends."""
    fetch_rows("SELECT pg_advisory_xact_lock(hashtext(%s))", [name], prepared=False)


def has_id(ids: Expression | Subquery, field: str = "id") -> Func:
    return Func(
        F(field), ids, template="%(expressions)s)", arg_joiner=" = ANY (", output_field=BooleanField()
    )
