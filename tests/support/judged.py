"""The corpus's judged queries, and how well a server ranks their answers. See docs/figures.md."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import log2
from pathlib import Path
from statistics import mean
from typing import Any

from tests.support.http_client import Client
from tests.support.installation import Installation
from tests.support.paths import corpus

Json = dict[str, Any]

# The documents of each file of queries: the kind of their owner, and its name.
OWNERS = {
    "jes-sec": ("library", "specs"),
    "va-clinic": ("project", "field"),
    "ufgs-2019-sec": ("library", "ufgs"),
    "cranfield": ("library", "cranfield"),
}
_BLIND = Path(__file__).with_name("blind_queries.jsonl")
# No file format carries an abstract's number as its label, so these go in as a tree.
_IMPORT_CRANFIELD = """
import json
from search.domain.tree import Node, NodeType, Section
from tests.support.sections import import_section
abstracts = [json.loads(line) for line in open({path!r}, encoding="utf-8")]
nodes = [Node(NodeType.PR1, each["text"], each["_id"]) for each in abstracts if each["text"]]
import_section(Library.objects.create(name="cranfield"), Section("00 00 01", "Abstracts", nodes))
"""


def import_judged_documents(installation: Installation) -> None:
    installation.run("import", corpus() / "specs/jes-sec", "--library", "specs")
    installation.run("import", corpus() / "specs/manuals/va-clinic.txt", "--project", "field")
    # Only the sections that hold an answer, since each costs seconds to embed.
    cases = [case for case in _read(_BLIND) if case["documents"] == "ufgs-2019-sec"]
    sections = {answer["section"] for case in cases for answer in case["answers"]}
    files = [path for path in sorted((corpus() / "specs/ufgs-2019-sec").iterdir()) if path.stem in sections]
    installation.run("import", *files, "--library", "ufgs")
    installation.python(_IMPORT_CRANFIELD.format(path=str(corpus() / "queries/cranfield/corpus.jsonl")))


def embed_judged_documents(installation: Installation) -> None:
    installation.python("from tests.support.vector_cache import embed_with_cache; embed_with_cache()")


def judged_queries(name: str) -> list[Json]:
    """Those that have an answer, of `specs`, `field`, `blind`, `held-out` or `cranfield`."""
    if name == "cranfield":
        grades: dict[str, dict[str, int]] = defaultdict(dict)
        with (corpus() / "queries/cranfield/qrels.tsv").open() as file:
            for row in csv.DictReader(file, delimiter="\t"):
                grades[row["query-id"]][row["corpus-id"]] = int(row["score"])
        return [
            {"documents": name, "query": case["text"], "grades": grades[case["_id"]]}
            for case in _cases("cranfield/queries")
        ]
    if name in ("blind", "held-out"):
        cases = [case for case in _read(_BLIND) if case["heldOut"] == (name == "held-out")]
    else:
        documents = {"specs": "jes-sec", "field": "va-clinic"}[name]
        cases = [case | {"documents": documents} for case in _cases(name)]
    return [case for case in cases if case["answers"]]


def grade(case: Json, hit: Json) -> int:
    if "grades" in case:
        return case["grades"].get(hit["label"], 0)
    return any(_is_answer(hit, answer) for answer in case["answers"])


def summarize(cases: Sequence[Json], first_tens: Sequence[Sequence[Json]]) -> dict[str, float]:
    """nDCG@10 for graded queries. For others MRR@10, as a whole and by kind."""
    scores: dict[str, list[float]] = defaultdict(list)
    for case, hits in zip(cases, first_tens, strict=True):
        if "grades" in case:
            scores["nDCG@10"].append(_ndcg([hit["label"] for hit in hits], case["grades"]))
        else:
            reciprocal = next((1 / at for at, hit in enumerate(hits, 1) if grade(case, hit)), 0)
            scores["MRR@10"].append(reciprocal)
            scores["top 3"].append(reciprocal >= 1 / 3)
            scores[case["kind"]].append(reciprocal)
    return {group: round(mean(values), 3) for group, values in scores.items()}


def score_queries(client: Client, name: str, **parameters: str) -> dict[str, float]:
    cases = judged_queries(name)
    return summarize(cases, [_first_ten(client, case, **parameters) for case in cases])


def dataset_queries(name: str) -> list[tuple[str, dict[str, int]]]:
    return [(case["query"], case["answers"]) for case in _cases(name)]


def dataset_ndcg(datasets: Iterable[Json], grades: Mapping[str, int]) -> float:
    return _ndcg([dataset["name"] for dataset in datasets], grades)


def _cases(name: str) -> list[Json]:
    return _read(corpus() / "queries" / f"{name}.jsonl")


def _read(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def _first_ten(client: Client, case: Json, **parameters: str) -> list[Json]:
    kind, owner = OWNERS[case["documents"]]
    reply = client.get("/search", q=case["query"], limit=10, **{f"{kind}Id": owner}, **parameters)
    return json.loads(reply)["data"]


def _is_answer(hit: Json, answer: Json) -> bool:
    if hit["specSection"] != answer["section"] or hit["nodeType"] == "note":
        return False
    return _is_at_label(hit, answer) if "label" in answer else _is_at_heading(hit, answer)


def _is_at_label(hit: Json, answer: Json) -> bool:
    """It is the judged paragraph or its parent. Running text shares a label, so its words must agree too."""
    if hit["nodeType"] == "continuation":
        starts = _plain(answer.get("starts", ""))
        return hit["label"] == answer["label"] and _plain(hit["text"]).startswith(starts)
    return hit["label"] in (answer["label"], answer["label"].rpartition(".")[0])


def _is_at_heading(hit: Json, answer: Json) -> bool:
    """It is the judged heading or stands directly under it. A blank heading matches any."""
    path, judged = ([_plain(text) for text in texts] for texts in (hit["path"][1:], answer["headings"]))
    return len(path) == len(judged) and all(b in (a, "") for a, b in zip(path, judged, strict=True))


def _plain(text: str) -> str:
    return re.sub("[^a-z0-9]", "", text.lower())


def _ndcg(ranked: Sequence[str], grades: Mapping[str, int]) -> float:
    found, best = (
        sum(gain / log2(at) for at, gain in enumerate(gains[:10], 2))
        for gains in ([grades.get(name, 0) for name in ranked], sorted(grades.values(), reverse=True))
    )
    return found / best
