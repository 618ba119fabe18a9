"""A page's rows from the database, each with its snippet."""

from collections.abc import Callable, Mapping
from typing import Any

from django.db.models import Case, F, Func, OuterRef, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Cast, Left

from search.engine.index.lexemes import END_OF_WORDS
from search.engine.query import tsquery
from search.engine.ranking.scoring import Ranking
from search.engine.results import snippets
from search.engine.results.passages import Passages, find_words
from search.engine.results.snippets import Marked, Snippet
from search.engine.statements import LexemeQuery, Slot, Statement, array_literal
from search.models import Paragraph
from search.models.paragraph import split
from specr.database import has_id
from specr.postgres.backend.pipeline import Rows

_PREVIEW_CHARACTERS = 200
# A row is the snippet, the start of the text below, the text, the UUID and these, as `Hit` has them.
_COLUMNS = ("node_type", "label", "path", "part", "page", "hidden")


def read_texts(ids: list[int], known: Mapping[int, str]) -> list[str]:
    """Reranking has read those of the first pages."""
    if unknown := [id for id in ids if id not in known]:
        known = {**known, **dict(_texts(ids=array_literal(unknown)))}
    return [known[id] for id in ids]


def start_marked_rows(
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
        for at, (id, text, found) in enumerate(zip(ids, texts, candidates, strict=True)):
            _, headline, below, *columns = rows[id]
            if at in passages.whole:
                marks = highlighter.in_headline(text, headline)
            else:
                spans = sorted([span for span, word in found.items() if word in marked])
                marks = highlighter.in_words(text, spans, headline)
            answers = snippets.quantities(headline, asked) if headline else ()
            finished.append((*_snippet(snippets.shorten(text, marks, answers), below), text, *columns))
        return finished

    return finish


def read_plain_rows(ids: list[int], sought: str | None) -> Rows:
    """With nothing sought, they have no snippet."""
    rows = {row[0]: row for row in (_bare_rows if sought is None else _plain_rows)(ids=array_literal(ids))}
    finished = []
    for _, text, below, *columns in map(rows.__getitem__, ids):
        excerpt = snippets.shorten(text, snippets.substring_marks(text, sought)) if sought else ""
        finished.append((*_snippet(excerpt, below), text, *columns))
    return finished


def _snippet(excerpt: Marked, below: str | None) -> tuple[Snippet, str]:
    if not below:
        return Snippet(excerpt), ""
    if len(below) > _PREVIEW_CHARACTERS:
        below = below[:_PREVIEW_CHARACTERS].rsplit(" ", 1)[0] + " …"
    below = snippets.unmarked(below)
    return Snippet(f"{excerpt} — {below}"), below


def _rows(*first: Any) -> QuerySet[Paragraph, Any]:
    return Paragraph.objects.filter(has_id(_IDS)).values_list(
        "id", *first, Cast("uuid", TextField()), *_COLUMNS
    )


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
