from unittest.mock import patch

import pytest
from django.contrib.auth.models import User
from django.db import connection

from search.engine import statements
from search.engine.index import phrases
from search.engine.search import highlight_section
from search.models import GlossaryEntry


@pytest.mark.parametrize("q", ['"zinc coat"', 'steel -"zinc coat"', "galvanizing"])
def test_the_gin_index_selects_the_paragraphs_with_a_phrase(write, ask, q):
    write("Zinc coat steel.", "Coat steel with zinc.", *(f"Paint wall {number}." for number in range(2000)))
    GlossaryEntry.objects.create(terms="galvanizing, zinc coat")
    with connection.cursor() as cursor:
        cursor.execute("SELECT gin_clean_pending_list('paragraph_search_vector'); ANALYZE search_paragraph")
    with patch.object(statements, "start_statement", wraps=statements.start_statement) as start:
        assert ask(q).meta["total"] == 1
    [(sql, parameters)] = [call.args for call in start.call_args_list if "@@" in call.args[0]]
    with connection.cursor() as cursor:
        cursor.execute(f"EXPLAIN {sql}", parameters)
        assert "Bitmap Index Scan on paragraph_search_vector" in str(cursor.fetchall())


def test_a_small_project_among_others_has_the_same_phrases(write, found):
    write("Zinc coat.", "Coat zinc.", project="Clinic")
    alone = found('"zinc coat"', projectId="Clinic")
    write(*["Zinc coat elsewhere."] * 20, project="School")
    assert found('"zinc coat"', projectId="Clinic") == alone == ["Zinc coat."]


def test_a_glossary_term_is_sought_once_until_the_text_changes(write, found, monkeypatch):
    rows = write("Zinc coat.", "Coat zinc.").current.paragraphs
    GlossaryEntry.objects.create(terms="galvanizing, zinc coat")
    assert found("galvanizing") == ["Zinc coat."]
    with monkeypatch.context() as patched:
        patched.setattr(phrases, "_through_gin_index", None)
        assert found("galvanizing") == ["Zinc coat."]
    rows.filter(position=2).update(text="A zinc coat too.")
    assert sorted(found("galvanizing")) == ["A zinc coat too.", "Zinc coat."]


def test_words_that_never_meet_need_no_statement(write, found, monkeypatch):
    write("Zinc.", "Coat.")
    monkeypatch.setattr(phrases, "_through_gin_index", None)
    assert found('"zinc coat"') == []


@pytest.mark.parametrize(
    "filler",
    ["the wall and " * 260, " ".join(f"{number}" for number in range(17_000)), "the-" * 300],
    ids=["a word 260 times", "17,000 words", "no spaces"],
)
def test_a_phrase_is_found_past_the_positions_that_a_vector_keeps(write, found, filler):
    having, lacking = f"{filler} paint the zebra.", f"{filler} paint zebra, the."
    # An import would split the longest.
    rows = write("One.", "Two.").current.paragraphs
    rows.filter(position=1).update(text=having)
    rows.filter(position=2).update(text=lacking)
    assert found('"paint the zebra"') == [having]
    assert found('zebra -"paint the zebra"') == [lacking]


def test_a_phrase_is_found_wherever_it_stands_in_a_long_text(write, ask):
    write(*(f"{'the ' * (260 + shift)} paint the old zebra, {'the ' * 60}" for shift in range(55)))
    assert ask('"paint the old zebra"').meta["total"] == 55


def test_the_reader_marks_a_phrase_past_the_positions(write):
    text = f"{'the wall and ' * 260}paint the zebra."
    marked = highlight_section(User(is_superuser=True), write(text).current, '"paint the zebra"')
    assert [" ".join(text[start:stop] for start, stop in spans) for spans in marked.values()] == [
        "paint the zebra"
    ]
