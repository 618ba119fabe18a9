"""Judged queries with the features of the paragraphs that the engine would rerank. Needs Django."""

from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from search.domain.tree import NodeType
from search.engine.ranking import weights
from search.engine.ranking.features import Features
from search.engine.ranking.scoring import best_first
from search.engine.search import Criteria, run_search
from search.models import Paragraph
from specr.commands import DatabaseCommand
from specr.database import read_snapshot
from tests.support.judged import OWNERS, Json, grade

_HIT = {
    "specSection": "revision__spec__section",
    "nodeType": "node_type",
    "label": "label",
    "path": "path",
    "text": "text",
}


class Example(NamedTuple):
    case: Json
    hits: list[Json]
    grades: NDArray[np.float64]
    features: Features
    # Reranking takes no paragraph past one of a higher tier.
    tiers: NDArray[Any]


@read_snapshot()
def example(case: Json) -> Example:
    kind, owner = OWNERS[case["documents"]]
    ranking = run_search(DatabaseCommand.caller, Criteria(q=case["query"], **{kind: owner})).ranking
    window = best_first(ranking.scores, 0, weights.RERANK_DEPTH)
    if not len(window) or not ranking.expanded.terms:
        return Example(case, [], np.empty(0), {}, np.empty(0))
    ids = ranking.corpus.ids[ranking.docs[window]].tolist()
    rows = {row[0]: row[1:] for row in Paragraph.objects.filter(pk__in=ids).values_list("pk", *_HIT.values())}
    hits = [dict(zip(_HIT, rows[id], strict=True)) for id in ids]
    grades = [_has_words(case, hit) if "pasted" in case else grade(case, hit) for hit in hits]
    features, _ = ranking.reranker.features(ranking.docs[window], ranking.bm25f[window])
    tiers = ranking.tiers(window)
    return Example(case, hits, np.array(grades, dtype=np.float64), features, tiers)


def pasted_queries(count: int) -> list[Json]:
    """Words copied from any paragraph, or a whole title or heading: people also seek what they have seen."""
    random, cases = Random(0), []
    for documents in ("va-clinic", "jes-sec"):
        kind, owner = OWNERS[documents]
        rows = Paragraph.objects.filter(**{f"revision__spec__{kind}__name": owner})
        rows = rows.order_by("revision__spec__section", "position").values_list("text", flat=True)
        names = [*random.sample(list(rows.filter(node_type=NodeType.SPEC)), count // 16)]
        names += random.sample(list(rows.filter(node_type=NodeType.ARTICLE)), count // 16)
        cases += [{"documents": documents, "query": name, "pasted": "whole"} for name in names]
        texts = [words for text in rows.filter(is_heading=False) if len(words := text.split()) >= 8]
        for words in random.sample(texts, count // 2 - len(names)):
            length = random.randint(3, 8)
            start = random.randint(0, len(words) - length)
            cases.append(
                {"documents": documents, "query": " ".join(words[start:][:length]), "pasted": "part"}
            )
    return cases


def _has_words(case: Json, hit: Json) -> bool:
    query, text = case["query"].lower(), hit["text"].lower()
    return query.rstrip(":") == text.rstrip(":") if case["pasted"] == "whole" else query in text
