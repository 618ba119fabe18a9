from uuid import uuid4

import pytest

from search.api.links import spec_url
from search.models import Paragraph
from tests.search.admin.pages import Shown

SEALANTS = """
PART 2 PRODUCTS
  2.1 SEALANTS
    NOTE: Pick one.
    A. Provide these, as Section 07 84 00 and Section 09 91 00 say:
      1. Silicone.
        a. White.
      2. Urethane.
    2.1.1 Widths
      | Joint | Width | Where |
      | Control | 6 mm | See Section 07 84 00 for silicone |
      | All others |
PART 3 EXECUTION
"""


@pytest.fixture
def url(seed):
    seed("PART 1 GENERAL", "07 84 00", "FIRESTOPPING")
    return spec_url(seed(SEALANTS).uuid)


def test_lines_have_their_numbers_and_indents(admin_client, url):
    page = Shown(admin_client, url)
    lines = page.root.xpath("//article/div[contains(@class, 'line')]")
    assert [(line[0].tag, line.get("style")[-1], line.text_content()[:12]) for line in lines] == [
        ("h2", "0", "PART 2 PRODU"),
        ("h3", "0", "2.1 SEALANTS"),
        ("p", "1", "Pick one."),
        ("p", "1", "A. Provide t"),
        ("p", "2", "1. Silicone."),
        ("p", "3", "a. White."),
        ("p", "2", "2. Urethane."),
        ("h4", "0", "2.1.1 Widths"),
        ("h2", "0", "PART 3 EXECU"),
    ]
    assert lines[5].find("button").get("value") == "2.1.A.1.a"
    assert page.texts("//*[contains(@class, 'note')]") == ["Pick one."]
    outline = ["PART 2 PRODUCTS", "2.1 SEALANTS", "2.1.1 Widths", "PART 3 EXECUTION"]
    assert page.texts("//*[@id='outline']//a") == outline


def test_rows_make_one_table(admin_client, url):
    (table,) = Shown(admin_client, url).root.xpath("//article//table")
    assert [[cell.text_content() for cell in row[:-1]] for row in table] == [
        ["Joint", "Width", "Where"],
        ["Control", "6 mm", "See Section 07 84 00 for silicone"],
        ["All others"],
    ]
    assert table[2][0].get("colspan") == "3"


def test_references_are_links_unless_the_section_is_missing(admin_client, url):
    page = Shown(admin_client, url)
    assert page.texts("//article//a[contains(@href, '/read/')]") == ["07 84 00", "07 84 00"]
    assert page.texts("//*[@class='missing']") == ["09 91 00"]
    assert "FIRESTOPPING" in page.follow("07 84 00").text


def test_a_query_is_marked_in_text_and_cells(admin_client, url):
    page = Shown(admin_client, url, q="silicones")
    assert page.texts("//article//mark") == ["Silicone", "silicone"]
    assert len(page.root.xpath("//*[contains(@class, ' match')]")) == 2


def test_every_paragraph_can_be_linked_to(admin_client, url):
    ids = (
        Paragraph.objects.filter(revision__spec__section="07 92 00")
        .order_by("position")
        .values_list("uuid", flat=True)
    )
    assert Shown(admin_client, url).root.xpath("//article//@id[. != 'gone']") == [str(id) for id in ids]


def test_a_refused_query_leaves_the_section_readable(admin_client, url):
    page = Shown(admin_client, url, 400, q="silicone", match="roughly")
    assert "match: " in page.text
    assert "Urethane." in page.text


def test_an_unknown_spec_is_not_found(admin_client):
    assert "This section does not exist" in Shown(admin_client, spec_url(uuid4()), 404).text


def test_a_citation_shows_the_whole_requirement(admin_client, url):
    page = Shown(admin_client, "/admin/citation/", id="079200 2.1.A.1")
    assert [text[:12] for text in page.texts("//article/div")] == [
        *("PART 2 PRODU", "2.1 SEALANTS", "A. Provide t", "1. Silicone.", "a. White."),
    ]
    assert page.texts("//*[contains(@class, ' match')]") == ["1. Silicone."]
    assert page.follow("After it").root.xpath("//input[@name='id']/@value") == ["07 92 00 2.1.A.2"]


def test_a_citation_in_several_places_offers_each(admin_client, url, seed):
    seed("PART 2 PRODUCTS\n  2.1 CAULK", project="Clinic")
    page = Shown(admin_client, "/admin/citation/", 400, id="07 92 00 2.1")
    assert page.texts("//*[@role='alert']") == [
        "Section 07 92 00 is in several places. Choose one: Masters Clinic"
    ]
    assert "2.1 CAULK" in page.follow("Clinic").text
