"""The named features of the best matches. docs/ranking.md lists them, and rerank.py weighs them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import Stemmer
from numpy.typing import NDArray

from search.engine.index.corpus import Corpus, DocIds
from search.engine.index.postings import Postings
from search.engine.index.stored import ParagraphFlag
from search.engine.query.expansion import ExpandedQuery, Term
from search.engine.query.question import ASKING_WORDS, Question
from search.engine.query.stop_words import STOP_WORDS
from search.engine.ranking import weights
from search.engine.ranking.vectors import unpack
from search.engine.ranking.window import Window
from search.extraction.article_kinds import ArticleKind
from specr.embeddings.model import Vectors

# By name, a number or truth value for each paragraph. A feature that is left out is 0.
Features = dict[str, Any]

# Postings are read for each paragraph, and for so many before and after it.
_BEFORE, _AFTER, _NEAR = 3, 6, 3
_STEPS = np.arange(-_BEFORE, _AFTER + 1, dtype=np.int32)
_OWN = _BEFORE
_NEIGHBOURS, _FOLLOWING = slice(_OWN + _NEAR + 1), slice(_OWN + 1, None)

_SPACING_WORDS = ("on center", "centers", "apart", "intervals", "o.c")
_ONLY_NAMING = frozenset({ArticleKind.REFERENCES, ArticleKind.RELATED, ArticleKind.SUMMARY})
_NOTES = int(ParagraphFlag.NOTE | ParagraphFlag.HIDDEN)
_HEADINGS = int(ParagraphFlag.HEADING | ParagraphFlag.TITLE)
_REFERENCES = int(ParagraphFlag.REFERENCE)
_READ_CHARACTERS = 2000
_LONGEST_LEAD_IN = 70
_LIKELIEST, _COSINE_OVER_BM25F = 3, 3
_WORD = re.compile(r"[^\W_]+")


class WordFeatures:
    """In three groups, each of which is worked out while the database reads for the next."""

    def __init__(
        self,
        corpus: Corpus,
        expanded: ExpandedQuery,
        question: Question,
        answers: list[Postings],
        docs: DocIds,
    ) -> None:
        self._corpus, self._terms, self._question, self._docs = corpus, expanded.terms, question, docs
        around = docs[:, None] + _STEPS
        # By term, by paragraph and by step.
        impacts = np.array([_impacts(term.lists, around) for term in self._terms])
        self._in_text, self._has = (impacts & 1).astype(bool), impacts[:, :, _OWN] > 0
        self._has_answer = (_impacts(answers, around) & 1).astype(bool) if answers else None
        self._worth = _shares([max(variant.weight for variant in term.variants) for term in self._terms])
        self._asked = {lexeme for term in self._terms for each in term.variants for lexeme in each.lexemes}
        self._flags = corpus.flags.take(docs)

    def of_postings(self) -> Features:
        corpus, terms, has, flags = self._corpus, self._terms, self._has, self._flags
        places = corpus.spec_places(self._docs)
        rarity = _shares([min((postings.idf for postings in term.lists), default=0) for term in terms])
        is_subject = np.array([term.label.lower() not in ASKING_WORDS for term in terms])
        is_number = np.array([any(map(str.isdigit, term.label)) for term in terms])
        is_heading = flags & _HEADINGS > 0
        return {
            "rare words present": _weighed(rarity, has),
            "subject words present": _weighed(_shares(self._worth * is_subject), has),
            "lacks a number": ~has[is_number].all(axis=0),
            "lacking words nearby": _weighed(
                self._worth, self._in_text[:, :, _NEIGHBOURS].any(axis=2) & ~has
            ),
            "section score": _section_score(corpus, terms, places),
            "title named": self._named([corpus.specs[at].title for at in places.tolist()]),
            "note": flags & _NOTES > 0,
            "heading": is_heading,
            "heading for a question": is_heading * self._question.is_sentence,
        }

    def of_rows(self, window: Window) -> Features:
        lead_ins = [text[: max(0, text.find(":", 0, _LONGEST_LEAD_IN))] for text in window.texts]
        return {
            "heading named": self._named(window.headings),
            "lead-in named": self._named(lead_ins),
            "has a quantity": window.has_quantity,
            **self._of_relatives(window),
            **_text_features(self._question, window.texts),
            **_article_features(self._question, self._flags, window.article_kinds),
        }

    def of_covers(self, covers: list[float]) -> Features:
        # Two terms earn 1 side by side, 1/2 with a word between them, and so on; this is the mean for a pair.
        proximity = np.minimum(np.array(covers) / max(1, len(self._terms) - 1), 1)
        has_all = self._in_text[:, :, _OWN].all(axis=0)
        return {"proximity": proximity, "proximity of all words": proximity * has_all}

    def _of_relatives(self, window: Window) -> Features:
        descendants, parents = np.array(window.descendants), self._docs - np.array(window.to_parent, np.int32)
        is_item = _STEPS[_FOLLOWING] <= descendants[:, None]
        in_items = (self._in_text[:, :, _FOLLOWING] & is_item).any(axis=2)
        in_parent = np.array([_impacts(term.lists, parents) for term in self._terms]) & 1
        features = {
            "has items": descendants > 0,
            "words in its items": _weighed(self._worth, in_items),
            "lacking words in its items": _weighed(self._worth, in_items & ~self._has),
            "words in its parent": _weighed(self._worth, in_parent),
        }
        if (found := self._has_answer) is not None:
            features["has the quantity asked for"] = found[:, _OWN] | (found[:, _FOLLOWING] & is_item).any(
                axis=1
            )
        return features

    def _named(self, names: Sequence[str | None]) -> list[float]:
        """How much of each the query covers: "Sealants" is more about sealants than "Sealant Backing"."""
        covered = {
            name: len(stems & self._asked) / len(stems) if name and (stems := _stems(name)) else 0
            for name in set(names)
        }
        return list(map(covered.__getitem__, names))


def meaning_features(window: Window, query: Vectors, bm25f: NDArray[np.float32]) -> Features:
    """Empty if a vector is missing, as it may be in a snapshot from just before the last was written."""
    packed = [vector for vector in window.vectors if vector]
    if len(packed) < len(window.vectors):
        return {}
    vectors = unpack(packed)
    # Unlike a matrix product, einsum gives equal rows equal sums, so that copies still tie.
    cosines = np.einsum("ij,j->i", vectors, query)
    # Pseudo-relevance feedback: the likeliest hits say in the document's words what the query is about.
    likeliest = np.argsort(-(_COSINE_OVER_BM25F * cosines + np.sqrt(bm25f)), kind="stable")[:_LIKELIEST]
    feedback = np.einsum("ij,j->i", vectors, vectors[likeliest].mean(axis=0))
    return {"cosine": cosines, "cosine with the best hits": feedback}


def _impacts(lists: list[Postings], docs: DocIds) -> NDArray[np.uint16]:
    """Above 0 where one of the lists has the paragraph, and odd where it is in the paragraph's own text."""
    found = np.zeros(docs.shape, dtype=np.uint16)
    for postings in filter(None, lists):
        found |= postings.impacts_at(docs)
    return found


