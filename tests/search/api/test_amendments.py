import csv
import io
from textwrap import dedent

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from search.api.search import search
from search.importing.jobs import Options
from search.importing.local import import_paths
from search.importing.reindex import reindex
from search.models import Amendment, DerivedVersions, ImportJob, Library, Spec
from tests.search.admin.pages import Shown
from tests.support.clients import Rest

pytestmark = pytest.mark.django_db

ROOF = """
SECTION 07 54 23
TPO ROOFING
PART 1 - GENERAL
1.1 SUBMITTALS
A. Product data for the membrane.
B. Samples of the walkway pads.
1.2 WARRANTY
A. Warrant the roof for 10 years.
B. Name the Owner in the warranty.
PART 2 - PRODUCTS
2.1 MEMBRANE
A. Thickness is 60 mils.
B. Colour is white.
C. Sheets are 10 feet wide.
PART 3 - EXECUTION
3.1 INSTALLATION
A. Weld the seams.
END OF SECTION
"""
ADDENDUM = """
ADDENDUM NO. 1

1. Section 07 54 23, paragraph 1.2: change 10 years to 20 years.

2. Section 07 54 23, paragraph 2.1.A: change 60 mils to 80 mils <b>*.

3. Section 07 54 23, paragraph 2.9.A: Delete the ballast.

4. Sheet A-101: Move the hatch.
"""


@pytest.fixture
def issue(tmp_path):
    def issue(text, set_name, date, *options, library="Masters"):
        (file := tmp_path / f"{set_name}.txt").write_text(dedent(text))
        arguments = ["--library", library, "--set", set_name, "--date", f"2026-{date}", *options]
        call_command("import", str(file), *arguments, stdout=io.StringIO())
        return ImportJob.objects.first()

    return issue


@pytest.fixture
def amended(issue):
    issue(ROOF, "Bid Set", "01-01")
    return issue(ADDENDUM, "Addendum 1", "02-01")


def listed(api, **arguments):
    answer = api.call("list_amendments", **arguments)
    return {one["item"]: [(to["label"], to["status"]) for to in one["targets"]] for one in answer.data}


def items_on(api, citation, **arguments):
    node = api.call("get_paragraph", id=citation, **arguments).data["node"]
    return [item["item"] for item in node.get("amendedBy", [])]


def edit(rest, item, what, **body):
    [item_id] = Amendment.objects.filter(number=item).values_list("paragraph_uuid", flat=True).distinct()
    return rest.client.post(f"/amendments/{item_id}/{what}", body, content_type="application/json")


def test_items_are_listed_with_the_places_that_they_cite(api, amended):
    first = api.call("list_amendments", libraryId="Masters").data[0]
    warranty = api.call("get_paragraph", id="07 54 23 1.2").data["node"]
    assert (first["addendum"], first["action"], first["set"]) == ("Addendum 1", "change", "Addendum 1")
    assert first["targets"][0]["paragraphId"] == warranty["id"]
    assert listed(api) == {
        "1": [("1.2", "attached")],
        "2": [("2.1.A", "attached")],
        "3": [("2.9.A", "unresolved")],
        "4": [],
    }
    assert list(listed(api, status="unresolved")) == ["3"]
    assert list(listed(api, section="075423")) == ["1", "2", "3"]
    assert listed(api, section="09 91 00") == listed(api, addendum="Addendum 2") == {}


def test_the_amendment_comes_with_its_paragraph_everywhere(api, amended):
    hits = api.call("search_library", q="roof warranty", section="07 54 23").data
    assert "20 years" in next(hit for hit in hits if hit["label"] == "1.2.A")["amendedBy"][0]["text"]
    assert [items_on(api, f"07 54 23 {label}") for label in ("1.2.A", "2.1.A", "2.1.B", "2.1")] == [
        ["1"],
        ["2"],
        [],
        [],
    ]
    entry = api.call("get_register", kind="warranty").data[0]
    assert [item["item"] for item in entry["amendedBy"]] == ["1"]
    markdown = api.call("get_spec", id="07 54 23", format="markdown").data["markdown"]
    assert "Warrant the roof for 10 years." in markdown
    assert markdown.count("**Amended by Addendum 1, item 1 (change):**") == 1
    assert r"80 mils \<b>\*" in markdown
    for report in (
        {"report": "register", "kind": "warranty"},
        {"report": "search", "q": "warrant roof years", "section": "075423"},
    ):
        rows = list(csv.DictReader(io.StringIO(api.call("export_csv", **report).data["csv"])))
        assert rows[0]["Amended by"].startswith("Addendum 1, item 1: Section 07 54 23")


