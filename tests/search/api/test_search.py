import json

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from hypothesis import example, given, settings
from hypothesis import strategies as st

from search.limits import MAX_QUERY_CHARACTERS, MAX_QUERY_WORDS
from search.models import Library

SEALANTS = """
PART 1 GENERAL
  1.1 WARRANTY
    A. Guarantee each joint for five years.
PART 2 PRODUCTS
  2.1 SEALANTS
    2.1.1 Interior Sealants
      NOTE: Name the color of each joint.
      A. Use silicone in wet joints, 100% solids.
"""
WARRANTY = "Guarantee each joint for five years."
TAPE = "Tape each joint at C:\\walls_2."


@pytest.fixture
def sealants(seed):
    seed(f"PART 3 EXECUTION\n  3.1 FINISHING\n    {TAPE}", "09 29 00", "GYPSUM BOARD", project="Clinic")
    return seed(SEALANTS, "07 92 00", "SEALING")


def starts(answer):
    assert answer.status == 200
    return sorted(hit["text"].split()[0] for hit in answer.data)


def test_a_brief_hit_has_its_citation_and_only_the_warnings_that_apply(api, sealants):
    full, brief = (api.call("search_library", q="color joint", brief=it) for it in (False, True))
    assert brief.meta == full.meta
    assert [hit.pop("paragraphId") for hit in brief.data] == [hit["paragraphId"] for hit in full.data]
    by_start = {hit["text"].split()[0]: hit for hit in brief.data}
    assert by_start["Tape"] == {
        "specSection": "09 29 00",
        "label": full.data[brief.data.index(by_start["Tape"])]["label"],
        "text": TAPE,
        "ownerName": "Clinic",
        "missing": ["color"],
    }
    assert by_start["Name"].keys() == {"specSection", "label", "text", "ownerName", "hidden"}


def test_a_brief_hit_on_a_heading_shows_what_is_below(api, sealants):
    hits = api.call("search_library", q="warranty", brief=True).data
    assert {hit["text"]: hit.get("below") for hit in hits} == {"WARRANTY": WARRANTY, WARRANTY: None}


def test_a_hit_has_every_field(api, sealants):
    answer = api.call("search_library", q="the silicones")
    [hit] = answer.data
    paragraph = sealants.current.paragraphs.get(text__startswith="Use")
    assert hit.pop("rank") > 0
    assert hit == {
        "paragraphId": str(paragraph.uuid),
        "text": "Use silicone in wet joints, 100% solids.",
        "nodeType": "pr2",
        "specId": str(sealants.uuid),
        "specSection": "07 92 00",
        "specTitle": "SEALING",
        "snippet": "Use <mark>silicone</mark> in wet joints, 100% solids.",
        "label": "2.1.1.A",
        "path": ["PRODUCTS", "SEALANTS", "Interior Sealants"],
        "part": 2,
        "page": None,
        "recognized": False,
        "hidden": False,
        "owner": {"type": "library", "id": str(sealants.library_id), "name": "Masters"},
        "url": f"/admin/read/{sealants.uuid}/#{paragraph.uuid}",
        "missing": [],
        "substitutes": [],
        "copies": 1,
        "amendedBy": [],
    }
    assert answer.meta == {
        "total": 1,
        "matched": 1,
        "complete": 1,
        "semantic": "off",
        "offset": 0,
        "limit": 20,
        "match": "all",
        "query": {
            "terms": ["silicones"],
            "phrases": [],
            "excluded": [],
            "ignored": ["the"],
            "citation": None,
        },
        "substitutions": [],
        "notice": None,
    }


@pytest.mark.parametrize("match", ["auto", "literal"])
@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, "Guarantee Name Tape Use"),
        ({"libraryId": "Masters"}, "Guarantee Name Use"),
        ({"projectId": "Clinic"}, "Tape"),
        ({"projectId": "00000000-0000-0000-0000-000000000000"}, ""),
        ({"division": "9"}, "Tape"),
        ({"section": "079200"}, "Guarantee Name Use"),
        ({"part": 2}, "Name Use"),
        ({"nodeType": "note"}, "Name"),
        ({"kind": "warranty"}, "Guarantee"),
        ({"hidden": False}, "Guarantee Tape Use"),
        ({"division": "07", "part": 2, "hidden": False}, "Use"),
    ],
)
def test_filters(api, sealants, match, filters, expected):
    assert starts(api.call("search_library", q="joint", match=match, **filters)) == expected.split()


