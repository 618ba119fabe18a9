"""However the revisions lie in segments, and wherever those are kept, a search gives the same answer."""

from random import Random

import numpy as np
import pytest
from django.contrib.auth.models import User
from django.db import connection

from search.api.search import search
from search.engine.index import cache, store
from search.engine.preload import preload
from search.models import Project

WORDS = ["zinc", "steel", "door", "coat", "mock-up", "galvanized"]
QUERIES = ["zinc", "steel door", '"zinc coat"', "mockup", "galvanised", "coat absent"]
SCOPES = [{}, {"projectId": "B"}, {"division": "01"}, {"section": "02 00 01"}]


@pytest.fixture(autouse=True)
def forget():
    def forget():
        cache.clear()
        store.clear()

    forget()
    return forget


@pytest.fixture
def loads(monkeypatch):
    """The number of revisions in each segment that is loaded."""
    sizes, read = [], store.read_indexes
    monkeypatch.setattr(store, "read_indexes", lambda ids: sizes.append(len(ids)) or read(ids))
    return sizes


def fill(write, after_each=lambda: None):
    """Few words, so that many paragraphs tie."""
    random = Random(1)
    places = [(name, f"0{division} 00 0{n}") for name in "ABC" for division in (1, 2) for n in (1, 2)]
    for project, section in random.sample(places, len(places)) + random.sample(places, 5):
        write(*(" ".join(random.choices(WORDS, k=2)) for _ in range(4)), project=project, section=section)
        after_each()


def answers(ask):
    options = [scope | {"fold": fold} for scope in SCOPES for fold in (False, True)]
    return [ask(query, limit=100, counts=True, **each) for query in QUERIES for each in options]


def test_the_order_of_loading_changes_nothing(write, ask, forget, monkeypatch):
    fill(write, after_each=lambda: ask("zinc"))
    Project.objects.filter(name="A").update(name="Z")
    piecemeal = answers(ask)
    forget()
    assert answers(ask) == piecemeal
    forget()
    monkeypatch.setattr(store, "SEGMENT_SIZE", 12)
    assert answers(ask) == piecemeal


def test_a_very_long_sections_wider_numbers_join_those_of_the_others(write, ask, forget, monkeypatch):
    fill(write)
    narrow = answers(ask)
    forget()
    with monkeypatch.context() as patch:
        patch.setattr("search.engine.index.segment.SEGMENT_SIZE", 1 << 16)
        ask("zinc", projectId="A")
    assert answers(ask) == narrow
    assert {segment.docs.itemsize for segment in store._segments} == {2, 4}


def test_past_its_memory_the_index_is_read_from_files(write, ask, forget, monkeypatch):
    fill(write)
    in_memory = answers(ask)
    forget()
    monkeypatch.setattr(store, "SEGMENT_BYTES", 0)
    assert answers(ask) == in_memory
    assert not any(segment.docs.flags.owndata for segment in store._segments)


def test_with_no_room_for_a_file_the_index_stays_in_memory(write, found, monkeypatch, caplog):
    write("Zinc.")
    monkeypatch.setattr(store, "SEGMENT_BYTES", 0)
    monkeypatch.setattr("tempfile.tempdir", "/no/such/folder")
    assert found("zinc") == ["Zinc."]
    assert "SPECR_SEARCH_CACHE_MB" in caplog.text


def test_callers_share_what_is_preloaded_and_an_import_loads_only_itself(write, ask, loads):
    fill(write)
    reader = User.objects.create(username="reader")
    Project.objects.filter(name="B").update(created_by=reader)
    preload()
    assert {hit["owner"]["name"] for hit in search(reader, {"q": "zinc"}).data} == {"B"}
    write("Zinc anew.", project="C", section="01 00 01")
    assert ask("anew").meta["total"] == 1
    assert loads == [12, 1]


def test_imports_do_not_pile_up_segments(write, ask, monkeypatch):
    monkeypatch.setattr(store, "_SPARE_BYTES", 0)
    for number in range(20):
        write(f"Zinc {number}.", project=f"P{number % 3}")
        ask("zinc", projectId=f"P{number % 3}")
        write(f"Tin {number}.", section=f"01 00 {number:02}")
        ask("zinc")
    assert len(store._segments) < 10


def test_other_peoples_text_changes_no_rank_and_no_correction(write, ask):
    write("Zinc coat.", "Zinc and more zinc.", "Steel door.", project="Mine")
    alone = [ask(q, projectId="Mine") for q in ("zinc coat", "zinq", "mockup", "steeel")]
    write("Zinq zinc mock-up.", "Steeels coat coat.", project="Theirs")
    store.clear()
    preload()
    cache.clear()
    assert [ask(q, projectId="Mine") for q in ("zinc coat", "zinq", "mockup", "steeel")] == alone


def test_a_section_may_have_more_paragraphs_than_two_bytes_count(write, ask):
    revision = write("Zinc.").current
    with connection.cursor() as cursor:
        cursor.execute(
            """INSERT INTO search_paragraph (uuid, revision_id, position, end_position, node_type, text,
                   marker, label, is_heading, is_reference, hidden, path, section_title, article_kind)
               SELECT gen_random_uuid(), %s, n, n, 'pr1', CASE n WHEN 66000 THEN 'last' ELSE '' END, '', '',
                   false, false, false, '{}', '', '' FROM generate_series(2, 66000) AS n""",
            [revision.pk],
        )
    assert [hit["text"] for hit in ask("last or zinc", nodeType="pr1").data].count("last") == 1
    assert store._segments[-1].docs.dtype == np.uint32