def test_a_heading_whose_snippet_shows_amended_text_says_so(api, amended):
    hits = api.call("search_library", q="membrane", nodeType="article").data
    assert [item["label"] for item in hits[0]["amendedBy"]] == ["2.1.A"]


def test_the_addendum_is_searchable_and_adds_nothing_to_registers(api, issue):
    issue(
        f"{ADDENDUM}\nSECTION 07 54 23\n\n1.2 WARRANTY\n\nA. Add: Warrant flashings for 5 years.",
        "A",
        "01-01",
    )
    assert api.call("search_library", q="hatch").data[0]["specSection"] == "Addendum 1"
    register = api.call("get_register", kind="warranty")
    assert (register.data, register.meta["withoutEntries"]) == ([], [])


def test_an_item_on_a_whole_section_is_on_every_paragraph_and_its_text_is_given_once(api, issue):
    issue(ROOF, "Bid Set", "01-01")
    issue("ADDENDUM 1\n\n1. Delete Section 07 54 23.", "Addendum 1", "02-01")
    spec = api.call("get_spec", id="07 54 23").data
    assert (spec["amendedBy"][0]["text"], spec["amendedBy"][0]["label"]) == ("Delete Section 07 54 23.", "")
    assert "text" not in spec["parts"][0]["amendedBy"][0]
    assert items_on(api, "07 54 23 3.1.A") == ["1"]


def test_a_new_paragraph_is_shown_on_the_one_above_it(api, issue):
    issue(ROOF, "Bid Set", "01-01")
    issue("ADDENDUM 1\n\n1. Section 07 54 23: Add paragraph 2.1.D: Use fleece.", "Addendum 1", "02-01")
    assert (listed(api), items_on(api, "07 54 23 2.1")) == ({"1": [("2.1.D", "new")]}, ["1"])


def test_an_item_shows_only_once_its_set_is_in(api, amended):
    assert (listed(api, set="Bid Set"), items_on(api, "07 54 23 1.2", set="Bid Set")) == ({}, [])
    assert items_on(api, "07 54 23 1.2", set="Addendum 1") == ["1"]
    for set_name, count in (("Bid Set", 0), ("Addendum 1", 1)):
        hit = api.call("search_library", q="60 mils", section="07 54 23", set=set_name).data[0]
        assert len(hit["amendedBy"]) == count


def test_a_manual_that_is_imported_after_its_addendum_takes_the_items(api, issue):
    issue(ADDENDUM, "Addendum 1", "02-01")
    assert listed(api)["1"] == [("1.2", "unresolved")]
    issue(ROOF, "Manual", "03-01")
    assert (listed(api)["1"], items_on(api, "07 54 23 1.2")) == ([("1.2", "attached")], ["1"])


def test_a_reissue_that_changes_the_paragraph_takes_the_item_into_history(api, amended, issue):
    old = api.call("get_paragraph", id="07 54 23 2.1.A").data["node"]["id"]
    issue(ROOF.replace("60 mils", "80 mils"), "Construction Set", "03-01")
    assert (items_on(api, "07 54 23 2.1.A"), items_on(api, "07 54 23 1.2")) == ([], ["1"])
    assert items_on(api, old) == items_on(api, "07 54 23 2.1.A", set="Addendum 1") == ["2"]
    assert listed(api)["2"] == [("2.1.A", "superseded")]
    issue(ROOF.replace("10 years", "20 years"), "Bulletin", "04-01")
    assert [items_on(api, f"07 54 23 {label}") for label in ("2.1.A", "1.2", "1.2.A", "1.2.B")] == [
        [],
        [],
        [],
        ["1"],
    ]


