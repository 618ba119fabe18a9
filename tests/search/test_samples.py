import io

import pytest
from django.core.management import CommandError, call_command

from search.models import ImportJob, Paragraph


def load():
    output = io.StringIO()
    call_command("samples", stdout=output)
    return output.getvalue()


def test_the_samples_answer_the_search_that_is_offered(rest):
    query = load().partition("A search to try: ")[2].strip()
    hit = rest.call("search_library", q=query).data[0]
    assert hit["missing"] == []
    assert (hit["specSection"], hit["path"][-1]) == ("07 92 00", "WARRANTY")


def test_the_samples_have_one_broken_reference(rest):
    load()
    broken = rest.call("get_references", libraryId="Samples", direction="broken").data
    assert [(found["section"], found["target"]) for found in broken] == [("08 11 13", "08 71 00")]


def test_loading_again_leaves_what_a_user_has_imported(seed):
    load()
    seed("PART 1 GENERAL\n  Our own wording.", "07 92 00", library="Samples")
    assert "has 5 sections" in load()
    assert ImportJob.objects.count() == 1
    assert Paragraph.objects.filter(text="Our own wording.").exists()


def test_the_tutorial_changes_the_roofing_by_an_addendum_and_then_by_a_second_set(rest, tmp_path):
    def bring(name, into_set):
        call_command("import", str(tmp_path / name), project="Harbor", set=into_set, stdout=io.StringIO())

    call_command("samples", copy=tmp_path, stdout=io.StringIO())
    assert not Paragraph.objects.exists()

    bring("bid-set.txt", "Bid Set")
    bring("addendum-1.txt", "Addendum 1")
    items = rest.call("list_amendments", projectId="Harbor").data
    assert [[(target["label"], target["status"]) for target in item["targets"]] for item in items] == [
        [("1.4.A", "attached")],
        [("2.2.A", "attached")],
        [("1.2.C", "attached")],
        [("2.1.E", "new")],
        [],
    ]

    bring("construction-set.txt", "Construction Set")
    rows = rest.call("compare_specs", to="Harbor", fromSet="Bid Set", section="07 54 23", values=True).data
    values = [(value["before"], value["after"]) for row in rows for value in row["values"]]
    assert values == [("15 years", "20 years"), ("90 mph", "115 mph"), ("60 mils", "80 mils")]


@pytest.mark.django_db
def test_copying_the_tutorial_overwrites_no_file_of_the_user(tmp_path):
    (tmp_path / "bid-set.txt").write_text("Our own bid set")
    with pytest.raises(CommandError, match=r"bid-set\.txt already exists"):
        call_command("samples", copy=tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Our own bid set"]
