"""Where words stand side by side. The postings hold no positions, so this is a SearchQuery on the vector."""

from collections.abc import Callable
from typing import Any

import numpy as np
from django.db.models import Case, F, Func, Q, QuerySet, When
from numpy.typing import NDArray

from search.engine.index.corpus import Corpus, DocIds, is_among
from search.engine.index.lexemes import Lexemes
from search.engine.index.stored import ParagraphFlag
from search.engine.statements import (
    LexemeQuery,
    PackedIds,
    Slot,
    Statement,
    array_literal,
    unpack_ids,
)
from search.models import Paragraph
from search.models.paragraph import SEARCH_CONFIG
from specr.database import fetch_rows, has_id

OWN_TEXT = "A"
_ABOVE = "BCD"
ALL_FIELDS = OWN_TEXT + _ABOVE

Marks = NDArray[np.bool_]

# A vector keeps 255 positions of a word and none past 16,383, so this reads a text in overlapping pieces.
_IN_PIECES = f"""
SELECT id FROM search_paragraph, LATERAL (
    SELECT ARRAY(SELECT token FROM ts_parse('default', public.specr_split(text)) WHERE tokid <> 12) OFFSET 0
) AS parsed (tokens)
WHERE id = ANY (%(ids)s::bigint[]) AND EXISTS (
    SELECT FROM generate_series(1, cardinality(tokens), 50) AS start
    WHERE to_tsvector('{SEARCH_CONFIG}', array_to_string(tokens[start:start + 50 + %(words)s], ' '))
          @@ %(phrase)s::tsquery
)
"""


def quoted(lexeme: str) -> str:
    return "'" + lexeme.replace("\\", "\\\\").replace("'", "''") + "'"


def in_fields(lexemes: Lexemes, fields: str) -> str:
    """Several lexemes must share a field: positions run on from the text into the headings."""
    choices = fields if len(lexemes) > 1 else [fields]
    return " | ".join(" <-> ".join(f"{quoted(lexeme)}:{each}" for lexeme in lexemes) for each in choices)


def find_phrase(corpus: Corpus, lexemes: Lexemes, candidates: DocIds) -> Callable[[], tuple[Marks, Marks]]:
    """Of the paragraphs that have all the lexemes, those with the phrase anywhere, and in their own text.

    The database works until the result is called.
    """
    # Naming the fields in the index's own condition would multiply its work.
    queries = {"phrase": " <-> ".join(map(quoted, lexemes))}
    queries |= {"in_text": in_fields(lexemes, OWN_TEXT), "above": in_fields(lexemes, _ABOVE)}
    ids = corpus.ids.take(candidates)
    if corpus.is_most_of_table:
        read_rows = _through_gin_index.start(**queries)
    else:
        # The GIN index would also lead to the rows of every other project and revision.
        read_rows = _among_rows.start(ids=array_literal(ids.tolist()), **queries)
    overflows = corpus.flags.take(candidates) & ParagraphFlag.OVERFLOWS.value > 0

    def finish() -> tuple[Marks, Marks]:
        found = np.sort(unpack_ids(read_rows()[0][0]))
        above, in_text = is_among(-ids, found), is_among(ids, found)
        if overflows.any():
            asked = {"ids": array_literal(ids[overflows].tolist()), "words": len(lexemes)}
            rows = fetch_rows(_IN_PIECES, asked | {"phrase": queries["phrase"]})
            in_text[overflows] = np.isin(ids[overflows], [id for (id,) in rows])
        return above | in_text, in_text

    return finish


def _having_phrase(*conditions: Func) -> QuerySet[Paragraph, Any]:
    """The id of each paragraph that has it in its text, and minus the id of each that has it only above."""
    phrase, in_text, above = (
        Q(search_vector=LexemeQuery(Slot(name, "tsquery"))) for name in ("phrase", "in_text", "above")
    )
    signed = Case(When(in_text, then=F("id")), When(above, then=-F("id")))
    return Paragraph.objects.filter(phrase, *conditions).values_list(PackedIds(signed))


_through_gin_index = Statement(_having_phrase)
_among_rows = Statement(lambda: _having_phrase(has_id(Slot("ids", "bigint[]"))))
