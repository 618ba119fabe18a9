import pytest
from django.urls import reverse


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
        ({"q": "a", "portal": "x"}, 400, "Query: Ensure this field has at least 2"),
        ({"q": "aria", "url": "down.test"}, 502, "cannot be resolved"),
    ],
)
def test_a_failure_is_shown_with_the_form(page, query, status, message):
    response = page(**query)
    assert response.status_code == status
    assert message in response.text
