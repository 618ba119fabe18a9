"""The paragraphs that `search.engine.tsquery.matching` describes, found from the postings alone."""

import numpy as np
from numpy.typing import NDArray

from search.engine.corpus import Corpus, Numbers
from search.engine.postings import is_among
from search.engine.terms import Reading, Term

# A binary search costs about as much as marking or reading this many cells of a table.
SEARCH_COST = 12


def matches(corpus: Corpus, reading: Reading, *, needs_all: bool) -> Numbers:
    needed = sorted((term for term in reading.terms if needs_all or term.is_required), key=_size)
    in_text = (form.postings.text_numbers for term in reading.terms for form in term.forms)
    if needed:
        found = _union(corpus, lists_of(needed[0]))
        for term in needed[1:]:
            found = found[held(corpus, found, lists_of(term))]
        found = found[held(corpus, found, list(in_text))] if len(found) else found
    else:
        found = _union(corpus, list(in_text))
    if unwanted := [form.postings.text_numbers for term in reading.excluded for form in term.forms]:
        found = found[~held(corpus, found, unwanted)]
    return found


def lists_of(term: Term) -> list[Numbers]:
    return [form.postings.numbers for form in term.forms]


def held(corpus: Corpus, numbers: Numbers, lists: list[Numbers]) -> NDArray[np.bool_]:
    """For each of the numbers, whether any of the lists has it."""
    if len(numbers) * len(lists) * SEARCH_COST > sum(map(len, lists)) + corpus.size // 50:
        return _marked(corpus, lists).take(numbers)
    found = np.zeros(len(numbers), dtype=bool)
    for each in lists:
        found |= is_among(numbers, each)
    return found


def _size(term: Term) -> int:
    return sum(map(len, lists_of(term)))


def _union(corpus: Corpus, lists: list[Numbers]) -> Numbers:
    return lists[0] if len(lists) == 1 else np.flatnonzero(_marked(corpus, lists)).astype(np.int32)


def _marked(corpus: Corpus, lists: list[Numbers]) -> NDArray[np.bool_]:
    marks = np.zeros(corpus.size, dtype=bool)
    for numbers in lists:
        marks[numbers] = True
    return marks
