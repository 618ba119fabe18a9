"""The paragraphs that `search.engine.query.tsquery.matching` describes, found from the postings alone."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from search.engine.index.corpus import Corpus, DocIds, is_among
from search.engine.index.postings import Postings
from search.engine.query.expansion import ExpandedQuery, Term

# A binary search costs about as much as writing or reading this many cells of a table.
SEARCH_COST = 10
# And so many cells are worth what it takes to start on a table.
_TABLE_COST = 10_000

Cell = TypeVar("Cell", bound=np.generic)


def matches(corpus: Corpus, expanded: ExpandedQuery, *, needs_all: bool) -> DocIds:
    needed = [term.lists for term in expanded.terms if needs_all or term.is_required]
    needed.sort(key=lambda lists: sum(map(len, lists)))
    if len(expanded.terms) == 1 or not needed:
        found = _union(corpus, [postings.docs_in_text for postings in lists_of(expanded.terms)])
    else:
        found = _union(corpus, [postings.docs for postings in needed[0]])
        for lists in needed[1:]:
            found = found.compress(is_in_any(corpus, found, lists))
        found = found.compress(_in_text(corpus, found, expanded.terms))
    return found.compress(~_in_text(corpus, found, expanded.excluded)) if expanded.excluded else found


def is_in_any(corpus: Corpus, docs: DocIds, lists: list[Postings]) -> NDArray[np.bool_]:
    if table_pays(corpus, docs, lists):
        return _are_listed(corpus, docs, [postings.docs for postings in lists])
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
    if len(lists) == 1 and lists[0].is_all_in_text(docs):
        return False
    return len(docs) * len(lists) * SEARCH_COST > sum(map(len, lists)) + _TABLE_COST


def table_for(corpus: Corpus, docs: DocIds, cell: type[Cell]) -> tuple[NDArray[Cell], NDArray[np.intp]]:
    """A table of the corpus, and the cells of these paragraphs. Only they are cleared, and may be read."""
    table, cells = np.empty(corpus.size, dtype=cell), docs.astype(np.intp)
    table[cells] = 0
    return table, cells


def lists_of(terms: list[Term]) -> list[Postings]:
    return [postings for term in terms for postings in term.lists]


def _in_text(corpus: Corpus, docs: DocIds, terms: list[Term]) -> NDArray[np.bool_]:
    lists = lists_of(terms)
    if table_pays(corpus, docs, lists):
        return _are_listed(corpus, docs, [postings.docs_in_text for postings in lists])
    impacts = np.zeros(len(docs), dtype=np.uint16)
    for postings in lists if len(docs) else ():
        impacts |= postings.impacts_at(docs)
    return impacts & 1 > 0


def _union(corpus: Corpus, lists: list[DocIds]) -> DocIds:
    if len(lists) == 1:
        return lists[0]
    if sum(map(len, lists)) * SEARCH_COST > corpus.size // 2 or not lists:
        return _mark(np.zeros(corpus.size, dtype=bool), lists).nonzero()[0].astype(np.int32)
    docs = np.concatenate(lists)
    docs.sort()
    is_first = np.ones(len(docs), dtype=bool)
    np.not_equal(docs[1:], docs[:-1], out=is_first[1:])
    return docs.compress(is_first)


def _are_listed(corpus: Corpus, docs: DocIds, lists: list[DocIds]) -> NDArray[np.bool_]:
    table, cells = table_for(corpus, docs, np.bool_)
    return _mark(table, lists).take(cells)


def _mark(marks: NDArray[np.bool_], lists: list[DocIds]) -> NDArray[np.bool_]:
    for docs in lists:
        marks[docs.astype(np.intp)] = True
    return marks
