from contextlib import closing

import pytest
from django.contrib.auth.models import Group
from django.db import DataError, IntegrityError, OperationalError, ProgrammingError, connection, transaction
from psycopg.errors import QueryCanceled

from specr.database import fetch_rows, read_snapshot, start_statement
from specr.postgres.backend import pipeline

pytestmark = pytest.mark.django_db(transaction=True)

GROUPS = "SELECT count(*) FROM auth_group WHERE name = 'Estimators'"
ADD_GROUP = "INSERT INTO auth_group (name) VALUES ('Estimators') RETURNING name"


def elsewhere(sql, parameters=()):
    with closing(connection.copy()) as other, other.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def test_a_statement_is_not_waited_for_until_its_rows_are_asked_for():
    with closing(connection.copy()) as other, other.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(1)")
        read_rows = start_statement("SELECT 'after' FROM pg_advisory_xact_lock(1)")
        cursor.execute("SELECT pg_advisory_unlock(1)")
    assert read_rows() == [("after",)]


def test_each_statement_gets_its_own_rows_in_any_order_and_beside_the_orm():
    first, second, third = (start_statement("SELECT %s::integer", [number]) for number in (1, 2, 3))
    assert second() == [(2,)]
    assert not Group.objects.filter(name="Estimators").exists()
    assert (third(), first()) == ([(3,)], [(1,)])


def test_parameters_are_taken_by_name_and_stay_text():
    sql = "SELECT %(a)s::text || '%%' || %(b)s::text"
    assert fetch_rows(sql, {"a": "'$1", "b": "%s é"}) == [("'$1%%s é",)]
    assert fetch_rows(sql, {"b": "2", "a": "1"}) == [("1%2",)]
    with pytest.raises(DataError, match="NUL"):
        fetch_rows(sql, {"a": "1\x00", "b": "2"})


def test_statements_and_results_larger_than_the_sockets_buffers_do_not_block_each_other():
    text = "x" * 3_000_000
    started = [start_statement("SELECT %s::text", [text]) for _ in range(4)]
    assert [read_rows() == [(text,)] for read_rows in started] == [True] * 4


def test_an_error_belongs_to_its_own_statement():
    failing, passing = (start_statement("SELECT 6 / %s", [number]) for number in (0, 2))
    assert passing() == [(3,)]
    with pytest.raises(DataError, match="division by zero"):
        failing()
    for _ in range(2):
        with pytest.raises(ProgrammingError, match="no_such_table"):
            fetch_rows("SELECT FROM no_such_table")


def test_a_failure_to_commit_is_raised():
    with pytest.raises(IntegrityError, match="foreign key"):
        fetch_rows("INSERT INTO auth_user_groups (user_id, group_id) VALUES (-1, -1) RETURNING 1")


def test_it_is_part_of_an_atomic_block_that_it_opens():
    with transaction.atomic():
        fetch_rows(ADD_GROUP)
        transaction.set_rollback(True)
    assert fetch_rows(GROUPS) == [(0,)]


def test_a_snapshot_hides_what_is_written_meanwhile():
    with read_snapshot():
        assert fetch_rows(GROUPS) == [(0,)]
        elsewhere(ADD_GROUP)
        with read_snapshot():
            assert not Group.objects.filter(name="Estimators").exists()
        assert fetch_rows(GROUPS) == [(0,)]
    assert fetch_rows(GROUPS) == [(1,)]


def test_a_snapshot_ends_with_a_statement_that_timed_out():
    def sleep():
        fetch_rows("SELECT set_config('statement_timeout', '200', true)")
        start_statement("SELECT 1")
        fetch_rows("SELECT 1 FROM pg_sleep(20)")

    with pytest.raises(OperationalError) as raised, read_snapshot():
        sleep()
    assert isinstance(raised.value.__cause__, QueryCanceled)
    Group.objects.create(name="Estimators")
    assert elsewhere(GROUPS) == [(1,)]


@pytest.mark.parametrize("is_prepared", [True, False])
def test_a_failure_in_a_snapshot_is_named_by_the_statements_after_it(is_prepared):
    later = f"SELECT {is_prepared}, 'later'"
    if is_prepared:
        fetch_rows(later)
    with read_snapshot():
        start_statement("SELECT 6 / %s", [0])
        with pytest.raises(DataError, match="division by zero"):
            fetch_rows(later)


def test_a_connection_lost_in_a_snapshot_is_an_outage_that_ends_with_the_request():
    def lose_connection():
        [(backend,)] = fetch_rows("SELECT pg_backend_pid()")
        elsewhere("SELECT pg_terminate_backend(%s, 5000)", [backend])
        fetch_rows(GROUPS)

    fetch_rows(GROUPS)
    with pytest.raises(OperationalError), read_snapshot():
        lose_connection()
    connection.close_if_unusable_or_obsolete()
    assert fetch_rows(GROUPS) == [(0,)]


def test_only_so_many_statements_stay_prepared(monkeypatch):
    monkeypatch.setattr(pipeline, "_MOST_PREPARED", 3)
    for number in [*range(10), *range(10)]:
        assert fetch_rows(f"SELECT {number}") == [(number,)]
    assert fetch_rows("SELECT count(*) <= 3 FROM pg_prepared_statements") == [(True,)]
