import json
import stat
import subprocess

import pytest

from specr.postgres.programs import installed
from tests.support.installation import scratch_installation

SOURCES = "print(sorted(SourceFile.objects.values_list('sha256', flat=True)))"


def hits(installation):
    return json.loads(installation.run("search", "--json", "sealant joint"))["data"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A backup of an installation that is then wiped, and what that installation answered."""
    file = tmp_path_factory.mktemp("backup") / "specr.backup"
    with scratch_installation() as original:
        original.run("samples")
        original.run("backup", file)
        assert "exists" in original.attempt("backup", file).stderr
        return file, hits(original), original.python(SOURCES)


def test_a_restore_gives_the_same_hits_ids_and_files(installation, saved):
    file, expected, sources = saved
    assert expected
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "no SpecR data" in installation.attempt("backup", file.with_name("empty")).stderr
    installation.run("restore", file)
    assert (hits(installation), installation.python(SOURCES)) == (expected, sources)


def test_data_is_overwritten_only_when_asked_and_only_by_a_whole_backup(installation, saved, tmp_path):
    file, expected, _ = saved
    installation.run("token", "admin")
    assert "--replace" in installation.attempt("restore", file).stderr
    (tmp_path / "cut").write_bytes(file.read_bytes()[:-2000])
    assert "nothing was changed" in installation.attempt("restore", "--replace", tmp_path / "cut").stderr
    (tmp_path / "notes").write_text("minutes")
    assert "not a backup" in installation.attempt("restore", "--replace", tmp_path / "notes").stderr
    assert installation.python("print(Token.objects.count())") == "1"
    installation.run("restore", "--replace", file)
    assert (installation.python("print(Token.objects.count())"), hits(installation)) == ("0", expected)


FOREIGN = """
CREATE SCHEMA accounting; CREATE TABLE accounting.invoices AS SELECT 'secret invoice' AS text;
CREATE TABLE search_log (id serial PRIMARY KEY, text text);
INSERT INTO search_log (text) VALUES ('secret log');
CREATE FUNCTION vat() RETURNS integer RETURN 20
"""
FOREIGN_DATA = "SELECT (SELECT text FROM accounting.invoices), (SELECT text FROM search_log), vat()"


def sql(installation, statement):
    code = f"from specr.database import fetch_rows; print(fetch_rows({statement!r}, prepared=False))"
    return installation.python(code)


def test_other_peoples_objects_are_neither_backed_up_nor_replaced(installation, saved, tmp_path):
    file, expected, _ = saved
    sql(installation, FOREIGN)
    installation.run("restore", file)
    installation.run("backup", tmp_path / "shared")
    installation.run("restore", "--replace", tmp_path / "shared")
    assert sql(installation, FOREIGN_DATA) == "[('secret invoice', 'secret log', 20)]"
    assert hits(installation) == expected
    script = subprocess.check_output(
        [max(installed("pg_dump").items())[1] / "pg_restore", "-f-", tmp_path / "shared"]
    )
    assert b"secret invoice" not in script
    assert b"secret log" not in script

    sql(installation, "CREATE VIEW accounting.jobs AS SELECT name FROM search_project")
    refused = installation.attempt("restore", "--replace", file).stderr
    assert "nothing was changed" in refused
    assert "accounting.jobs" in refused


def test_a_backup_moves_out_of_and_into_a_schema_named_after_the_role(installation, saved, tmp_path):
    file, expected, _ = saved
    schemas = "SELECT DISTINCT schemaname::text FROM pg_tables WHERE tablename ~ '^(search|auth)_'"
    with scratch_installation() as with_schema:
        sql(with_schema, "CREATE SCHEMA specr")
        with_schema.run("restore", file)
        assert (sql(with_schema, schemas), hits(with_schema)) == ("[('specr',)]", expected)
        with_schema.run("backup", tmp_path / "own-schema")
    installation.run("restore", tmp_path / "own-schema")
    assert (sql(installation, schemas), hits(installation)) == ("[('public',)]", expected)
    (tmp_path / "09 91 23.txt").write_text(
        "SECTION 09 91 23 - PAINTING\nPART 1 - GENERAL\n1.1 PRIMER\nA. Café."
    )
    installation.run("import", tmp_path / "09 91 23.txt", "--project", "After")
    assert "Café" in installation.run("search", "cafe")
