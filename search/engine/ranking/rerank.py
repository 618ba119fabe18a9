"""Reranking the best matches with one linear model. benchmarks/ranking/fit.py fits its weights."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.utils.functional import cached_property
from numpy.typing import NDArray

from search.engine.index.corpus import Corpus, DocIds
from search.engine.index.postings import Postings, read_postings
from search.engine.query.expansion import ExpandedQuery
from search.engine.query.question import Question
from search.engine.ranking.features import Features, WordFeatures, meaning_features
from search.engine.ranking.window import start_covers, start_window
from specr.embeddings.model import Model

WEIGHTS_FILE = Path(__file__).with_name("fitted_weights.json")
# For "words" alone and for "meaning" as well: the weight of each feature.
_WEIGHTS: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_text())

# The model runs while the database works.
_threads = ThreadPoolExecutor(4, "query-embedding")


# By the paragraph's key.
Texts = dict[int, str]


@dataclass(frozen=True)
class Reranker:
    corpus: Corpus
    expanded: ExpandedQuery
    question: Question
    # None when the search ranks without vectors.
    model: Model | None

    @cached_property
    def answers(self) -> list[Postings]:
        """For each kind of quantity that the question asks for, the paragraphs that have one."""
        return list(read_postings(self.corpus, [(lexeme,) for lexeme in self.question.quantities]).values())

    def scores(self, docs: DocIds, bm25f: NDArray[np.float32]) -> tuple[NDArray[np.float64], Texts]:
        features, texts = self.features(docs, bm25f)
        weights = _WEIGHTS["meaning" if "cosine" in features else "words"]
        columns = np.array(list(features.values()), dtype=np.float64)
        return (columns * np.array([weights[name] for name in features])[:, None]).sum(axis=0), texts

    def features(self, docs: DocIds, bm25f: NDArray[np.float32]) -> tuple[Features, Texts]:
        embedding = _threads.submit(self.model.embed, [self.question.text]) if self.model else None
        ids = self.corpus.ids.take(docs).tolist()
        read_window = start_window(ids, with_vectors=bool(embedding))
        read_covers = start_covers(ids, self.expanded)
        shares = bm25f / (bm25f.max() or 1)
        words = WordFeatures(self.corpus, self.expanded, self.question, self.answers, docs)
        features = {"BM25F": shares} | words.of_postings()
        features |= words.of_rows(window := read_window())
        features |= meaning_features(window, embedding.result()[0], shares) if embedding else {}
        features |= words.of_covers(read_covers())
        return features, dict(zip(window.ids, window.texts, strict=True))
