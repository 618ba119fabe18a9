"""Which matches were found only through the glossary or a correction."""

import numpy as np
from numpy.typing import NDArray

from search.engine.index.corpus import Corpus, DocIds
from search.engine.matching import have_as_typed, is_in_any
from search.engine.query.expansion import ExpandedQuery, Substitution


def needed_substitutes(
    corpus: Corpus, expanded: ExpandedQuery, docs: DocIds
) -> dict[Substitution, NDArray[np.bool_]]:
    """For each substitution, the paragraphs that have it in place of a term as typed."""
    found: dict[Substitution, NDArray[np.bool_]] = {}
    for term, has_typed in have_as_typed(corpus, docs, expanded.terms):
        for variant in term.variants:
            if substitution := variant.substitution:
                needs = ~has_typed & is_in_any(corpus, docs, [variant.postings])
                found[substitution] = needs | found.get(substitution, False)
    return found


def without_substitutes(corpus: Corpus, expanded: ExpandedQuery, docs: DocIds) -> DocIds:
    needs = list(needed_substitutes(corpus, expanded, docs).values())
    return docs.compress(~np.logical_or.reduce(needs)) if needs else docs
