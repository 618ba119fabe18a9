from datetime import UTC, datetime

import pytest
from django.utils import timezone

from tests.ckan.catalogue import COMBINATIONS, DATASETS, HARVESTED, TABLE
from tests.support.ckan_stand_in import Response, failure, success


def test_a_search_result_has_the_agreed_keys(portal, ask):
    found = ask("package_search", q="name:zz-markup", facet_field=["organization"])
    [dataset] = found["results"]
    assert list(dataset) == [
        *("id", "name", "title", "notes", "organization", "tags"),
        *("num_resources", "metadata_modified", "view_url"),
    ]
    assert (len(dataset["notes"]), dataset["notes"][-3:]) == (203, "...")
    assert (dataset["organization"], dataset["view_url"]) == (
        "Regione Solaria",
        f"{portal.url}/dataset/zz-markup",
    )
    assert found["facets"] == {"organization": {"zz-regione": 1}}
    assert found["search_facets"]["organization"]["items"][0]["display_name"] == "Regione Solaria"


def test_the_default_query_is_the_whole_catalogue(portal, ask):
    assert ask("package_search", rows="0") == {"count": len(DATASETS), "start": 0, "results": []}


def test_a_page_replaces_start_and_rows(portal, ask):
    found = ask("package_search", q="campione", sort="name asc", start=9, rows=9, page=2, page_size=2)
    assert [dataset["name"] for dataset in found["results"]] == sorted(COMBINATIONS)[2:4]


def test_recent_content_goes_by_the_date_of_issue_where_there_is_one(portal, ask, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2030, 6, 9, 12, tzinfo=UTC))
    some = "name:(zz-3 OR zz-4 OR zz-5 OR zz-6 OR zz-7)"
    recent = ask("package_search", q=some, content_recent=True, content_recent_days=3000)
    assert [dataset["name"] for dataset in recent["results"]] == ["zz-6", "zz-4", "zz-3"]
    assert ask("package_search", q="issued:[NOW-30DAYS TO NOW]", rows=0)["count"] == 2
    assert ask("package_search", q="issued:[NOW-29DAYS TO NOW]", rows=0)["count"] == 1


def test_drafts_are_asked_for_as_drafts(serve, ask):
    server = serve(name="test")
    ask("package_search", include_drafts=True)
    assert (server.calls[0].get("include_drafts"), server.calls[0].get("include_private")) == ("true", None)


def test_a_dataset_is_shown_with_its_extras_and_resources(portal, ask):
    shown = ask("package_show", id="zz-votes")
    assert shown["organization"] == {"name": "zz-c_x001", "title": "Comune di Valbruma"}
    assert (shown["frequency"], shown["issued"], shown["license_title"]) == ("ANNUAL", None, "zz")
    table = shown["resources"][0]
    assert (table["id"], table["size"], table["datastore_active"]) == (TABLE, 1536, True)
    assert table["api_json_url"] == f"{portal.url}/api/3/action/resource_show?id={TABLE}"


def test_the_holder_among_the_extras_beats_the_harvester_and_a_title_may_have_languages(serve, ask):
    record = {
        "title": {"de": "", "fr": "Eau"},
        "holder_name": "A",
        "extras": [{"key": "holder_name", "value": "B"}],
    }
    serve(lambda call: success(record), name="test")
    shown = ask("package_show", id="x")
    assert (shown["title"], shown["holder_name"]) == ("Eau", "B")


def test_resources_are_listed_and_filtered_in_any_case(portal, ask):
    everything = ask("list_resources", id="zz-votes")["resources"]
    assert [(found["name"], found["format"], found["size"]) for found in everything[:2]] == [
        ("Voti", "CSV", "1.5 KB"),
        ("Unnamed Resource", "Unknown", None),
    ]
    listed = ask("list_resources", id="zz-votes", format_filter="csv")
    assert (listed["total_resources"], listed["filtered_resources"], listed["format_filter"]) == (6, 2, "CSV")


@pytest.mark.parametrize(
    ("reply", "active"),
    [
        (success({"total": 1}), True),
        (failure(404, "Not Found Error", "No"), False),
        (Response(b"", 503), None),
    ],
)
def test_the_source_portal_is_asked_about_a_harvested_resource(
    portal, ask, serve, own_ports, public_names, reply, active
):
    source = serve(lambda call: reply)
    own_ports[80] = source.server_port
    public_names.add("source.test")
    local, harvested = ask("list_resources", id="zz-votes", format_filter="csv", check_source_portal=True)[
        "resources"
    ]
    assert "source_portal_url" not in local
    assert (harvested["source_portal_url"], harvested["source_datastore_active"]) == (
        "http://source.test",
        active,
    )
    assert source.calls[0].get("resource_id") == HARVESTED


