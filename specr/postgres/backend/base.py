"""Django's PostgreSQL backend, with a pipeline beside the ORM on the same connection."""

from django.db.backends.postgresql import base

from specr.postgres.backend.pipeline import Pipeline


class DatabaseWrapper(base.DatabaseWrapper):
    pipeline: Pipeline | None = None
    # See `specr.database.read_snapshot`.
    in_snapshot = False

    def open_pipeline(self) -> Pipeline:
        self.close_if_health_check_failed()
        if self.connection is None:
            self.ensure_connection()
        if self.pipeline is None or self.pipeline.driver is not self.connection:
            self.pipeline = Pipeline(self.connection)
        return self.pipeline

    def ensure_connection(self) -> None:
        """Django calls this before each cursor and transaction, and when a request ends."""
        self._drain()
        super().ensure_connection()

    def is_usable(self) -> bool:
        self._drain()
        return super().is_usable()

    def _drain(self) -> None:
        if self.pipeline:
            self.pipeline.drain()
