import pytest
from hypothesis import given
from hypothesis import strategies as st

from ckan.addresses import origin, read_address
from ckan.models import Portal
from ckan.sites import find_site

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "typed",
    [
        "https://portal.test/data",
        " HTTPS://Portal.Test:443/data/ ",
        "portal.test/data/api",
        "//portal.test./data/api/3/",
        "<https://portal.test//data/api/action>",
        "https://portal.test/data/api/3/action/package_search?q=a#top",
        "https://portal.test/data/dataset/rivers",
    ],
)
def test_a_url_is_read_in_any_usual_spelling(typed):
    site = find_site(typed)
    assert (site.api_url, site.may_be_private) == ("https://portal.test/data/api/3/action", False)


@pytest.mark.parametrize(
    ("typed", "api_url"),
    [
        ("Dati.Gov.It", "https://www.dati.gov.it/opendata/api/3/action"),
        ("http://dati.gov.it/view-dataset", "https://www.dati.gov.it/opendata/api/3/action"),
        ("https://www.data.gov.uk", "https://data.gov.uk/api/action"),
        ("https://opendata.swiss/de", "https://ckan.opendata.swiss/api/3/action"),
        ("www.govdata.de", "https://ckan.govdata.de/api/3/action"),
        ("stadt zurich", "https://data.stadt-zuerich.ch/api/3/action"),
    ],
)
def test_a_registered_portal_is_known_by_name_or_host(typed, api_url):
    site = find_site(typed)
    assert (site.api_url, site.may_be_private) == (api_url, False)


def test_portals_on_one_host_are_told_apart_by_path():
    for path in ("", "/a", "/ab"):
        Portal.objects.create(name=f"at {path}", url=f"https://host.test{path}")
    found = [find_site(f"host.test{path}").url for path in ("/a/api", "/ab", "/other")]
    assert found == ["https://host.test/a", "https://host.test/ab", "https://host.test"]


def test_links_follow_the_portals_pattern_and_quote_its_values():
    site = find_site("dati.gov.it")
    assert site.dataset_url("a&b", "n") == "https://www.dati.gov.it/view-dataset/dataset?id=a%26b"
    assert site.organization_url("", "c_x") == "https://www.dati.gov.it/view-dataset?organization=c_x"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("nowhere", "No registered portal has this name"),
        ("ftp://portal.test", "must start with http or https"),
        ("https://me:secret@portal.test", "user name or password"),
        ("https://portal.test:port", "not a valid URL"),
        ("https://", "not a valid URL"),
        ("https://catalog.data.gov/dataset", "no longer a CKAN portal"),
    ],
)
def test_what_is_no_portal_is_named(api, typed, cause):
    assert cause in api.call("ckan_status_show", server_url=typed).error


@given(
    st.lists(st.sampled_from(["http://", "a.test", "é", "[::1]", "/api", ":80", *"/:@[]%?#\\. 0"])).map(
        "".join
    )
)
def test_an_address_is_refused_or_has_a_stable_url(typed):
    try:
        url = read_address(typed).url
    except ValueError:
        return
    assert origin(url).host
    assert read_address(url).url == url