def test_a_portal_cannot_point_the_source_check_at_a_private_address(ask, serve, own_ports):
    private = serve()
    own_ports[80] = own_ports[None] = private.server_port
    serve(
        lambda call: success({"resources": [{"url": f"http://localhost/resource/{HARVESTED}"}]}), name="test"
    )
    [resource] = ask("list_resources", id="x", check_source_portal=True)["resources"]
    assert "not a public address" in resource["source_error"]
    assert not private.calls


@pytest.mark.parametrize(
    ("tool", "arguments", "status", "explanation"),
    [
        (
            "package_show",
            {"id": "zz-none"},
            404,
            "(HTTP 404): Not Found Error: Not found. The request was package_show of 'zz-none'",
        ),
        ("package_search", {"sort": "name"}, 400, 'Invalid "sort" parameter'),
        ("package_search", {"q": "metadata_created:soon"}, 400, "Search Error: Invalid Date String:'soon'"),
        ("datastore_search", {"resource_id": TABLE, "sort": "none"}, 400, 'sort: invalid value "none"'),
        ("datastore_search_sql", {"sql": f'SELECT none FROM "{TABLE}"'}, 400, 'column "none" does not exist'),
    ],
)
def test_an_error_carries_ckans_own_explanation(portal, api, tool, arguments, status, explanation):
    answer = api.call(f"ckan_{tool}", server_url="test", **arguments)
    assert answer.status == status
    assert explanation in answer.error


def test_descriptions_the_landing_page_and_extras_are_shown(portal, ask, mcp):
    shown = ask("package_show", id="zz-ledger")
    assert (shown["url"], shown["extras"]["spatial_text"]) == ("http://office.test/ledger", "Solaria")
    assert shown["resources"][0]["description"] == "Values are in thousands."
    page = mcp.result("ckan_package_show", server_url="test", id="zz-ledger")["content"][0]["text"]
    for text in ("<http://office.test/ledger>", "| spatial_text | Solaria |", "Values are in thousands."):
        assert text in page


@pytest.mark.parametrize(
    "path",
    ["/dataset/zz-votes", "/it/dataset/zz-votes/resource/r?view=1", "/view-dataset/dataset?id=zz-votes"],
)
def test_a_pages_url_serves_as_an_id(portal, ask, path):
    shown = ask("package_show", id=portal.url + path)
    assert (shown["name"], shown.get("warnings")) == ("zz-votes", None)
    assert "is on https://other.test" in ask("list_resources", id=f"other.test{path}")["warnings"][0]


def test_datasets_are_sorted_by_number_of_resources_as_a_number(portal, ask):
    def sizes(**paging):
        found = ask("package_search", q="name:(zz-1 OR zz-ledger OR zz-votes OR zz-payments)", **paging)
        assert found["count"] == 4
        return [dataset["num_resources"] for dataset in found["results"]]

    assert sizes(sort="num_resources desc") == [11, 6, 1, 0]
    assert sizes(sort="num_resources desc", start=2, rows=1) == [1]
    assert sizes(sort="num_resources asc, name asc", start=2) == [6, 11]


def test_datasets_are_sorted_by_their_whole_title(portal, ask):
    found = ask("package_search", q="organization:(zz-c_x001 OR zz-c_x002)", sort="title asc")
    titles = [dataset["title"] for dataset in found["results"]]
    assert (len(titles), titles) == (5, sorted(titles))


def test_translations_among_the_extras_are_shown(portal, ask):
    shown = ask("package_show", id="zz-bilingual")
    assert (shown["title"], shown["title_translated"]["fr"]) == ("Snow depth", "Hauteur de neige")
    assert (shown["notes"], shown["notes_translated"]["fr"]) == ("Daily.", "Chaque jour.")
    assert shown["tags"] == ["winter", "hiver"]


@pytest.mark.parametrize(
    "texts",
    [
        {
            "title": "",
            "title_translated": {"de": "Schnee", "fr": "Neige"},
            "notes_translated": {"fr": "Jour"},
        },
        {"title": '{"de": "Schnee", "fr": "Neige"}', "description": {"de": "", "fr": "Jour"}},
        {"translation": {"de": {"title": "Schnee"}, "fr": {"title": "Neige", "description": "Jour"}}},
    ],
    ids=["fluent", "swiss", "europa"],
)
def test_each_shape_of_multilingual_record_is_read_and_ranked(serve, ask, texts):
    found = {"count": 2, "results": [{"id": "a", "title": "Eau"}, {"id": "b", **texts}]}
    serve(lambda call: success(found | {"facets": {"organization": {}}}), name="test")
    listed = ask("package_search")["results"][1]
    assert (listed["title"], listed["notes"]) == ("Schnee", "Jour")
    best = ask("find_relevant_datasets", query="neige")["results"][0]
    assert (best["id"], best["breakdown"]["title"], best["title_translated"]["fr"]) == ("b", 4, "Neige")
