"""Querysets compiled once. Building and compiling one costs more than PostgreSQL takes to answer it."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from django.contrib.postgres.search import SearchQuery, SearchQueryField
from django.db.models import (
    BinaryField,
    Expression,
    Func,
    QuerySet,
    TextField,
    Value,
)
from django.db.models.functions import Cast
from numpy.typing import NDArray
from psycopg.sql import quote

from specr.database import start_statement
from specr.postgres.backend.pipeline import Rows


class Slot(Expression):
    """A parameter that gets its value each time the statement runs."""

    def __init__(self, name: str, cast: str) -> None:
        super().__init__(output_field=TextField())
        self.name, self.cast = name, cast

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return f"%s::{self.cast}", [self]


class LexemeQuery(SearchQuery):
    """A SearchQuery in tsquery's own syntax, over finished lexemes: `to_tsquery` would stem them again."""

    def __init__(self, tsquery: str | Slot) -> None:
        super().__init__(tsquery if isinstance(tsquery, Slot) else Cast(Value(tsquery), SearchQueryField()))

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **kwargs: Any) -> Any:
        return super().as_sql(compiler, connection, template="%(expressions)s")


class Statement:
    """Wraps a function that builds a `values_list` queryset with slots; call it with their values."""

    def __init__(self, build: Callable[[], QuerySet[Any, Any]]) -> None:
        self._build = build

    @cached_property
    def sql(self) -> str:
        """With its constants written out, so that they are parsed once too."""
        sql, parameters = self._build().query.sql_with_params()
        return sql.replace("%%", "%%%%") % tuple(
            f"%({item.name})s" if isinstance(item, Slot) else quote(item).replace("%", "%%")
            for item in parameters
        )

    def __call__(self, **values: Any) -> Rows:
        return self.start(**values)()

    def start(self, **values: Any) -> Callable[[], Rows]:
        return start_statement(self.sql, values)


def array_literal(items: Iterable[int | str]) -> str:
    """psycopg inspects every item of a list, and prepares a statement again for each width of integer."""
    return "{" + ",".join(map(str, items)) + "}"


class PackedIds(Func):
    """One value for the ids of all rows. A row for each costs more."""

    template = "string_agg(int8send(%(expressions)s), ''::bytea)"
    output_field = BinaryField()


def unpack_ids(packed: bytes | None) -> NDArray[np.int64]:
    return np.frombuffer(packed or b"", ">i8").astype(np.int64)