def _shares(values: Any) -> NDArray[np.float64]:
    return np.divide(values, sum(values) or 1)


def _weighed(shares: NDArray[np.float64], by_term: NDArray[Any]) -> NDArray[np.float64]:
    # A matrix product may round equal columns differently, and copies must tie.
    return (shares[:, None] * by_term).sum(axis=0)


def _section_score(corpus: Corpus, sought: list[Term], places: NDArray[np.intp]) -> NDArray[np.float64]:
    """BM25 once more, over the best, with sections for documents and paragraphs for occurrences."""
    terms = [lists for term in sought if (lists := term.lists)]
    if not terms:
        return np.zeros(len(places))
    edges = corpus.starts.take([places, places + 1])
    before = np.array([sum(postings.docs.searchsorted(edges) for postings in lists) for lists in terms])
    counts = before[:, 1] - before[:, 0]
    idf = np.array([min(postings.idf_in_specs for postings in lists) for lists in terms])
    relative_size = (edges[1] - edges[0]) * (len(corpus.specs) / corpus.size)
    saturation = weights.K1 * (1 - weights.LENGTH + weights.LENGTH * relative_size)
    scores = _weighed(idf, counts / (counts + saturation))
    return scores / (scores.max() or 1)


@lru_cache(maxsize=8192)
def _stems(name: str) -> frozenset[str]:
    words = [word for word in _WORD.findall(name[:300].lower()) if word not in STOP_WORDS]
    return frozenset(Stemmer.Stemmer("english", 0).stemWords(words))


def _text_features(question: Question, whole_texts: Sequence[str]) -> Features:
    texts = [text[:_READ_CHARACTERS].lower() for text in whole_texts]
    lengths = np.log1p(np.minimum(list(map(len, whole_texts)), _READ_CHARACTERS))
    features: Features = {
        "length": lengths,
        "length for a question": lengths * question.is_sentence,
        "is the query": [text.rstrip(":.") == question.text for text in texts],
    }
    if " " in question.text:
        features["quotes the query"] = [question.text in text for text in texts]
    if question.asks_spacing:
        features["gives a spacing"] = [any(map(text.__contains__, _SPACING_WORDS)) for text in texts]
    return features


def _article_features(question: Question, flags: NDArray[np.uint8], kinds: Sequence[str]) -> Features:
    asked = question.article_kind
    only_naming, submittals = _ONLY_NAMING - {asked}, {ArticleKind.SUBMITTALS} - {asked}
    return {
        "only names things": (flags & _REFERENCES > 0) | list(map(only_naming.__contains__, kinds)),
        "submittal unasked": list(map(submittals.__contains__, kinds)),
        "article of the kind asked for": list(map({asked}.__contains__, kinds)),
    }
