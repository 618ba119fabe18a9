"""Whatever writes the paragraphs, a search answers as it would on a fresh build."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random
from threading import Event

import pytest
from django.db import IntegrityError, OperationalError, connection, transaction
from django.db.models import F, Value
from django.db.models.functions import Concat
from hypothesis import given, settings
from hypothesis import strategies as st

from search.domain.tree import UnreadableFile
from search.engine import search as engine
from search.engine.index import cache, store
from search.models import Library, Paragraph, Project, Revision, RevisionIndex, Spec

WORDS = ["zinc", "steel", "door", "coat", "mock-up", "C150", "the"]
QUERIES = ["zinc", "steel door", '"zinc coat"', "mockup", "C150 -door", "zink", "coat absent", "the"]


def sql(statement, *parameters):
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)


def change(random, seed):
    section = f"0{random.randrange(3)} 00 00"
    rows = Paragraph.objects.filter(revision__current_of__section=section, position__gt=0)

    def some():
        return " ".join(random.choices(WORDS, k=3))

    def reimport():
        lines = [f"1.1 {some()}", *(f" A. {some()}" for _ in range(random.randint(0, 5)))]
        # An import that would shrink a section by much is refused.
        with suppress(UnreadableFile):
            seed("\n".join(lines), section)

    place = random.randint(1, 5)
    random.choice(
        [
            reimport,
            reimport,
            reimport,
            lambda: rows.update(text=Concat("text", Value(f" {some()}"))),
            lambda: rows.filter(position=place).update(hidden=True, path=[some()], part=2),
            lambda: rows.filter(position=place).update(position=F("id") + 1000),
            lambda: sql("UPDATE search_paragraph SET text = %s WHERE position = %s", some(), place),
            lambda: sql(
                "UPDATE search_paragraph SET position = id + 1000,"
                " revision_id = (SELECT min(current_id) FROM search_spec) WHERE position = %s",
                place,
            ),
            lambda: sql("DELETE FROM search_paragraph WHERE position = %s", place),
            lambda: Spec.objects.filter(section=section).update(title=some()),
            lambda: Spec.objects.filter(section=section).delete(),
        ]
    )()


def answers(ask):
    return [ask(query, limit=100, counts=True, fold=fold) for query in QUERIES for fold in (False, True)]


def rebuild():
    RevisionIndex.objects.all().delete()
    sql("UPDATE search_paragraph SET text = text")
    cache.clear()
    store.clear()


def test_any_mix_of_writes_equals_a_fresh_build(seed, ask):
    @settings(max_examples=20)
    @given(st.randoms(use_true_random=True))
    def check(random):
        for _ in range(8):
            change(random, seed)
            ask(random.choice(QUERIES))
        kept = answers(ask)
        rebuild()
        assert answers(ask) == kept

    check()


def in_thread(work):
    def run(*arguments):
        try:
            return work(*arguments)
        finally:
            connection.close()

    return run


@pytest.mark.django_db(transaction=True)
def test_concurrent_writes_and_searches_equal_a_fresh_build(seed, ask):
    Library.objects.create(name="Masters")

    def work(number):
        random = Random(number)
        for _ in range(25):
            # Raw writers can deadlock or lose their spec; what matters is what the winners leave.
            with suppress(OperationalError, IntegrityError, Spec.DoesNotExist):
                change(random, seed)
            reply = ask(random.choice(QUERIES), limit=100)
            assert len(reply.data) == reply.meta["total"]

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(in_thread(work), range(4)))
    seed("A. zinc", "09 00 00")
    kept = answers(ask)
    rebuild()
    assert answers(ask) == kept


@pytest.mark.django_db(transaction=True)
def test_two_transactions_that_edit_one_spec_both_reach_the_index(write, found):
    rows = write("One.", "Two.").current.paragraphs
    with ThreadPoolExecutor(1) as pool, connection.cursor() as cursor:
        with transaction.atomic():
            rows.filter(position=1).update(text="Zinc one.")
            second = pool.submit(in_thread(lambda: rows.filter(position=2).update(text="Zinc two.")))
            while not second.done():
                cursor.execute("SELECT FROM pg_locks WHERE NOT granted")
                if cursor.rowcount:
                    break
                Event().wait(0.01)
        second.result()
    assert found("zinc") == ["Zinc one.", "Zinc two."]


@pytest.mark.django_db(transaction=True)
def test_a_search_keeps_its_rows_when_a_reimport_lands_in_the_middle(write, found, monkeypatch):
    write("Zinc one.", "Zinc two.")
    score = engine.score

    def score_after_reimport(*arguments, **options):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(in_thread(write), "Zinc three.").result()
        return score(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(engine, "score", score_after_reimport)
        assert found("zinc") == ["Zinc one.", "Zinc two."]
    assert found("zinc") == ["Zinc three."]


def test_a_rename_and_a_truncation_are_seen_at_once(write, ask):
    write("Zinc.")
    ask("zinc")
    Library.objects.update(name="Renamed")
    assert ask("zinc").data[0]["owner"]["name"] == "Renamed"
    sql("SET CONSTRAINTS ALL IMMEDIATE; TRUNCATE search_paragraph CASCADE")
    assert ask("zinc").data == []
    assert not RevisionIndex.objects.exists()


def test_a_write_elsewhere_leaves_a_projects_index_loaded(write, ask, django_assert_num_queries):
    project = write("Zinc.", project="Clinic").project
    ask("zinc", projectId=str(project.pk))
    write("Zinc.", project="School")
    # The state, the project's specs, the reranker's window, the page and its marks.
    with django_assert_num_queries(5):
        ask("zinc", projectId=str(project.pk))


def test_narrowing_to_a_division_needs_no_statement_of_its_own(write, ask, django_assert_num_queries):
    write("Zinc.", section="05 12 00")
    write("Zinc.", "Zinc coat.", section="07 62 00")
    assert ask("zinc").meta["total"] == 3
    with django_assert_num_queries(4):
        assert [hit["specSection"] for hit in ask("zinc", division="5").data] == ["05 12 00"]
    assert ask("zinc", division="09").meta["total"] == 0


def test_a_renamed_project_and_a_retitled_section_are_shown_so(write, ask):
    spec = write("Zinc.", project="Clinic")
    ask("zinc")
    Project.objects.update(name="School")
    assert ask("zinc").data[0]["owner"]["name"] == "School"
    Revision.objects.filter(spec=spec).update(title="METALS")
    assert ask("zinc").data[0]["specTitle"] == "METALS"


def test_the_longest_lexeme_fits_the_index(write, found):
    random = Random(1)
    word = "".join(random.choices("bcdfghklmnpqrtvwxz", k=2040))
    write("Zinc.").current.paragraphs.filter(position=1).update(text=f"zinc {f'{word} ' * 120}")
    assert len(found("zinc")) == 1
