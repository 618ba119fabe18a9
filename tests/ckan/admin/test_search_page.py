import pytest
from django.urls import reverse
from django.utils import timezone

from ckan.models import ProbeVerdict
from tests.support.ckan_stand_in import Response


@pytest.fixture
def page(client, django_user_model):
    client.force_login(django_user_model.objects.create(username="staff", is_staff=True))
    return lambda **query: client.get(reverse("admin:ckan_portal_search"), query)


def test_the_page_needs_a_login(client, db):
    assert client.get(reverse("admin:ckan_portal_search")).status_code == 302


def test_the_page_explains_every_point_of_the_tools_ranking(portal, page, mcp):
    response = page(portal="test", q="lavatoi Cantù")
    results = mcp.call("ckan_find_relevant_datasets", server_url="test", query="lavatoi Cantù").data[
        "results"
    ]
    shown = [(hit["name"], sum(points for _, points in hit["reasons"])) for hit in response.context["hits"]]
    assert shown == [(result["name"], pytest.approx(result["score"])) for result in results]
    assert "Holder 2.0" in response.text
    assert "Lacks <bdi>cantù</bdi>" in response.text


def test_a_portals_text_stays_text(portal, page):
    text = page(url=portal.url, q="name:zz-markup").text
    assert "Prova &lt;img src=x" in text
    assert "<img src=x" not in text


@pytest.mark.parametrize(
    ("query", "status", "message"),
    [
        ({"q": "aria"}, 400, "Choose a portal"),
        ({"q": "a", "portal": "ANAC"}, 400, "Query: Ensure this field has at least 2"),
        ({"q": "aria", "url": "down.test"}, 502, "cannot be resolved"),
    ],
)
def test_a_failure_is_shown_with_the_form(page, query, status, message):
    response = page(**query)
    assert response.status_code == status
    assert message in response.text


def test_the_portal_that_answered_is_named(portal, page):
    text = page(portal="dati.gov.it", url=portal.url, q="lavatoi Cantù").text
    assert f"on <strong><bdi>test ({portal.url})" in text
    assert "The URL was searched, not <bdi>dati.gov.it</bdi>" in text


@pytest.mark.parametrize(
    "body", [b"<html>", {"success": False, "error": "No"}, {"success": True, "result": 1}]
)
def test_a_bad_answer_is_told_without_the_name_of_the_action(serve, page, body):
    error = page(url=serve(lambda call: Response(body), name="test").url, q="aria").context["error"]
    assert "answered" in error or "declined" in error
    assert "_" not in error


def test_no_advice_for_agents_is_given(serve, page):
    assert page(url="nowhere", q="aria").context["error"] == "No registered portal has this name."
    api_url = serve(name="test").url + "/api/3/action"
    ProbeVerdict.objects.create(api_url=api_url, form="default", probed_at=timezone.now())
    assert page(portal="test", q="a OR b").context["error"].endswith("one alternative at a time.")