def test_an_item_follows_its_paragraph_when_a_reissue_renumbers_it(api, amended, issue):
    issue(
        ROOF.replace("C. Sheets", "D. Sheets")
        .replace("B. Colour", "C. Colour")
        .replace("A. Thick", "A. Use TPO.\nB. Thick"),
        "Later",
        "03-01",
    )
    assert (items_on(api, "07 54 23 2.1.A"), items_on(api, "07 54 23 2.1.B")) == ([], ["2"])


def test_a_back_dated_set_changes_what_an_item_cited(api, amended, issue):
    issue(ROOF.replace("60 mils", "45 mils"), "Revised Bid Set", "01-15")
    node = api.call("get_paragraph", id="07 54 23 2.1.A").data["node"]
    assert ("45 mils" in node["text"], node["amendedBy"][0]["item"]) == (True, "2")


def test_a_deletion_is_not_put_on_the_paragraph_that_an_attached_reissue_renumbered(api, issue):
    issue(ROOF, "Bid Set", "01-01")
    reissue = ROOF.replace("B. Colour is white.\nC.", "B.")
    issue(f"ADDENDUM 1\n\n1. Section 07 54 23: Delete paragraph 2.1.B.\n{reissue}", "Addendum 1", "02-01")
    node = api.call("get_paragraph", id="07 54 23 2.1.B").data["node"]
    assert (node["text"], "amendedBy" in node) == ("Sheets are 10 feet wide.", False)
    assert listed(api) == {"1": [("2.1.B", "superseded")]}


def test_undo_and_delete_take_the_items_off(rest, amended):
    call_command("undo", str(amended.pk), stdout=io.StringIO())
    assert (listed(rest), items_on(rest, "07 54 23 1.2")) == ({}, [])
    rest.client.post(f"/imports/{amended.pk}/redo")
    assert items_on(rest, "07 54 23 1.2") == ["1"]
    Spec.objects.get(section="07 54 23").delete()
    assert listed(rest)["1"] == [("1.2", "unresolved")]
    Spec.objects.get(section="Addendum 1").delete()
    assert listed(rest) == {}


def test_a_forced_addendum_leaves_the_section_alone(rest, issue):
    issue(ROOF, "Bid Set", "01-01")
    issue("SECTION 07 54 23\n\nParagraph 2.1.B: Grey.", "Letter", "02-01", "--addendum")
    assert (Spec.objects.get(section="07 54 23").revisions.count(), items_on(rest, "07 54 23 2.1.B")) == (
        1,
        [""],
    )


def test_a_section_in_a_file_beside_a_forced_addendum_is_a_reissue(rest, issue, tmp_path):
    issue(ROOF, "Bid Set", "01-01")
    (attached := tmp_path / "07 54 23.txt").write_text(ROOF.replace("white", "grey"))
    (letter := tmp_path / "Letter.txt").write_text("Section 07 54 23 is reissued.")
    import_paths(Library.objects.get(), [attached, letter], options=Options(addendum=True))
    assert rest.call("get_paragraph", id="07 54 23 2.1.B").data["node"]["text"] == "Colour is grey."
    assert listed(rest) == {"": [("", "attached")]}


def test_a_held_addendum_amends_nothing(rest, amended, issue):
    with pytest.raises(CommandError, match="held"):
        issue("ADDENDUM NO. 1\n\n1. Section 07 54 23: Delete paragraph 3.1.A.", "Again", "03-01")
    assert (items_on(rest, "07 54 23 3.1.A"), items_on(rest, "07 54 23 1.2")) == ([], ["1"])


