"""The best matches by BM25F, with all that reranking reads about them from the database."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.contrib.postgres.search import SearchRank
from django.db.models import BooleanField, F, Func, OuterRef, QuerySet, Subquery, TextField
from django.db.models.functions import Coalesce

from search.engine.query import tsquery
from search.engine.query.expansion import ExpandedQuery
from search.engine.query.question import QUANTITY_LEXEMES
from search.engine.statements import LexemeQuery, Slot, Statement, array_literal
from search.models import Paragraph, ParagraphEmbedding
from specr.database import has_id

_ANY_QUANTITY = " | ".join(f"'{lexeme}':A" for lexeme in QUANTITY_LEXEMES)


class Window(NamedTuple):
    """Columns, with a value for each paragraph."""

    ids: Sequence[int]
    has_quantity: Sequence[bool]
    texts: Sequence[str]
    headings: Sequence[str | None]
    article_kinds: Sequence[str]
    # How many paragraphs back its parent stands, and how many stand below it.
    to_parent: Sequence[int]
    descendants: Sequence[int]
    vectors: Sequence[bytes | None] = ()


def start_window(ids: list[int], *, with_vectors: bool) -> Callable[[], Window]:
    statement = _with_vectors if with_vectors else _without_vectors
    read_rows = statement.start(ids=array_literal(ids))

    def finish() -> Window:
        rows = {row[0]: row for row in read_rows()}
        return Window(*zip(*map(rows.__getitem__, ids), strict=True))

    return finish


def start_covers(ids: list[int], expanded: ExpandedQuery) -> Callable[[], list[float]]:
    """Cover density of each term with the next. Its own statement runs while the rows are used."""
    if len(expanded.terms) < 2:
        return lambda: [0.0] * len(ids)
    read_rows = _covers.start(ids=array_literal(ids), pairs=tsquery.proximity(expanded))

    def finish() -> list[float]:
        covers: dict[int, float] = dict(read_rows())
        return [covers[id] for id in ids]

    return finish


@Statement
def _covers() -> QuerySet[Paragraph, Any]:
    rank = SearchRank(F("search_vector"), LexemeQuery(Slot("pairs", "tsquery")), cover_density=True)
    return Paragraph.objects.filter(has_id(Slot("ids", "bigint[]"))).values_list("id", rank)


def _rows(*more: Subquery) -> QuerySet[Paragraph, Any]:
    vector = F("search_vector")
    return Paragraph.objects.filter(has_id(Slot("ids", "bigint[]"))).values_list(
        "id",
        Func(vector, LexemeQuery(_ANY_QUANTITY), function="ts_match_vq", output_field=BooleanField()),
        "text",
        Func("path", template="%(expressions)s[cardinality(%(expressions)s)]", output_field=TextField()),
        "article_kind",
        F("position") - Coalesce("parent_position", "position"),
        F("end_position") - F("position"),
        *more,
    )


def _vector() -> Subquery:
    links = ParagraphEmbedding.objects.filter(revision=OuterRef("revision"), position=OuterRef("position"))
    return Subquery(links.values("embedding__vector"))


_without_vectors = Statement(_rows)
_with_vectors = Statement(lambda: _rows(_vector()))
