"""Literal search. The words that could hold the substring give candidates, and the database checks those."""

import re

import numpy as np
from django.db.models import Q
from django.db.models.expressions import RawSQL
from django.db.models.functions import Collate, Lower
from django.db.models.lookups import Contains

from search.engine.index.corpus import Corpus, DocIds
from search.engine.index.lexemes import stems_of
from search.engine.index.lookups import paragraphs_where
from search.engine.index.postings import read_postings
from search.engine.index.stored import ParagraphFlag
from search.engine.index.vocabulary import SHORTEST_WORD, words_containing
from search.engine.statements import PackedIds, array_literal, unpack_ids
from search.models import Paragraph
from specr.database import has_id

# A piece such as `tion` stands in too many words to narrow anything.
_MOST_WORDS = 200
# Checking this few paragraphs costs less than narrowing them further.
_FEW = 500
# A row found by its key costs about as much as this many in a scan.
_LOOKUP_COST = 4


def containing(corpus: Corpus, sought: str) -> DocIds:
    """The paragraphs whose text has the substring in any case."""
    docs = _candidates(corpus, sought)
    if docs is None or len(docs) * _LOOKUP_COST > corpus.size + _FEW:
        return paragraphs_where(corpus, has_substring(sought))
    ids = corpus.ids.take(docs)
    among = has_id(RawSQL("%s::bigint[]", [array_literal(ids.tolist())]))
    [(found,)] = Paragraph.objects.filter(among, has_substring(sought)).values_list(PackedIds("id"))
    return docs[np.isin(ids, unpack_ids(found))]


def has_substring(sought: str) -> Q:
    if not sought.isascii():
        return Q(text__icontains=sought)
    # Folding case by the locale's rules is most of the cost of a scan, and ASCII has no need of them.
    return Q(Contains(Lower(Collate("text", "C")), sought.lower()))


def _candidates(corpus: Corpus, sought: str) -> DocIds | None:
    """None if the substring has no letters to go by."""
    choices = (_words_for(corpus, piece) for piece in re.finditer("[A-Za-z]+", sought))
    marks = None
    for words in sorted((words for words in choices if words is not None), key=len):
        # The tokenizer keeps every word as written, also one that it reads as a number or unit.
        if not all(sequences := list(stems_of(words).values())):
            continue
        having = np.zeros(corpus.size, dtype=bool)
        for postings in read_postings(corpus, sequences).values():
            having[postings.docs_in_text] = True
        marks = having if marks is None else marks & having
        if np.count_nonzero(marks) <= _FEW:
            break
    if marks is None:
        return None
    return np.flatnonzero(marks | (corpus.flags & ParagraphFlag.ACCENTED.value > 0)).astype(np.int32)


def _words_for(corpus: Corpus, piece: re.Match[str]) -> list[str] | None:
    """The words of which the piece may be a part; None if they are too many or unknown."""
    letters, is_first, is_last = piece[0].lower(), piece.start() == 0, piece.end() == len(piece.string)
    if len(letters) < SHORTEST_WORD:
        return None
    if not (is_first or is_last):
        return [letters]
    words = [
        word
        for word in words_containing(corpus, letters)
        if (is_first or word.startswith(letters)) and (is_last or word.endswith(letters))
    ]
    return words if len(words) <= _MOST_WORDS else None
