"""Transactions and statements that the ORM has no words for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections
from django.db.models import BooleanField, Expression, F, Func, Subquery
from psycopg.pq import TransactionStatus

from specr.limits import LONG_STATEMENT_SECONDS
from specr.postgres.backend.base import DatabaseWrapper
from specr.postgres.backend.pipeline import Parameters, Rows


def _database() -> DatabaseWrapper:
    # Each use of the proxy `connection` looks this thread's own up again.
    return connections[DEFAULT_DB_ALIAS]  # type: ignore[return-value]


@contextmanager
def read_snapshot() -> Iterator[None]:
    """Read one state of the database, whatever is imported meanwhile. An open transaction serves.

    Nothing waits for its start or its end, as `atomic` would.
    """
    database = _database()
    if database.in_atomic_block or database.in_snapshot:
        yield
        return
    with database.wrap_database_errors:
        pipeline = database.open_pipeline()
        pipeline.send_command(b"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    database.in_snapshot = True
    try:
        yield
    finally:
        database.in_snapshot = False
        # A lost connection has ended it.
        with suppress(psycopg.OperationalError):
            pipeline.send_command(b"ROLLBACK")


@contextmanager
def long_statements() -> Iterator[None]:
    """Raise the statement time-out for bulk work."""
    pipeline = _database().open_pipeline()
    [(before, _)] = fetch_rows(
        "SELECT current_setting('statement_timeout'), set_config('statement_timeout', %s, false)",
        [f"{LONG_STATEMENT_SECONDS}s"],
        prepared=False,
    )
    try:
        yield
    finally:
        pipeline.drain()
        driver = pipeline.driver
        # A failed transaction takes the setting back by itself.
        if not driver.closed and driver.info.transaction_status != TransactionStatus.INERROR:
            driver.execute("SELECT set_config('statement_timeout', %s, false)", [before])


def fetch_first_rows(sql: str, parameters: Sequence[Any]) -> Rows:
    """A request's first statement, which may run twice. It stands in for Django's check of the connection."""
    _database().health_check_done = True  # type: ignore[attr-defined]
    try:
        return fetch_rows(sql, parameters)
    except OperationalError:
        if not (connection.connection and connection.connection.closed):
            raise
        connection.close()
        return fetch_rows(sql, parameters)


def fetch_rows(sql: str, parameters: Parameters = (), *, prepared: bool = True) -> Rows:
    """Run a statement, prepared once for each connection and with binary results.

    With `prepared=False` it is planned afresh, as it must be if the best plan depends on the parameters.
    """
    if prepared:
        return start_statement(sql, parameters)()
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.rownumber is not None else []


def start_statement(sql: str, parameters: Parameters = ()) -> Callable[[], Rows]:
    """Have the database run a prepared statement while the caller works. Call the result for the rows."""
    database = _database()
    if database.queries_logged:
        database.queries_log.append({"sql": sql, "time": "0"})
    with database.wrap_database_errors:
        pipeline = database.open_pipeline()
        # In `atomic`, psycopg begins and ends the transaction, and knows nothing of the pipeline.
        if database.in_atomic_block and pipeline.driver.info.transaction_status == TransactionStatus.IDLE:
            pipeline.send_command(b"BEGIN")
        rows = pipeline.send(sql, parameters)
        if database.in_atomic_block:
            pipeline.drain()
    return database.wrap_database_errors(rows)


def take_lock(name: str) -> None:
    """Wait until no other transaction holds a lock of this name, and hold it until this one ends."""
    fetch_rows("SELECT pg_advisory_xact_lock(hashtext(%s))", [name], prepared=False)


def has_id(ids: Expression | Subquery, field: str = "id") -> Func:
    return Func(
        F(field), ids, template="%(expressions)s)", arg_joiner=" = ANY (", output_field=BooleanField()
    )
