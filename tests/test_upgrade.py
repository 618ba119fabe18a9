"""Each release's backup opens whole. tests/fixtures/record_release.py made the backups and the answers."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.fixtures.record_release import PASSWORD, REISSUED_SEALANTS, ask
from tests.support.http_client import Client
from tests.support.installation import Installation, scratch_installation
from tests.support.paths import ROOT
from tests.support.processes import eventually
from tests.support.uploads import finished_job, upload

RELEASES = sorted(ROOT.glob("tests/fixtures/format-*"))


@dataclass
class Upgraded:
    installation: Installation
    port: int
    tokens: dict
    answers: dict


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def upgraded(request):
    """With its answers taken before any test writes to it."""
    folder: Path = request.param
    tokens = json.loads((folder / "tokens.json").read_text())
    recorded = map(json.loads, (folder / "answers.jsonl").read_text("utf-8").splitlines())
    with scratch_installation(SPECR_WEB_PROCESSES="1") as installation:
        installation.run("restore", folder / "specr.backup")
        with installation.serving() as server:
            answers = {
                (caller, each["path"]): (each["answer"], ask(server.port, tokens[caller], each["path"]))
                for each in recorded
                for caller in each["callers"]
            }
            yield Upgraded(installation, server.port, tokens, answers)


def recorded_keys(answer, recorded):
    """The answer without the keys that later releases added."""
    if isinstance(answer, dict) and isinstance(recorded, dict):
        return {key: recorded_keys(answer[key], recorded[key]) for key in recorded if key in answer}
    if isinstance(answer, list) and isinstance(recorded, list) and len(answer) == len(recorded):
        return list(map(recorded_keys, answer, recorded))
    return answer


@pytest.mark.parametrize(
    "start", ["/libraries", "/projects", "/specs", "/imports", "/changes", "/search", "/ckan"]
)
def test_every_caller_gets_the_answers_that_the_release_gave(upgraded, start):
    asked = {question: pair for question, pair in upgraded.answers.items() if question[1].startswith(start)}
    assert any(recorded.get("data") for recorded, _ in asked.values())
    for question, (recorded, answer) in asked.items():
        assert recorded_keys(answer, recorded) == recorded, question


def test_every_vector_is_what_the_tokenizer_makes_today(upgraded):
    code = (
        "from django.db.models import F; from search.models import Paragraph; "
        "fresh = Paragraph._meta.get_field('search_vector').expression; "
        "stale = Paragraph.objects.alias(fresh=fresh).exclude(search_vector__in=[F('fresh')]); "
        "print(Paragraph.objects.exists(), stale.count())"
    )
    assert upgraded.installation.python(code) == "True 0"


def test_passwords_and_staff_status_are_kept(upgraded):
    user = "User.objects.get(username='specifier')"
    code = f"print({user}.check_password({PASSWORD!r}), {user}.is_staff)"
    assert upgraded.installation.python(code) == "True True"


def test_the_shares_of_the_release_are_edit_shares(upgraded):
    code = (
        "from search.models import Share; shares = Share.objects.exclude(group=None); "
        "print(sorted((str(it.library or it.project), it.may_edit) for it in shares))"
    )
    assert upgraded.installation.python(code) == "[('Clinic', True), ('Office masters', True)]"


def test_the_same_people_may_import_and_the_same_file_changes_nothing(upgraded):
    def send(caller, project):
        client = Client(upgraded.port, {"Authorization": f"Bearer {upgraded.tokens[caller]}"})
        return client, *upload(client, project, {"again.txt": REISSUED_SEALANTS.encode()})

    assert send("inspector", "Clinic")[1] == 403
    assert send("estimator", "Depot")[1] == 202
    client, status, reply = send("specifier", "Clinic")
    assert status == 202
    job = eventually(lambda: finished_job(client, reply["data"]["id"]))
    assert [section["outcome"] for section in job["files"][0]["sections"]] == ["unchanged"]


def test_stored_sections_are_the_first_set_and_old_imports_cannot_be_undone(upgraded):
    client = Client(upgraded.port, {"Authorization": f"Bearer {upgraded.tokens['specifier']}"})
    assert json.loads(client.get("/sets", projectId="Clinic"))["data"][0]["name"] == "Earlier imports"
    now, then = (
        [row | {"url": ""} for row in json.loads(client.get("/specs", projectId="Clinic", **as_of))["data"]]
        for as_of in ({}, {"set": "Earlier imports"})
    )
    assert then == now != []
    first = json.loads(client.get("/imports", projectId="Clinic"))["data"][-1]
    status, reply = client.send("POST", f"/imports/{first['id']}/undo")
    assert (status, "before SpecR kept history" in str(reply)) == (400, True)


def test_text_that_the_release_overwrote_is_found_by_its_id_and_only_with_history(upgraded):
    def client(caller):
        return Client(upgraded.port, {"Authorization": f"Bearer {upgraded.tokens[caller]}"})

    reports = [
        recorded for (_, path), (recorded, _) in upgraded.answers.items() if path.startswith("/changes")
    ]
    changes = [change for report in reports for change in report.get("data", ()) if change["before"]]
    assert {"changed", "removed"} <= {change["kind"] for change in changes}
    for change in changes:
        path = f"/paragraphs/{change['before']['paragraphId']}"
        found = json.loads(client("specifier").get(path))["data"]
        assert found["node"]["text"] == change["before"]["text"]
        assert found["superseded"]["by"] == (change["after"] or {}).get("paragraphId")
        assert Client(upgraded.port, {}).send("GET", path)[0] in (401, 404)


def test_a_source_file_that_the_release_stored_is_still_given(upgraded):
    client = Client(upgraded.port, {"Authorization": f"Bearer {upgraded.tokens['specifier']}"})
    [painting] = json.loads(client.get("/specs", projectId="Clinic", section="09 91 00"))["data"]
    assert b"PAINTING" in client.get(f"/specs/{painting['specId']}/source")