def test_an_editors_choices_survive_reindexing(rest, amended):
    assert edit(rest, "3", "attach", targets=["07 54 23 2.1.C"]).json()["data"]["edited"]
    edit(rest, "2", "attach", targets=["07 54 23 2.1.B", "07 54 23 3.1"], action="clarify")
    edit(rest, "1", "detach")
    DerivedVersions.objects.all().delete()
    assert reindex().refreshed == 2
    assert [items_on(rest, f"07 54 23 {label}") for label in ("1.2", "2.1.A", "2.1.B", "2.1.C", "3.1.A")] == [
        [],
        [],
        ["2"],
        ["3"],
        ["2"],
    ]
    edit(rest, "1", "reset")
    assert items_on(rest, "07 54 23 1.2") == ["1"]


def test_a_choice_of_a_place_that_is_not_there_is_refused(rest, amended, issue):
    issue(ROOF, "Other", "01-01", library="Other")
    other = rest.call("get_paragraph", id="07 54 23 1.2", libraryId="Other").data["node"]["id"]
    for target in ("07 54 23 2.9", other, "Addendum 1"):
        response = edit(rest, "1", "attach", targets=[target])
        assert (response.status_code, list(response.json()["fields"])) == (400, ["targets"])
    assert listed(rest)["1"] == [("1.2", "attached")]


def test_editing_needs_the_right_to_import_there(amended):
    user = User.objects.create(username="reader")
    Library.objects.update(public=True)
    user.user_permissions.add(Permission.objects.get(codename="import_specs"))
    assert edit(Rest(user), "1", "detach").status_code == 403
    user.groups.add(group := Group.objects.create(name="Team"))
    Library.objects.get().groups.add(group)
    assert edit(Rest(user), "1", "detach").status_code == 403
    group.shares.update(may_edit=True)
    assert edit(Rest(user), "1", "detach").status_code == 200


def test_the_public_sees_amendments_but_no_history(api, amended, issue):
    issue(ROOF.replace("60 mils", "80 mils"), "Construction Set", "03-01")
    Library.objects.update(public=True)
    public = api.as_user(None)
    [item] = public.call("get_paragraph", id="07 54 23 1.2.A").data["node"]["amendedBy"]
    assert ("20 years" in item["text"], item["set"]) == (True, None)
    second = public.call("list_amendments").data[1]
    assert (second["set"], second["targets"][0]["paragraphId"]) == (None, None)


def test_amendments_cost_a_search_no_statement_once_they_are_linked(admin_user, issue):
    def statements():
        search(admin_user, {"q": "roof warranty", "section": "07 54 23"})
        with CaptureQueriesContext(connection) as captured:
            search(admin_user, {"q": "roof warranty", "section": "07 54 23"})
        return len(captured)

    issue(ROOF, "Bid Set", "01-01")
    before = statements()
    issue(ADDENDUM, "Addendum 1", "02-01")
    assert statements() == before


def test_admin_shows_an_item_beside_the_text_and_edits_it(admin_client, amended):
    spec = Spec.objects.get(section="07 54 23")
    for path in (f"read/{spec.uuid}/", "?q=60+mils", "citation/?id=075423+2.1.A", "amendments/"):
        page = admin_client.get(f"/admin/{path}").content.decode()
        assert ("80 mils &lt;b&gt;*" in page, "80 mils <b>" in page) == (True, False), path
    assert "20 years" in admin_client.get("/admin/registers/?kind=warranty").content.decode()
    form = {"id": Amendment.objects.get(number="3").paragraph_uuid, "edit": "attach", "action": "delete"}
    page = Shown(admin_client, "/admin/amendments/").root
    form["form_version"] = page.xpath(f"//tr[@id='{form['id']}']//*[@name='form_version']/@value")
    refused = admin_client.post("/admin/amendments/", form | {"targets": "07 54 23 2.9"})
    assert (refused.status_code, "has no paragraph 2.9" in refused.content.decode()) == (400, True)
    saved = admin_client.post("/admin/amendments/", form | {"targets": "07 54 23 2.1.C"}, follow=True)
    assert "Set by hand" in saved.content.decode()
    assert (
        "was changed after you opened"
        in admin_client.post("/admin/amendments/", form | {"edit": "reset"}).text
    )
    assert "Deleted by" in admin_client.get(f"/admin/read/{spec.uuid}/").content.decode()
