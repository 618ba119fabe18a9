"""Prepared statements that run while Python works, in libpq's pipeline mode.

psycopg's own pipeline asks for results only once they are needed, and so still waits a round trip for them.
"""

import select
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import psycopg
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import InFailedSqlTransaction, error_from_result
from psycopg.pq import ExecStatus, Format, PipelineStatus
from psycopg.pq.abc import PGresult

Parameters = Sequence[Any] | dict[str, Any]
Rows = list[tuple[Any, ...]]
# What came back for a statement: empty until then.
_Results = list[PGresult | psycopg.Error]

# A few statements are written for the occasion.
_MOST_PREPARED = 200


class _Prepared:
    def __init__(self, name: bytes, driver: psycopg.Connection[Any]) -> None:
        self.name = name
        self._transformer, self._has_loaders = Transformer(driver), False

    def load(self, result: PGresult) -> Rows:
        self._transformer.set_pgresult(result, set_loaders=not self._has_loaders, format=Format.BINARY)
        self._has_loaders = True
        rows = self._transformer.load_rows(0, result.ntuples, tuple)
        result.clear()
        return rows


class Pipeline:
    """psycopg must not use the connection until `drain`, nor prepare statements: it would deallocate all."""

    def __init__(self, driver: psycopg.Connection[Any]) -> None:
        self.driver, self._libpq = driver, driver.pgconn
        self._transformer = Transformer(driver)
        self._prepared: dict[tuple[Any, ...], _Prepared] = {}
        self._unanswered: deque[_Results] = deque()
        # Why the transaction has failed, if it has.
        self._failure: psycopg.Error | None = None

    def send(self, sql: str, parameters: Parameters = ()) -> Callable[[], Rows]:
        """One statement, with the placeholders `%s` or `%(name)s`. Call the result, once, for its rows."""
        names = tuple(parameters) if isinstance(parameters, dict) else ()
        values = list(parameters.values()) if isinstance(parameters, dict) else parameters
        dumped = self._transformer.dump_sequence(values, [PyFormat.AUTO] * len(values))
        key = (sql, names, self._transformer.types or ())
        prepared = self._prepared.get(key) or self._prepare(*key)
        self._libpq.enter_pipeline_mode()
        self._libpq.send_query_prepared(prepared.name, dumped, self._transformer.formats, Format.BINARY)
        return partial(self._rows, prepared, self._sync())

    def send_command(self, command: bytes) -> None:
        """One that fails only with the connection, as BEGIN does."""
        self._libpq.enter_pipeline_mode()
        self._libpq.send_query_params(command, None)
        self._sync()

    def drain(self) -> None:
        while self._unanswered:
            self._receive()
        if not self.driver.closed and self._libpq.pipeline_status != PipelineStatus.OFF:
            self._libpq.exit_pipeline_mode()

    def _sync(self) -> _Results:
        self._libpq.pipeline_sync()
        results: _Results = []
        self._unanswered.append(results)
        while self._libpq.flush():
            self._wait(select.POLLIN | select.POLLOUT)
        return results

    def _rows(self, prepared: _Prepared, results: _Results) -> Rows:
        while not results:
            self._receive()
        return prepared.load(_checked(results[0]))

    def _receive(self) -> None:
        """For the oldest statement that is unanswered."""
        results = self._unanswered.popleft()
        try:
            while (result := self._next_result()) is None or result.status != ExecStatus.PIPELINE_SYNC:
                # A statement that succeeds may still fail to commit, and the last result counts.
                results[:] = [self._outcome(result)] if result is not None else results
        except psycopg.OperationalError as lost:
            self.driver.close()
            results[:] = [lost]

    def _prepare(self, sql: str, names: tuple[str, ...], types: tuple[int, ...]) -> _Prepared:
        self.drain()
        if len(self._prepared) >= _MOST_PREPARED:
            _checked(self._outcome(self._libpq.exec_(b"DEALLOCATE ALL")))
            self._prepared.clear()
        marks = tuple(f"${number}" for number in range(1, len(types) + 1))
        numbered = sql % (dict(zip(names, marks, strict=True)) if names else marks)
        prepared = _Prepared(b"specr_%d" % len(self._prepared), self.driver)
        _checked(self._outcome(self._libpq.prepare(prepared.name, numbered.encode(), types)))
        self._prepared[sql, names, types] = prepared
        return prepared

    def _outcome(self, result: PGresult) -> PGresult | psycopg.Error:
        """A statement that fails because one before it did gets that one's error, which may be unread."""
        if result.status != ExecStatus.FATAL_ERROR:
            self._failure = None
            return result
        error = error_from_result(result)
        if not (self._failure and isinstance(error, InFailedSqlTransaction)):
            # Without a code, it comes from libpq and not from the server.
            self._failure = error if error.sqlstate else psycopg.OperationalError(str(error))
        return self._failure

    def _next_result(self) -> PGresult | None:
        while self._libpq.is_busy():
            self._wait(select.POLLIN)
        if (result := self._libpq.get_result()) is None and self.driver.closed:
            raise psycopg.OperationalError("The connection is lost.")
        return result

    def _wait(self, events: int) -> None:
        socket = select.poll()
        socket.register(self._libpq.socket, events)
        try:
            socket.poll()
        except BaseException:
            # After Ctrl-C, nothing is to wait for the statement.
            self.driver.close()
            raise
        self._libpq.consume_input()


def _checked(outcome: PGresult | psycopg.Error) -> PGresult:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
