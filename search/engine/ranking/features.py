"""The named features of the best matches. docs/ranking.md lists them, and rerank.py weighs them."""

import re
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

# Postings are read for each paragraph, for so many before and after it, and last for its parent.
_BEFORE, _AFTER, _NEAR = 3, 6, 3
_STEPS = np.arange(-_BEFORE, _AFTER + 2, dtype=np.int32)
_OWN, _PARENT = _BEFORE, -1
_NEIGHBOURS, _FOLLOWING = slice(_OWN + _NEAR + 1), slice(_OWN + 1, _PARENT)

_SPACING_WORDS = ("on center", "centers", "apart", "intervals", "o.c")
_ONLY_NAMING = frozenset({ArticleKind.REFERENCES, ArticleKind.RELATED, ArticleKind.SUMMARY})
_READ_CHARACTERS = 2000
_LONGEST_LEAD_IN = 70
_LIKELIEST, _COSINE_OVER_BM25F = 3, 3
_WORD = re.compile(r"[^\W_]+")


def word_features(
    corpus: Corpus,
    expanded: ExpandedQuery,
    question: Question,
    answers: list[Postings],
    docs: DocIds,
    window: Window,
) -> Features:
    around = docs[:, None] + _STEPS
    around[:, _PARENT] = docs - window.to_parent
    is_item = _STEPS[_FOLLOWING] <= np.array(window.descendants)[:, None]
    places, flags = corpus.spec_places(docs), corpus.flags.take(docs)
    features = _term_features(expanded.terms, around, is_item, window)
    features["section score"] = _section_score(corpus, expanded, places)
    features |= _subject_features(expanded, [corpus.specs[at].title for at in places.tolist()], window)
    features |= _answer_features(question, answers, around, is_item, window)
    return features | _place_features(question, flags, window)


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


def _term_features(terms: list[Term], around: DocIds, is_item: NDArray[np.bool_], window: Window) -> Features:
    impacts = np.array([_impacts(term.lists, around) for term in terms])
    in_text = (impacts & 1).astype(bool)
    has = impacts[:, :, _OWN] > 0
    in_items = (in_text[:, :, _FOLLOWING] & is_item).any(axis=2)
    worth = _shares([max(variant.weight for variant in term.variants) for term in terms])
    rarity = _shares([min((postings.idf for postings in term.lists), default=0) for term in terms])
    is_subject = np.array([term.label.lower() not in ASKING_WORDS for term in terms])
    is_number = np.array([any(map(str.isdigit, term.label)) for term in terms])
    # Two terms earn 1 side by side, 1/2 with a word between them, and so on; this is the mean for a pair.
    proximity = np.minimum(np.array(window.covers) / max(1, len(terms) - 1), 1) * (len(terms) > 1)
    return {
        "rare words present": _weighed(rarity, has),
        "subject words present": _weighed(_shares(worth * is_subject), has),
        "lacks a number": ~has[is_number].all(axis=0),
        "words in its items": _weighed(worth, in_items),
        "lacking words in its items": _weighed(worth, in_items & ~has),
        "lacking words nearby": _weighed(worth, in_text[:, :, _NEIGHBOURS].any(axis=2) & ~has),
        "words in its parent": _weighed(worth, in_text[:, :, _PARENT]),
        "proximity": proximity,
        "proximity of all words": proximity * in_text[:, :, _OWN].all(axis=0),
    }


def _shares(values: Any) -> NDArray[np.float64]:
    return np.divide(values, sum(values) or 1)


def _weighed(shares: NDArray[np.float64], by_term: NDArray[Any]) -> NDArray[np.float64]:
    # A matrix product may round equal columns differently, and copies must tie.
    return (shares[:, None] * by_term).sum(axis=0)


def _section_score(corpus: Corpus, expanded: ExpandedQuery, places: NDArray[np.intp]) -> NDArray[np.float64]:
    """BM25 once more, over the best, with sections for documents and paragraphs for occurrences."""
    terms = [lists for term in expanded.terms if (lists := term.lists)]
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


def _subject_features(expanded: ExpandedQuery, titles: list[str], window: Window) -> Features:
    """How much of each name the query covers: "Sealants" is more about sealants than "Sealant Backing"."""
    asked = {lexeme for term in expanded.terms for variant in term.variants for lexeme in variant.lexemes}
    lead_ins = [text[: max(0, text.find(":", 0, _LONGEST_LEAD_IN))] for text in window.texts]
    names = {"title named": titles, "heading named": window.headings, "lead-in named": lead_ins}
    covered = {
        name: len(stems & asked) / len(stems) if name and (stems := _stems(name)) else 0
        for name in {*titles, *window.headings, *lead_ins}
    }
    return {feature: [covered[name] for name in column] for feature, column in names.items()}


@lru_cache(maxsize=8192)
def _stems(name: str) -> frozenset[str]:
    words = [word for word in _WORD.findall(name[:300].lower()) if word not in STOP_WORDS]
    return frozenset(Stemmer.Stemmer("english", 0).stemWords(words))


def _answer_features(
    question: Question, answers: list[Postings], around: DocIds, is_item: NDArray[np.bool_], window: Window
) -> Features:
    texts = [text[:_READ_CHARACTERS].lower() for text in window.texts]
    features: Features = {
        "has a quantity": window.has_quantity,
        "is the query": [text.rstrip(":.") == question.text for text in texts],
    }
    if " " in question.text:
        features["quotes the query"] = [question.text in text for text in texts]
    if answers:
        found = (_impacts(answers, around) & 1).astype(bool)
        features["has the quantity asked for"] = found[:, _OWN] | (found[:, _FOLLOWING] & is_item).any(axis=1)
    if question.asks_spacing:
        features["gives a spacing"] = [any(map(text.__contains__, _SPACING_WORDS)) for text in texts]
    return features


def _place_features(question: Question, flags: NDArray[np.uint8], window: Window) -> Features:
    unasked = [kind if kind != question.article_kind else "" for kind in window.article_kinds]
    is_heading = flags & int(ParagraphFlag.HEADING | ParagraphFlag.TITLE) > 0
    lengths = np.log1p(np.minimum(list(map(len, window.texts)), _READ_CHARACTERS))
    return {
        "note": flags & int(ParagraphFlag.NOTE | ParagraphFlag.HIDDEN) > 0,
        "only names things": (flags & int(ParagraphFlag.REFERENCE) > 0)
        | [k in _ONLY_NAMING for k in unasked],
        "submittal unasked": [kind == ArticleKind.SUBMITTALS for kind in unasked],
        "article of the kind asked for": [kind == question.article_kind for kind in window.article_kinds],
        "heading": is_heading,
        "heading for a question": is_heading * question.is_sentence,
        "has items": np.array(window.descendants) > 0,
        "length": lengths,
        "length for a question": lengths * question.is_sentence,
    }
