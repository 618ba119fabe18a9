"""The paragraphs that `search.engine.query.tsquery.matching` describes, found from the postings alone."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from search.engine.index.corpus import Corpus, DocIds, is_among
from search.engine.index.postings import Postings
from search.engine.query.expansion import ExpandedQuery, Term

# A binary search costs about as much as writing or reading this many cells of a table.
SEARCH_COST = 10


def matches(corpus: Corpus, expanded: ExpandedQuery, *, needs_all: bool) -> DocIds:
    needed = [term.lists for term in expanded.terms if needs_all or term.is_required]
    needed.sort(key=lambda lists: sum(map(len, lists)))
    if len(expanded.terms) == 1 or not needed:
        found = _union(corpus, [postings.docs_in_text() for postings in lists_of(expanded.terms)])
    else:
        found = _union(corpus, [postings.docs for postings in needed[0]])
        for lists in needed[1:]:
            found = found.compress(is_in_any(corpus, found, lists))
        found = found.compress(_in_text(corpus, found, expanded.terms))
    return found.compress(~_in_text(corpus, found, expanded.excluded)) if expanded.excluded else found


def is_in_any(corpus: Corpus, docs: DocIds, lists: list[Postings]) -> NDArray[np.bool_]:
    if table_pays(corpus, docs, lists):
        return _marked(corpus, [postings.docs for postings in lists]).take(docs)
    found = np.zeros(len(docs), dtype=bool)
    for postings in lists if len(docs) else ():
        found |= is_among(docs, postings.docs)
    return found


def have_as_typed(
    corpus: Corpus, docs: DocIds, terms: list[Term]
) -> Iterator[tuple[Term, NDArray[np.bool_]]]:
    """Each term that has a substitute, with those of the paragraphs that need none for it."""
    for term in terms:
        typed = [variant.postings for variant in term.variants if not variant.substitution]
        if len(typed) < len(term.variants):
            yield term, is_in_any(corpus, docs, typed)


def table_pays(corpus: Corpus, docs: DocIds, lists: list[Postings]) -> bool:
    """Whether to spread the lists over a table of the corpus, rather than seek each paragraph in each."""
    return len(docs) * len(lists) * SEARCH_COST > sum(map(len, lists)) + corpus.size // 20


def lists_of(terms: list[Term]) -> list[Postings]:
    return [postings for term in terms for postings in term.lists]


def _in_text(corpus: Corpus, docs: DocIds, terms: list[Term]) -> NDArray[np.bool_]:
    lists = lists_of(terms)
    if table_pays(corpus, docs, lists):
        return _marked(corpus, [postings.docs_in_text() for postings in lists]).take(docs)
    impacts = np.zeros(len(docs), dtype=np.uint16)
    for postings in lists if len(docs) else ():
        impacts |= postings.impacts_at(docs)
    return impacts & 1 > 0


def _union(corpus: Corpus, lists: list[DocIds]) -> DocIds:
    if len(lists) == 1:
        return lists[0]
    if sum(map(len, lists)) * SEARCH_COST > corpus.size // 2 or not lists:
        return np.flatnonzero(_marked(corpus, lists)).astype(np.int32)
    docs = np.sort(np.concatenate(lists))
    return docs.compress(np.diff(docs, prepend=np.int32(-1)) > 0)


def _marked(corpus: Corpus, lists: list[DocIds]) -> NDArray[np.bool_]:
    marks = np.zeros(corpus.size, dtype=bool)
    for docs in lists:
        marks[docs.astype(np.intp)] = True
    return marks
