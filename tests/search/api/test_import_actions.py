import io
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from search.importing import revisions
from search.importing.jobs import CANCELLED, cancel, sweep
from search.importing.local import import_paths
from search.models import Change, DocumentSet, ImportJob, Library, Revision, SourceFile, Spec
from specr.database import fetch_rows
from specr.errors import NotFound
from tests.search.api.test_imports import NEW, OLD, post
from tests.search.importing.files import run_queued_jobs, sec, text_section, write
from tests.support.processes import eventually


def imported(rest, files, **options):
    response = post(rest, files, libraryId="Masters", **options)
    assert response.status_code == 202, response.json()
    run_queued_jobs()
    return response.json()["data"]["id"]


def act(rest, job, action):
    return rest.client.post(f"/imports/{job}/{action}")


def says(rest, word, **scope):
    return bool(rest.call("search_library", q=word, match="literal", **scope).data)


def test_an_import_is_undone_and_redone(rest):
    imported(rest, {"a.sec": OLD})
    job = imported(rest, {"a.sec": NEW, "b.sec": sec("08 11 13")})
    assert act(rest, job, "redo").status_code == 400
    assert act(rest, job, "undo").json()["meta"] == {"sectionsChanged": 2}
    assert (says(rest, "7 days"), says(rest, "14 days"), says(rest, "joints")) == (True, False, False)
    assert rest.call("list_changes").data == []
    with pytest.raises(CommandError, match="already been undone"):
        call_command("undo", job)
    call_command("undo", "--redo", job, stdout=io.StringIO())
    assert (says(rest, "7 days"), says(rest, "14 days"), says(rest, "joints")) == (False, True, True)


def test_an_import_is_compared_with_what_it_replaced(rest):
    imported(rest, {"a.sec": OLD})
    dry_run = imported(rest, {"a.sec": NEW}, dryRun="true")
    assert "List its changes instead" in rest.call("compare_specs", importId=dry_run).error
    job = imported(rest, {"a.sec": NEW, "b.sec": sec("08 11 13")})
    summary = rest.call("compare_specs", importId=job).data
    assert [row["status"] for row in summary] == ["changed", "added"]
    [changed] = rest.call("compare_specs", importId=job, section=summary[0]["section"], values=True).data
    assert changed["values"] == [{"before": "7 days", "after": "14 days"}]


def test_a_back_dated_set_fills_in_history(rest):
    imported(rest, {"a.sec": NEW}, set="Addendum 1", date="2020-02-01")
    job = imported(rest, {"a.sec": OLD}, set="Bid Set", date="2020-01-01")
    assert rest.call("get_import", id=job).data["superseded"] == 1
    assert says(rest, "14 days")
    assert "7 days" in str(rest.call("get_spec", id="07 92 00", set="Bid Set").data)


def test_a_sets_date_changes_only_while_nothing_stands_in_it(rest):
    job = imported(rest, {"a.sec": OLD}, set="Bid Set", date="2002-01-01")
    refused = post(rest, {"a.sec": OLD}, libraryId="Masters", set="bid set", date="2020-01-01")
    assert (refused.status_code, list(refused.json()["fields"])) == (400, ["date"])
    act(rest, job, "undo")
    imported(rest, {"a.sec": OLD}, set="Bid Set", date="2020-01-01")
    imported(rest, {"empty.sec": b""})
    assert [str(one.date) for one in DocumentSet.objects.all()] == ["2020-01-01"]


def test_a_report_outlives_reissues_and_deletes(rest):
    imported(rest, {"a.sec": OLD})
    job = imported(rest, {"a.sec": NEW, "bad.sec": b""})
    report = rest.call("get_import", id=job).data
    imported(rest, {"a.sec": NEW.replace(b"TITLE", b"OTHER")})
    assert rest.call("get_import", id=job).data == report
    Spec.objects.all().delete()
    assert rest.call("get_import", id=job).data == report
    assert not Change.objects.exists()


def test_a_withdrawn_section_keeps_its_history_and_can_return(rest):
    imported(rest, {"a.sec": OLD}, set="Bid Set")
    path = f"/specs/{Spec.objects.get().uuid}/withdraw"
    job = rest.client.post(path, {"set": "Addendum 1"}).json()["data"]
    assert (job["status"], job["sectionCounts"]["withdrawn"], says(rest, "7 days")) == ("done", 1, False)
    assert rest.call("get_spec", id="07 92 00", set="Bid Set").status == 200
    assert rest.client.post(path).status_code == 400
    act(rest, job["id"], "undo")
    assert says(rest, "7 days")


