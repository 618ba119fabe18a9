import shutil

import pytest

from search.domain.tree import Node, NodeType, Section
from search.importing.local import import_paths
from search.models import Library, Spec
from tests.search.importing.files import write
from tests.search.readers.pdf_files import body, pdf_file
from tests.search.readers.test_pdf import FIRST, SECOND, THIRD
from tests.support.scans import scanned
from tests.support.sections import import_section

MARK = "Recognised text (OCR)"


@pytest.fixture
def library(db):
    return Library.objects.create(name="Masters")


def reader_page(client, api):
    return client.get(api.call("get_spec", id=str(Spec.objects.get().uuid)).data["url"]).text


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed.")
def test_recognised_text_is_marked_beside_the_link_to_its_page(library, api, admin_client, tmp_path):
    content = scanned(pdf_file(FIRST, SECOND, THIRD), only={1})
    import_paths(library, [write(tmp_path, {"a.pdf": content})])
    hits = api.call("search_library", q="ceiling floors", match="any").data
    assert sorted((hit["page"], hit["recognized"]) for hit in hits) == [(1, True), (2, False)]
    nodes = [api.call("get_paragraph", id=hit["paragraphId"]).data["node"] for hit in hits]
    assert [node.get("recognized", False) for node in nodes] == [hit["recognized"] for hit in hits]
    page = reader_page(admin_client, api)
    assert page.count(MARK) == 1
    assert "#page=1" in page.partition(MARK)[2][:200]
    assert admin_client.get("/admin/", {"q": "ceiling floors", "match": "any"}).text.count(MARK) == 1


def test_a_page_that_starts_inside_a_table_has_its_link(library, api, admin_client, tmp_path):
    first = body("SECTION 09 91 00 - PAINTING\n\n1.1 COLOURS\n\nRoom      Colour\nHall      Red")
    content = pdf_file(first, body("Stair     Blue\nYard      Green"))
    import_paths(library, [write(tmp_path, {"a.pdf": content})])
    page = reader_page(admin_client, api)
    assert page.index(">Hall<") < page.index("#page=2") < page.index(">Stair<")


def test_a_name_that_begins_with_a_year_is_in_no_division(library, api):
    for number in ("2024 site rules", "20 05 00"):
        import_section(library, Section(number, "Rules", [Node(NodeType.CONTINUATION, "Wear boots.")]))
    assert [hit["specSection"] for hit in api.call("search_library", q="boots", division="20").data] == [
        "20 05 00"
    ]
