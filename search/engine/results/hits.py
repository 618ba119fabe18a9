"""The rows of one page, with their snippets."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Case, F, Func, OuterRef, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Cast, Left

from search.engine.index.corpus import DocIds, is_among
from search.engine.index.lexemes import END_OF_WORDS
from search.engine.index.selection import SpecInfo
from search.engine.query import tsquery
from search.engine.query.expansion import ExpandedQuery, Substitution
from search.engine.ranking.scoring import Ranking
from search.engine.results import snippets
from search.engine.results.passages import Passages, VariantImpacts, choose_passages, find_words
from search.engine.results.snippets import Marked, Snippet
from search.engine.results.substitutes import needed_substitutes
from search.engine.statements import LexemeQuery, Slot, Statement, array_literal
from search.models import Paragraph
from search.models.paragraph import split
from specr.database import has_id
from specr.postgres.backend.pipeline import Rows

_PREVIEW_CHARACTERS = 200


class Hit(NamedTuple):
    spec: SpecInfo
    rank: float
    missing: list[str]
    copies: int
    substitutes: list[Substitution]
    snippet: Snippet
    # For a heading, the start of the first paragraph below it. The snippet ends with this too.
    below: str
    # The rest are the paragraph's columns.
    text: str
    uuid: str
    node_type: str
    label: str
    path: list[str]
    part: int | None
    page: int | None
    hidden: bool


def fetch_hits(
    ranking: Ranking, sought: str, cited: DocIds, start: int, stop: int, *, explained: bool = True
) -> list[Hit]:
    """With no terms in the query, `sought` is marked as a substring.

    Unless `explained`, hits have no snippet and name no missing terms, which are most of their cost.
    """
    corpus, expanded = ranking.corpus, ranking.expanded
    places, ranks, known = ranking.page(start, stop)
    if not len(docs := ranking.docs[places]):
        return []
    ids = corpus.ids.take(docs).tolist()
    missing: list[list[str]] = [[] for _ in ids]
    if explained and expanded.terms:
        impacts = [
            [each.postings.impacts_at(docs).tolist() for each in term.variants] for term in expanded.terms
        ]
        texts = _read_texts(ids, known)
        read_rows = _start_marking(ranking, ids, texts, choose_passages(ranking, docs, texts, impacts))
        missing = _missing(expanded, impacts, is_among(docs, cited).tolist())
    else:
        read_rows = partial(_plain, ids, sought if explained else None)
    specs = [corpus.specs[place] for place in corpus.spec_places(docs).tolist()]
    copies = [1] * len(ids) if ranking.copies is None else ranking.copies[places].tolist()
    substitutes: list[list[Substitution]] = [[] for _ in ids]
    for substitution, needed in needed_substitutes(corpus, expanded, docs).items():
        for place in np.flatnonzero(needed).tolist():
            substitutes[place].append(substitution)
    abouts = zip(specs, ranks.tolist(), missing, copies, substitutes, strict=True)
    return [Hit._make(about + row) for about, row in zip(abouts, read_rows(), strict=True)]


def _read_texts(ids: list[int], known: Mapping[int, str]) -> list[str]:
    """Reranking has read those of the first pages."""
    if unknown := [id for id in ids if id not in known]:
        known = {**known, **dict(_texts(ids=array_literal(unknown)))}
    return [known[id] for id in ids]


def _start_marking(
    ranking: Ranking, ids: list[int], texts: list[str], passages: Passages
) -> Callable[[], Rows]:
    """The database reads the rows while their words are found, and marks those while the caller works."""
    highlighter, asked = snippets.Highlighter(ranking.expanded), ranking.reranker.question.quantities
    query = tsquery.any_lexeme(highlighter.lexemes)
    read_rows = _marked_rows.start(
        ids=array_literal(ids),
        notated=array_literal([ids[at] for at in passages.with_notations]),
        whole=array_literal([ids[at] for at in passages.whole]),
        query=query,
    )
    candidates = [
        {} if at in passages.whole else find_words(text, passages.starts[at]) for at, text in enumerate(texts)
    ]
    words = " ".join({word for found in candidates for word in found.values()})
    read_words = _marked_words.start(id=ids[0], words=words, query=query)

    def finish() -> Rows:
        rows = {row[0]: row for row in read_rows()}
        marked = snippets.marked_words(read_words()[0][0])
        finished = []
        for at, (text, found, row) in enumerate(zip(texts, candidates, map(rows.get, ids), strict=True)):
            headline = row[1]
            if at in passages.whole:
                marks = highlighter.in_headline(text, headline)
            else:
                spans = sorted([span for span, word in found.items() if word in marked])
                marks = highlighter.in_words(text, spans, headline)
            answers = snippets.quantities(headline, asked) if headline else ()
            finished.append(_row(snippets.shorten(text, marks, answers), row[2], text) + row[3:])
        return finished

    return finish


def _plain(ids: list[int], sought: str | None) -> Rows:
    """With nothing sought, they have no snippet."""
    rows = {row[0]: row for row in (_bare_rows if sought is None else _plain_rows)(ids=array_literal(ids))}
    return [
        _row(snippets.shorten(text, snippets.substring_marks(text, sought)) if sought else "", below, text)
        + tuple(columns)
        for _, text, below, *columns in map(rows.__getitem__, ids)
    ]


def _missing(expanded: ExpandedQuery, impacts: VariantImpacts, is_cited: list[bool]) -> list[list[str]]:
    """The terms that each paragraph lacks. The place that a citation names lacks none."""
    missing: list[list[str]] = [[] for _ in is_cited]
    for term, by_variant in zip(expanded.terms, impacts, strict=True):
        for lacking, has_term in zip(missing, map(any, zip(is_cited, *by_variant, strict=True)), strict=True):
            if not has_term:
                lacking.append(term.label)
    return missing


def _row(excerpt: Marked, below: str | None, text: str) -> tuple[Snippet, str, str]:
    if not below:
        return Snippet(excerpt), "", text
    if len(below) > _PREVIEW_CHARACTERS:
        below = below[:_PREVIEW_CHARACTERS].rsplit(" ", 1)[0] + " …"
    below = snippets.unmarked(below)
    return Snippet(f"{excerpt} — {below}"), below, text


def _rows(*first: Any) -> QuerySet[Paragraph, Any]:
    columns = (Cast("uuid", TextField()), *Hit._fields[Hit._fields.index("uuid") + 1 :])
    return Paragraph.objects.filter(has_id(_IDS)).values_list("id", *first, *columns)


def _below() -> Case:
    below = Paragraph.objects.filter(
        revision=OuterRef("revision"),
        position__gt=OuterRef("position"),
        position__lte=OuterRef("end_position"),
        is_heading=False,
        hidden=False,
    )
    start = below.order_by("position").values_list(Left("text", _PREVIEW_CHARACTERS + 1))[:1]
    return Case(When(is_heading=True, then=Subquery(start)))


def _passage() -> Case:
    text = split(F("text"))
    notations = Func(text, Value(END_OF_WORDS), 2, function="split_part", output_field=TextField())
    whole, notated = (has_id(Slot(name, "bigint[]")) for name in ("whole", "notated"))
    return Case(When(whole, then=text), When(notated, then=notations))


_IDS = Slot("ids", "bigint[]")
_QUERY = LexemeQuery(Slot("query", "tsquery"))
_texts = Statement(lambda: Paragraph.objects.filter(has_id(_IDS)).values_list("id", "text"))
_bare_rows = Statement(lambda: _rows("text", Value("")))
_plain_rows = Statement(lambda: _rows("text", _below()))
_marked_rows = Statement(lambda: _rows(snippets.headline(_passage(), _QUERY), _below()))


@Statement
def _marked_words() -> QuerySet[Paragraph, Any]:
    """A queryset needs a row to stand on, and any serves."""
    one = Paragraph.objects.filter(pk=Slot("id", "bigint"))
    return one.values_list(snippets.headline(Slot("words", "text"), _QUERY))
