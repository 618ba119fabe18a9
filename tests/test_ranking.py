"""Ranking keeps the figures that docs/figures.md records under "Ranking quality"."""

import re
from dataclasses import replace

import pytest

from tests.support.embeddings import MODEL_ON
from tests.support.installation import scratch_installation
from tests.support.judged import embed_judged_documents, import_judged_documents, score_queries
from tests.support.paths import ROOT

pytestmark = pytest.mark.corpus

# The model's arithmetic differs slightly from one kind of processor to another.
TOLERANCE = 0.01
ROWS = {
    "field": "`field.jsonl`",
    "blind": "Blind queries",
    "specs": "`specs.jsonl`",
    "cranfield": "Cranfield",
}


@pytest.fixture(scope="module")
def site(corpus):
    with scratch_installation(SPECR_WEB_PROCESSES="1", **MODEL_ON) as site:
        import_judged_documents(site)
        embed_judged_documents(site)
        yield site


@pytest.fixture(scope="module", params=["on", "off"])
def served(request, site):
    switch = {"SPECR_EMBEDDINGS": str(request.param == "on")}
    with replace(site, settings={**site.settings, **switch}).serving("--no-worker") as server:
        yield server.client(), request.param


def least(name, model):
    """From the column "As shipped" of the table's row for these queries."""
    page = (ROOT / "docs/figures.md").read_text()
    [figure] = re.findall(rf"^\| {ROWS[name]}[^|]* \| {model} \| (0\.\d+) ", page, re.M)
    return round(float(figure) - TOLERANCE, 3)


@pytest.mark.parametrize("name", ROWS)
def test_the_right_paragraphs_rank_as_high_as_recorded(served, name):
    client, model = served
    assert f'"semantic":"{model}"'.encode() in client.get("/search", q="concrete")
    scores = score_queries(client, name)
    assert scores["nDCG@10" if name == "cranfield" else "MRR@10"] >= least(name, model)
