import pytest
from hypothesis import given
from hypothesis import strategies as st

from ckan.relevance.scoring import DEFAULT_WEIGHTS, Candidate, Statistics, rank
from ckan.text.terms import query_terms


def ranked(query, *texts, holding=None, **weights):
    terms = query_terms(query)
    candidates = [Candidate({"place": place}, fields) for place, fields in enumerate(texts)]
    return rank(terms, candidates, DEFAULT_WEIGHTS | weights, Statistics(5000, holding or [0] * len(terms)))


def order(*arguments, **options):
    return [scored.candidate.record["place"] for scored in ranked(*arguments, **options)]


def test_a_field_earns_its_weight_times_its_share_of_the_terms():
    [scored] = ranked(
        "idranti Comune di Valbruma", {"title": "Idranti del comune", "holder": "Valbruma", "notes": "di"}
    )
    shares = {field: scored.breakdown[field] for field in DEFAULT_WEIGHTS}
    assert shares == {"title": 2.7, "holder": 1.3, "notes": 0, "tags": 0, "organization": 0, "publisher": 0}


def test_a_rare_term_beats_a_common_one():
    assert order("elenco idranti", {"title": "Elenco"}, {"title": "Idranti"}, holding=[900, 4]) == [1, 0]


def test_the_right_town_beats_a_richer_record_of_the_wrong_one_and_the_towns_other_topics():
    wrong_town = {"title": "Idranti", "notes": "Idranti", "tags": "idranti", "organization": "Roccafiorita"}
    other_topic = dict.fromkeys(["title", "notes", "organization", "holder"], "Valbruma")
    right = {"title": "Mappa aggiornata degli idranti stradali", "organization": "Comune di Valbruma"}
    assert order("idranti Valbruma", other_topic, wrong_town, right, holding=[10, 400]) == [2, 1, 0]


def test_another_comune_earns_nothing_for_the_place():
    towns = [{"title": "Idranti", "organization": f"Comune di {town}"} for town in ("Valbruma", "Solaria")]
    right, wrong = ranked("idranti Comune di Valbruma", *towns, holding=[10, 1500, 100])
    assert right.breakdown["place"] > wrong.breakdown["place"] == 0


def test_a_callers_weights_decide():
    texts = {"title": "Idranti"}, {"title": "Mappa", "notes": "Idranti"}
    assert order("idranti", *texts) == [0, 1]
    assert order("idranti", *texts, title=1, notes=10) == [1, 0]
    assert ranked("idranti", texts[0], title=0)[0].breakdown["total"] == 0


TEXT = st.lists(st.sampled_from(["aria", "acque", "di", "Milano", "UN", "空气"]), max_size=4).map(" ".join)
FIELDS = st.sampled_from(list(DEFAULT_WEIGHTS))


@given(
    TEXT, st.lists(st.dictionaries(FIELDS, TEXT), max_size=5), st.dictionaries(FIELDS, st.floats(0, 10**6))
)
def test_the_lines_add_up_to_the_score_that_orders_the_results(query, texts, weights):
    breakdowns = [scored.breakdown for scored in ranked(query, *texts, **weights)]
    totals = [lines.pop("total") for lines in breakdowns]
    assert totals == sorted(totals, reverse=True)
    assert totals == pytest.approx([sum(lines.values()) for lines in breakdowns])