@pytest.mark.parametrize(
    ("q", "expected"), [("%", "Use"), ("_", "Tape"), ("\\", "Tape"), ("OF", "Name"), ("%_", "")]
)
def test_a_query_with_no_searchable_word_is_a_substring(api, sealants, q, expected):
    answer = api.call("search_library", q=q)
    assert (starts(answer), answer.meta["match"]) == (expected.split(), "literal")
    assert all(hit["rank"] == 0 and f"<mark>{q.lower()}</mark>" in hit["snippet"] for hit in answer.data)


@pytest.mark.parametrize("q", ["", "  "])
def test_a_blank_query_has_no_hits(api, sealants, q):
    answer = api.call("search_library", q=q)
    assert (answer.status, answer.data, answer.meta["total"]) == (200, [], 0)


def test_counts(api, sealants):
    counts = api.call("search_library", q="joint", counts=True, limit=1).meta["counts"]
    assert [tuple(row.values()) for row in counts["division"]] == [("07", 3, 3), ("09", 1, 1)]
    assert counts["section"][1] == {"value": "09 29 00", "title": "GYPSUM BOARD", "count": 1, "asTyped": 1}
    assert [(part["value"], part["count"]) for part in counts["part"]] == [(1, 1), (2, 2), (3, 1)]
    assert [(owner["name"], owner["count"]) for owner in counts["owner"]] == [("Clinic", 1), ("Masters", 3)]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("q", None),
        ("q", "a\0b"),
        ("q", "a" * (MAX_QUERY_CHARACTERS + 1)),
        ("q", "x1 " * MAX_QUERY_WORDS),
        ("q", "1%" * (MAX_QUERY_CHARACTERS // 2)),
        ("limit", 0),
        ("limit", 101),
        ("offset", -1),
        ("offset", 10**12),
        ("part", 4),
        ("division", "123"),
        ("nodeType", "chapter"),
        ("match", "some"),
        ("libraryId", "Unknown"),
        ("copiesOf", "1x"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_parameter_is_named(api, sealants, name, value):
    arguments = {key: given for key, given in {"q": "joint", name: value}.items() if given is not None}
    answer = api.call("search_library", **arguments)
    assert (answer.status, list(answer.fields)) == (400, [name])


def test_callers_see_only_what_is_shared_or_public(api, sealants):
    stranger = api.as_user(User.objects.create(username="stranger"))
    assert starts(stranger.call("search_library", q="joint")) == []
    Library.objects.update(public=True)
    for caller in (stranger, api.as_user(None)):
        assert starts(caller.call("search_library", q="joint")) == ["Guarantee", "Name", "Use"]


def test_all_interfaces_give_identical_rows(rest, mcp, sealants, capsys):
    answer = rest.call("search_library", q="joint")
    result = mcp.result("search_library", query="joint")
    assert [json.loads(block["text"]) for block in result["content"]] == [answer.data, answer.meta]
    assert result["structuredContent"] == {"data": answer.data, "meta": answer.meta}
    assert result["_meta"]["specr/anchors"] == [
        {"section": hit["specSection"], "specId": hit["specId"], "paragraphId": hit["paragraphId"]}
        for hit in answer.data
    ]
    call_command("search", "joint", "--json")
    assert json.loads(capsys.readouterr().out) == {"success": True, "data": answer.data, "meta": answer.meta}


def test_the_command_prints_citations_and_no_escape_sequences(sealants, capsys):
    sealants.current.paragraphs.filter(text=WARRANTY).update(text="Guarantee \x1b[2J[bold]it & more.")
    call_command("search", "guarante", "zinc", "--library=Masters", "--part=1")
    printed = capsys.readouterr().out
    assert "07 92 00 1.1.A  SEALING > GENERAL > WARRANTY  (Masters, lacks zinc)" in printed
    assert "Guarantee  [2J[bold]it & more." in printed
    assert "Hits 1 to 1 of 1." in printed
    with pytest.raises(CommandError, match="part"):
        call_command("search", "joint", "--part=9")


SYNTAX = [
    *"\"“”'-()&|!:*<>\\%_/.,½°\t\x01\x04\u0362 ",
    "or",
    " ",
    "joint",
    "ASTM",
    "C",
    "07 92 00",
    "1",
    "ß",
    "İ",
    "٣",
]


def test_no_query_gives_a_500(rest, sealants):
    @settings(max_examples=300)
    @given(st.text() | st.lists(st.sampled_from(SYNTAX), max_size=12).map("".join), st.booleans())
    @example("-" * 40 + "joint", False)
    @example("1%" * 99, False)
    @example("字" * 700, False)
    @example("joint " * 190, True)
    @example(" ".join(f"-w{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(190)) + " joint", True)
    def check(q, fold):
        response = rest.client.get("/search", {"q": q, "fold": fold, "counts": True})
        assert response.status_code == (400 if "\0" in q else 200)

    check()
