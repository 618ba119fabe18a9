"""What holds for every page."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from search.api.links import spec_url
from search.models import Library
from tests.search.admin.pages import Shown, staff

MARKUP = "<img src=x onerror=alert(1)>\"'"
ARTICLES = """
  1.{number} SUBMITTALS
    A. Anchor {text} to ASTM C{number}0 and Section 07 92 00, in [red][blue].
    | Anchor {text} | {number} |
"""
# Each with the most queries that it may take, two of which are the session's and the user's.
PAGES = {
    "/admin/": 4,
    "/admin/?q=anchor&libraryId={library}": 9,
    "/admin/sections/?libraryId={library}": 7,
    "{reader}": 11,
    "{reader}?q=anchor": 13,
    "/admin/citation/?id=07 92 00 1.1&libraryId={library}": 10,
    "/admin/standards/?libraryId={library}": 8,
    "/admin/standards/?q=ASTM&libraryId={library}": 8,
    "/admin/references/?libraryId={library}": 8,
    "/admin/registers/?libraryId={library}": 9,
    "/admin/unedited/?libraryId={library}": 7,
    "/admin/unedited/?section=07 92 00": 7,
    "/admin/search/library/": 6,
    "/admin/search/library/{library}/change/": 8,
    "/admin/search/library/{library}/delete/": 10,
    "/admin/search/spec/?libraryId={library}": 10,
}


def outline(articles, text="bolts"):
    return "PART 1 GENERAL" + "".join(ARTICLES.format(number=n + 1, text=text) for n in range(articles))


def pages_of(spec):
    return {page: page.format(library=spec.library_id, reader=spec_url(spec.uuid)) for page in PAGES}


def queries(client, spec):
    counts = {}
    for page, path in pages_of(spec).items():
        # The first request fills the engine's caches.
        client.get(path)
        with CaptureQueriesContext(connection) as captured:
            assert client.get(path).status_code == 200
        counts[page] = len(captured)
    return counts


def test_query_counts_are_pinned_and_do_not_grow(admin_client, seed):
    few = queries(admin_client, seed(outline(1)))
    assert {page: count for page, count in few.items() if count > PAGES[page]} == {}
    for number in range(10, 20):
        seed(outline(3), f"08 {number} 00", library=f"Library {number}" if number % 2 else "Masters")
    assert queries(admin_client, seed(outline(30))) == few


def test_users_text_stays_text(admin_client, seed):
    library = Library.objects.create(name=MARKUP, description=MARKUP)
    spec = seed(f"{outline(1, MARKUP)}  1.2 {MARKUP}", title=MARKUP, library=library)
    asked = [f"/admin/?q={MARKUP}{more}" for more in ("", "&match=literal", "&section=07 00 00")]
    for path in [*pages_of(spec).values(), *asked, f"{spec_url(spec.uuid)}?q=img"]:
        page = Shown(admin_client, path)
        assert page.root.xpath("//main//img | //*[@onerror]") == [], path
        assert "onerror" in page.text, path


def test_every_page_needs_a_staff_login(client, django_user_model, seed):
    spec = seed(outline(1), library=Library.objects.create(name="Open", public=True))
    client.force_login(django_user_model.objects.create(username="no staff"))
    for path in pages_of(spec).values():
        assert client.get(path).url.startswith("/admin/login/")


@pytest.mark.parametrize(
    ("permissions", "more"),
    [((), set()), (("import_specs", "view_glossaryentry", "change_user"), {"Upload", "Glossary", "Users"})],
)
def test_the_menu_offers_only_pages_that_open(db, permissions, more):
    client = staff("reader", *permissions)
    links = Shown(client, "/admin/").root.xpath("//*[@class='menu']//a[starts-with(@href, '/admin/')]")
    assert {link[0].tail for link in links} & {"Upload", "Glossary", "Users", "Groups"} == more
    for link in links:
        page = Shown(client, link.get("href"))
        assert page.root.xpath("//*[@class='menu']//a[@aria-current]/@href") == [link.get("href")]


def test_the_menu_keeps_the_chosen_library(admin_client, seed):
    seed(outline(1))
    links = Shown(admin_client, "/admin/sections/", libraryId="Masters").root.xpath("//nav//a/@href")
    assert {"/admin/standards/?libraryId=Masters", "/admin/"} <= set(links)