def test_a_dry_run_changes_nothing_until_it_is_applied(rest):
    imported(rest, {"a.sec": OLD})
    preview = imported(rest, {"a.sec": NEW, "b.sec": sec("08 11 13")}, dryRun=True, set="Addendum 1")
    report = rest.call("get_import", id=preview).data
    assert (report["sectionCounts"]["new"], report["sectionCounts"]["updated"]) == (1, 1)
    assert len(rest.call("list_changes", importId=preview).data) == 3
    assert (rest.call("list_changes").data, len(rest.call("list_imports").data)) == ([], 1)
    assert [model.objects.count() for model in (Spec, Revision, DocumentSet)] == [1, 1, 1]
    assert act(rest, preview, "undo").status_code == 400

    job = act(rest, preview, "apply").json()["data"]
    run_queued_jobs()
    assert (job["set"], says(rest, "14 days")) == ("Addendum 1", True)
    assert act(rest, preview, "apply").status_code == 400


def test_a_dry_run_goes_with_its_files_after_a_day(rest):
    imported(rest, {"a.sec": OLD}, dryRun=True)
    sweep()
    assert SourceFile.objects.count() == 1
    ImportJob.objects.update(finished_at=timezone.now() - timedelta(hours=25))
    sweep()
    assert (ImportJob.objects.count(), SourceFile.objects.count()) == (0, 0)


def test_a_waiting_import_is_cancelled(rest):
    job = post(rest, {"a.sec": OLD}, libraryId="Masters").json()["data"]["id"]
    assert "Cancel it first" in act(rest, job, "undo").json()["error"]
    assert act(rest, job, "cancel").json()["data"]["cancelled"]
    run_queued_jobs()
    assert [model.objects.count() for model in (Spec, SourceFile, DocumentSet)] == [0, 0, 0]
    assert act(rest, job, "cancel").status_code == 400


def test_every_write_takes_the_rights_to_import_there(rest):
    job = imported(rest, {"a.sec": OLD})
    paths = [f"/imports/{job}/{action}" for action in ("undo", "redo", "cancel", "apply")]
    forms = dict.fromkeys([*paths, f"/specs/{Spec.objects.get().uuid}/withdraw"])
    forms[f"/imports/{job}/decide"] = {"decision": "replace"}
    user, permission = User.objects.create_user("member"), Permission.objects.get(codename="import_specs")
    user.groups.add(Group.objects.create(name="Team"))

    def statuses(who):
        return [rest.as_user(who).client.post(path, form).status_code for path, form in forms.items()]

    assert statuses(None) == [401] * 6
    user.user_permissions.add(permission)
    Library.objects.update(public=True)
    assert statuses(user) == [404, 404, 404, 404, 403, 404]
    Library.objects.get().groups.set(user.groups.all())
    assert statuses(user) == [403] * 6
    Library.objects.get().shares.update(may_edit=True)
    user.user_permissions.clear()
    assert statuses(user) == [403] * 6
    user.user_permissions.add(permission)
    assert statuses(user) == [200, 200, 400, 400, 200, 400]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("interference", ["section", "library", "cancel"])
def test_deleting_and_cancelling_wait_for_the_sections_in_hand(tmp_path, monkeypatch, interference):
    library, numbers = Library.objects.create(name="Masters"), [f"0{n} 00 00" for n in range(1, 10)]
    manual = "".join(text_section(number, articles=1) for number in numbers)
    import_paths(library, [write(tmp_path, {"a.txt": manual.encode()})])
    in_hand, gone_ahead, derive = Event(), Event(), revisions.derive

    def derive_once_the_other_waits(*arguments):
        in_hand.set()
        eventually(lambda: gone_ahead.is_set() or fetch_rows("SELECT 1 FROM pg_locks WHERE NOT granted"))
        gone_ahead.set()
        derive(*arguments)

    def interfere():
        in_hand.wait(60)
        try:
            if interference == "cancel":
                cancel(ImportJob.objects.first())
            else:
                (library if interference == "library" else Spec.objects.filter(section=numbers[0])).delete()
        finally:
            connection.close()

    monkeypatch.setattr(revisions, "derive", derive_once_the_other_waits)
    paths = [write(tmp_path, {"a.txt": manual.replace("Provide", "Furnish").encode()})]
    with ThreadPoolExecutor(1) as thread:
        other = thread.submit(interfere)
        if interference == "library":
            with pytest.raises(NotFound, match="deleted during the import"):
                import_paths(Library.objects.get(), paths)
        else:
            job = import_paths(library, paths)
        other.result()
    if interference == "cancel":
        assert (job.error, 0 < job.sections.count() < len(numbers)) == (CANCELLED, True)
    else:
        assert Spec.objects.count() == (8 if interference == "section" else 0)
