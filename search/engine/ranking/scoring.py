"""Scores for matched paragraphs, and their order."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import reduce

import numpy as np
from django.utils.functional import cached_property
from numpy.typing import NDArray

from search.engine.index.corpus import Corpus, DocIds
from search.engine.index.impacts import FULL_IMPACT
from search.engine.index.postings import Postings
from search.engine.matching import lists_of, table_for, table_pays
from search.engine.query.expansion import ExpandedQuery
from search.engine.ranking import weights
from search.engine.ranking.rerank import Reranker, Texts

Scores = NDArray[np.float32]
# Places in an array of matches.
Places = NDArray[np.intp]
# A term's variants, each with the factor of its impacts.
_Weighted = list[tuple[Postings, np.float32]]
_Totals = NDArray[np.uint32]


def score(corpus: Corpus, expanded: ExpandedQuery, docs: DocIds, *, needs_all: bool) -> Scores:
    """BM25F, where a term counts by its best variant, times the share of the terms that a paragraph has."""
    if not expanded.terms:
        return np.zeros(len(docs), dtype=np.float32)
    # One whole number holds both: the count of terms in its high bits, and their worth in the rest.
    bits = 32 - len(expanded.terms).bit_length()
    most = sum(max((variant.weight for variant in term.variants), default=0) for term in expanded.terms)
    unit = (most or 1) / (1 << bits - 1)
    terms = [
        [
            (each.postings, np.float32(each.weight / FULL_IMPACT / unit))
            for each in term.variants
            if each.postings
        ]
        for term in expanded.terms
    ]
    add_up = _add_in_table if table_pays(corpus, docs, lists_of(expanded.terms)) else _add_by_lookup
    totals = add_up(corpus, docs, terms, np.uint32((1 << bits) + 1))
    scores = (totals & np.uint32((1 << bits) - 1)).astype(np.float32)
    if not needs_all:
        shares = np.arange(len(terms) + 1, dtype=np.float32) / len(terms)
        scores *= (shares ** min(1, weights.COVERAGE_TERMS / len(terms)) * unit).take(totals >> bits)
        return scores
    return scores * np.float32(unit)


def _add_in_table(corpus: Corpus, docs: DocIds, terms: list[_Weighted], bonus: np.uint32) -> _Totals:
    """The sum of each term's best weighted impact, with a bonus for each term that is present."""
    table, cells = table_for(corpus, docs, np.uint32)
    for variants in terms:
        worths = [(each.docs, (each.impacts * weight).astype(np.uint32) + bonus) for each, weight in variants]
        if len(worths) == 1:
            np.add.at(table, *worths[0])
        else:
            for having, total in [(having, table.take(having) + worth) for having, worth in worths]:
                np.maximum.at(table, having, total)
    return table.take(cells)


def _add_by_lookup(corpus: Corpus, docs: DocIds, terms: list[_Weighted], bonus: np.uint32) -> _Totals:
    """The same, for few paragraphs or one list."""
    totals = np.zeros(len(docs), dtype=np.uint32)
    for variants in filter(None, terms):
        best = reduce(np.maximum, (postings.impacts_at(docs) * weight for postings, weight in variants))
        totals += best.astype(np.uint32) + bonus * (best > 0)
    return totals


class Lift(IntEnum):
    """What comes before BM25F. Beyond RERANKED, reranking takes no paragraph past one of a greater lift."""

    NONE = 0
    # One of the few that have every word, and so sure of a place among those that are reranked.
    RERANKED = 1
    # It has every word as typed, where others need a substitute.
    AS_TYPED = 2
    # Unnumbered text that shares the label of a cited paragraph.
    UNDER_CITED = 3
    CITED = 4


def best_first(scores: Scores, start: int, stop: int) -> Places:
    """The places that rank from `start` to `stop`. Of equal scores the earlier place comes first."""
    stop = min(stop, len(scores))
    if start >= stop:
        return np.empty(0, dtype=np.intp)
    lowest = np.partition(scores, len(scores) - stop)[len(scores) - stop]
    places = np.flatnonzero(scores >= lowest)
    if start:
        highest = np.partition(scores[places], len(places) - 1 - start)[len(places) - 1 - start]
        skipped = len(places) - len(places := places[scores[places] <= highest])
        start, stop = start - skipped, stop - skipped
    return places[np.argsort(-scores[places], kind="stable")[start:stop]]


@dataclass(frozen=True)
class Ranking:
    """Matches in the corpus's order, with their scores before reranking."""

    corpus: Corpus
    expanded: ExpandedQuery
    docs: DocIds
    bm25f: Scores
    lifts: NDArray[np.uint8]
    needs_all: bool
    reranker: Reranker
    # Once folded, the number of paragraphs that each stands for.
    copies: NDArray[np.intp] | None = None

    @cached_property
    def scores(self) -> Scores:
        return self.bm25f + self.lifts * (1 + self.bm25f.max()) if self.lifts.any() else self.bm25f

    def page(self, start: int, stop: int) -> tuple[Places, Scores, Texts]:
        if not self.expanded.terms or start >= len(self.docs):
            places = np.arange(start, min(stop, len(self.docs)))
            return places, self.scores[places], {}
        if start >= weights.RERANK_DEPTH:
            places = best_first(self.scores, start, stop)
            return places, self.scores[places], {}
        places = best_first(self.scores, 0, max(stop, weights.RERANK_DEPTH))
        scores, window = self.scores[places], places[: weights.RERANK_DEPTH]
        gains, texts = self.reranker.scores(self.docs[window], self.bm25f[window])
        gains -= gains.min()
        gains += (self.tiers(window) - Lift.RERANKED) * (1 + gains.max())
        # All stay ahead of those that were not reranked.
        scores[: len(window)] = scores[len(window) - 1] + (1 + gains)
        order = np.lexsort((places, -scores))[start:stop]
        return places[order], scores[order], texts

    def tiers(self, window: Places) -> NDArray[np.int64]:
        return np.maximum(self.lifts[window].astype(np.int64), Lift.RERANKED)


def fold(ranking: Ranking) -> Ranking:
    """Keep the best of each set of equal texts."""
    docs, scores = ranking.docs, ranking.scores
    groups = ranking.corpus.copy_groups().take(docs)
    counts = np.bincount(groups)
    best = np.zeros(len(counts), dtype=np.float32)
    np.maximum.at(best, groups, scores)
    leading = np.flatnonzero(scores == best.take(groups))
    first = np.full(len(counts), len(docs))
    np.minimum.at(first, groups[leading], leading)
    places = np.sort(first[counts > 0])
    bm25f, lifts = ranking.bm25f[places], ranking.lifts[places]
    return replace(ranking, docs=docs[places], bm25f=bm25f, lifts=lifts, copies=counts[groups[places]])
