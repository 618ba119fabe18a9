"""The rows of one page, with their snippets."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import Case, F, Func, OuterRef, QuerySet, Subquery, TextField, When
from django.db.models.functions import Left

from search.domain.wording import Span
from search.engine.index.corpus import DocIds, is_among
from search.engine.index.selection import SpecInfo
from search.engine.query import tsquery
from search.engine.query.expansion import ExpandedQuery, Substitution
from search.engine.ranking.scoring import Ranking
from search.engine.results import passages, snippets
from search.engine.results.passages import VariantImpacts
from search.engine.results.snippets import Marked, Snippet
from search.engine.results.substitutes import needed_substitutes
from search.engine.statements import LexemeQuery, Slot, Statement, array_literal
from search.models import Paragraph
from specr.database import has_id

_PREVIEW_CHARACTERS = 200


class Hit(NamedTuple):
    spec: SpecInfo
    snippet: Snippet
    # For a heading, the start of the first paragraph below it. The snippet ends with this too.
    below: str
    rank: float
    missing: list[str]
    copies: int
    substitutes: list[Substitution]
    # The rest are the paragraph's columns.
    uuid: UUID
    text: str
    node_type: str
    label: str
    path: list[str]
    part: int | None
    page: int | None
    hidden: bool


class _Row(NamedTuple):
    excerpt: Marked
    below: str
    columns: Sequence[Any]


def fetch_hits(
    ranking: Ranking, sought: str, cited: DocIds, start: int, stop: int, *, explained: bool = True
) -> list[Hit]:
    """With no terms in the query, `sought` is marked as a substring.

    Unless `explained`, hits have no snippet and name no missing terms, which are most of their cost.
    """
    corpus, expanded = ranking.corpus, ranking.expanded
    places, ranks, texts = ranking.page(start, stop)
    if not len(docs := ranking.docs[places]):
        return []
    ids = corpus.ids[docs].tolist()
    missing: list[list[str]] = [[] for _ in ids]
    if not explained:
        rows = {row[0]: _Row("", "", row[1:]) for row in _bare_rows(ids=array_literal(ids))}
    elif expanded.terms:
        impacts = [
            [each.postings.impacts_at(docs).tolist() for each in term.variants] for term in expanded.terms
        ]
        rows = _with_headlines(ranking, docs, _read_texts(ids, texts), impacts)
        missing = _missing(expanded, impacts, is_among(docs, cited).tolist())
    else:
        rows = {
            id: _row(snippets.mark_substring(columns[1], sought), below, columns)
            for id, below, *columns in _plain_rows(ids=array_literal(ids))
        }
    specs = [corpus.specs[place] for place in corpus.spec_places(docs).tolist()]
    copies = [1] * len(ids) if ranking.copies is None else ranking.copies[places].tolist()
    substitutes: list[list[Substitution]] = [[] for _ in ids]
    for substitution, needed in needed_substitutes(corpus, expanded, docs).items():
        for place in np.flatnonzero(needed).tolist():
            substitutes[place].append(substitution)
    return [
        Hit(spec, Snippet(f"{marked} — {below}" if below else marked), below, *about, *columns)
        for (marked, below, columns), spec, *about in zip(
            map(rows.__getitem__, ids), specs, ranks.tolist(), missing, copies, substitutes, strict=True
        )
    ]


def _read_texts(ids: list[int], known: Mapping[int, str]) -> dict[int, str]:
    """In the order asked. Reranking has read those of the first pages."""
    if unknown := [id for id in ids if id not in known]:
        known = {**known, **dict(_texts(ids=array_literal(unknown)))}
    return {id: known[id] for id in ids}


def _with_headlines(
    ranking: Ranking, docs: DocIds, texts: dict[int, str], impacts: VariantImpacts
) -> dict[int, _Row]:
    highlighter, asked = snippets.Highlighter(ranking.expanded), ranking.reranker.question.quantities
    cuts = dict(zip(texts, passages.cut_texts(ranking, docs, list(texts.values()), impacts), strict=True))
    found = _marked_rows(
        ids=array_literal(texts),
        words=array_literal(f'"{" ".join(pieces[1::2])}"' if pieces else "NULL" for pieces in cuts.values()),
        query=tsquery.any_lexeme(highlighter.lexemes),
    )
    rows = {}
    for id, headline, below, *columns in found:
        if pieces := cuts[id]:
            rows[id] = _row(highlighter.restore_words(headline, pieces), below, columns)
        else:
            marked = highlighter.restore(headline, texts[id])
            rows[id] = _row(marked, below, columns, snippets.quantities(headline, asked))
    return rows


def _missing(expanded: ExpandedQuery, impacts: VariantImpacts, is_cited: list[bool]) -> list[list[str]]:
    """The terms that each paragraph lacks. The place that a citation names lacks none."""
    missing: list[list[str]] = [[] for _ in is_cited]
    for term, by_variant in zip(expanded.terms, impacts, strict=True):
        for lacking, has_term in zip(missing, map(any, zip(is_cited, *by_variant, strict=True)), strict=True):
            if not has_term:
                lacking.append(term.label)
    return missing


def _row(marked: Marked, below: str | None, columns: Sequence[Any], answers: Sequence[Span] = ()) -> _Row:
    if below and len(below) > _PREVIEW_CHARACTERS:
        below = below[:_PREVIEW_CHARACTERS].rsplit(" ", 1)[0] + " …"
    return _Row(snippets.shorten(marked, answers), snippets.unmarked(below) if below else "", columns)


def _rows(*more: Func) -> QuerySet[Paragraph, Any]:
    below = Paragraph.objects.filter(
        revision=OuterRef("revision"),
        position__gt=OuterRef("position"),
        position__lte=OuterRef("end_position"),
        is_heading=False,
        hidden=False,
    )
    start = below.order_by("position").values_list(Left("text", _PREVIEW_CHARACTERS + 1))[:1]
    return _columns(*more, Case(When(is_heading=True, then=Subquery(start))))


def _columns(*more: Any) -> QuerySet[Paragraph, Any]:
    return Paragraph.objects.filter(has_id(_IDS)).values_list("id", *more, *Hit._fields[7:])


def _own_words() -> Func:
    place = Func(_IDS, F("id"), function="array_position")
    return Func(
        Slot("words", "text[]"),
        place,
        template="(%(expressions)s]",
        arg_joiner=")[",
        output_field=TextField(),
    )


_IDS = Slot("ids", "bigint[]")
_texts = Statement(lambda: Paragraph.objects.filter(has_id(_IDS)).values_list("id", "text"))
_bare_rows = Statement(_columns)
_plain_rows = Statement(_rows)
_marked_rows = Statement(
    lambda: _rows(snippets.headline(LexemeQuery(Slot("query", "tsquery")), _own_words()))
)
