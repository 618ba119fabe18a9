"""The hits of one page."""

from functools import partial
from typing import NamedTuple

import numpy as np

from search.engine.index.corpus import DocIds, is_among
from search.engine.index.selection import SpecInfo
from search.engine.query.expansion import ExpandedQuery, Substitution
from search.engine.ranking.scoring import Ranking
from search.engine.results.passages import VariantImpacts, choose_passages
from search.engine.results.rows import read_plain_rows, read_texts, start_marked_rows
from search.engine.results.snippets import Snippet
from search.engine.results.substitutes import needed_substitutes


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
        texts = read_texts(ids, known)
        read_rows = start_marked_rows(ranking, ids, texts, choose_passages(ranking, docs, texts, impacts))
        if not ranking.needs_all:
            missing = _missing(expanded, impacts, is_among(docs, cited).tolist())
    else:
        read_rows = partial(read_plain_rows, ids, sought if explained else None)
    specs = [corpus.specs[place] for place in corpus.spec_places(docs).tolist()]
    copies = [1] * len(ids) if ranking.copies is None else ranking.copies[places].tolist()
    substitutes: list[list[Substitution]] = [[] for _ in ids]
    for substitution, needed in needed_substitutes(corpus, expanded, docs).items():
        for place in np.flatnonzero(needed).tolist():
            substitutes[place].append(substitution)
    abouts = zip(specs, ranks.tolist(), missing, copies, substitutes, strict=True)
    return [Hit._make(about + row) for about, row in zip(abouts, read_rows(), strict=True)]


def _missing(expanded: ExpandedQuery, impacts: VariantImpacts, is_cited: list[bool]) -> list[list[str]]:
    """The terms that each paragraph lacks. The place that a citation names lacks none."""
    missing: list[list[str]] = [[] for _ in is_cited]
    for term, by_variant in zip(expanded.terms, impacts, strict=True):
        for lacking, has_term in zip(missing, map(any, zip(is_cited, *by_variant, strict=True)), strict=True):
            if not has_term:
                lacking.append(term.label)
    return missing
