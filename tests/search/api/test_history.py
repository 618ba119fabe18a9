import datetime

import pytest
from django.contrib.auth.models import Group, User

from search.models import Library

BID = """
PART 1 GENERAL
  1.1 WARRANTY
    A. Warrant the sealant for 10 years.
    B. Clean the joints with solvent.
    C. Primer is required on concrete.
  1.2 REFERENCES
    REF: ASTM C920 (2014) Elastomeric Joint Sealants
"""
ADDENDUM = BID.replace("10 years", "20 years").replace("C. Primer", "NOTE: Primer").replace("2014", "2018")


@pytest.fixture
def issued(seed):
    """The paragraphs' ids by label, at the bid and after the addendum."""
    ids = []
    for day, (name, text) in enumerate(
        {"Bid Set": BID, "Addendum 1": ADDENDUM, "Bulletin": ADDENDUM}.items(), 1
    ):
        spec = seed(text, set=name, date=datetime.date(2026, 3, day))
        ids.append({one.label: str(one.uuid) for one in spec.current.paragraphs.exclude(marker="")})
    return ids[:2]


def test_sets_and_revisions_are_listed_oldest_first(api, issued):
    sets = api.call("list_sets", libraryId="Masters").data
    assert [(one["name"], one["date"], one["sections"]) for one in sets] == [
        ("Bid Set", "2026-03-01", 1),
        ("Addendum 1", "2026-03-02", 1),
        ("Bulletin", "2026-03-03", 1),
    ]
    revisions = api.call("list_revisions", id="079200").data
    assert [(one["set"], one["current"]) for one in revisions] == [("Bid Set", False), ("Addendum 1", True)]
    first = api.call("get_spec", id="079200", revision=revisions[0]["revision"], format="markdown").data
    assert ("10 years" in first["markdown"], first["current"]) == (True, False)


@pytest.mark.parametrize(
    ("tool", "arguments", "then", "now"),
    [
        ("search_library", {"q": "warrant sealant"}, "10 years", "20 years"),
        ("get_spec", {"id": "07 92 00"}, "10 years", "20 years"),
        ("get_paragraph", {"id": "07 92 00 1.1.A"}, "10 years", "20 years"),
        ("get_register", {"kind": "warranty"}, "10 years", "20 years"),
        ("list_standards", {}, "'2014'", "'2018'"),
        ("export_csv", {"report": "search", "q": "warrant sealant"}, "10 years", "20 years"),
    ],
)
def test_everything_reads_as_of_a_set(api, issued, tool, arguments, then, now):
    for name, there, not_there in (("bid set", then, now), ("Bulletin", now, then), (None, now, then)):
        answer = str(api.call(tool, set=name, **arguments).data)
        assert (there in answer, not_there in answer) == (True, False)
    assert "Bid Set" in api.call(tool, set="Bid", **arguments).error


def test_a_superseded_id_gives_its_text_the_set_and_its_successor(api, issued):
    bid, addendum = issued
    changed = api.call("get_paragraph", id=bid["1.1.A"]).data
    assert changed["node"]["text"] == "Warrant the sealant for 10 years."
    assert changed["superseded"] == {"set": "Addendum 1", "by": addendum["1.1.A"]}
    assert api.call("get_paragraph", id=bid["1.1.C"]).data["superseded"] == {"set": "Addendum 1", "by": None}
    assert "superseded" not in api.call("get_paragraph", id=bid["1.1.B"]).data
    assert (
        api.call("get_paragraph", id="07 92 00 1.1.A", set="Bid Set").data["superseded"]
        == changed["superseded"]
    )


def test_public_access_gives_no_history(api, issued):
    Library.objects.update(public=True)
    revision = api.call("list_revisions", id="079200").data[0]["revision"]
    reader = User.objects.create(username="reader")
    for outsider in (api.as_user(None), api.as_user(reader)):
        assert outsider.call("get_spec", id="079200").status == 200
        assert outsider.call("list_sets").data == []
        refused = [
            outsider.call("get_paragraph", id=issued[0]["1.1.A"]),
            outsider.call("get_spec", id="079200", revision=revision),
            outsider.call("list_revisions", id="079200"),
            outsider.call("search_library", q="sealant", set="Bid Set"),
            outsider.call("compare_specs", to="Masters", fromSet="Bid Set"),
        ]
        assert [answer.status for answer in refused] == [404, 404, 404, 400, 400]
        assert "Addendum" not in str(refused)
    reader.groups.add(group := Group.objects.create(name="Team"))
    Library.objects.get().groups.add(group)
    assert api.as_user(reader).call("search_library", q="sealant", set="Bid Set").status == 200


def test_the_pages_of_an_export_never_mix_two_revisions(api, seed):
    lines = "\n".join(f"Seal joint {number} with care." for number in range(30))
    seed(lines)
    arguments = {"report": "search", "q": "seal joint", "maxChars": 1000}
    second = api.call("export_csv", **arguments).meta["nextOffset"]
    third = api.call("export_csv", **arguments, offset=second).meta["nextOffset"]
    seed(lines.replace("joint 2 ", "joint 200 "))
    refused = api.call("export_csv", **arguments, offset=third)
    assert (refused.status, "since the previous page" in refused.error) == (409, True)
    second = api.call("export_csv", **arguments).meta["nextOffset"]
    assert api.call("export_csv", **arguments, offset=second).status == 200
