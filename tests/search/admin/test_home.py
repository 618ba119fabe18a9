import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from search.api.search import SearchInput
from search.domain.tree import Node, NodeType, Section
from search.importing.embedding import embed_revisions
from search.importing.local import import_paths
from tests.search.admin.pages import Shown, staff
from tests.search.importing.files import write
from tests.search.readers.pdf_files import body, pdf_file
from tests.support.embeddings import using

HITS = "//ol[@class='hits']/li"
SEALANTS = """
PART 2 PRODUCTS
  2.1 EXTERIOR
    A. Neutral-cure silicone.
    NOTE: Silicone stains marble.
PART 3 EXECUTION
  3.1 CLEANING
    A. Remove spilled silicone at once.
    B. Leave the site broom clean.
"""


@pytest.fixture
def specs(seed):
    seed(SEALANTS)
    seed("PART 3 EXECUTION\n  3.4 CLEANING\n    A. Leave the site broom clean.", "09 29 00", "GYPSUM BOARD")
    seed("PART 2 PRODUCTS\n  2.2 GLAZING\n    A. Structural silicone.", "08 80 00", "GLASS", project="Clinic")


def citations(page):
    return sorted(heading.rsplit(" ", 1)[0].removesuffix(" JOINT") for heading in page.texts(f"{HITS}/h2"))


def test_an_empty_database_names_the_next_step(admin_client):
    assert Shown(admin_client, "/admin/").link("Upload files") == "/admin/upload/"
    reader = Shown(staff("reader"), "/admin/")
    assert "Ask an administrator to share" in reader.text
    assert "Upload" not in reader.text


def test_home_lists_libraries_and_projects(admin_client, specs):
    page = Shown(admin_client, "/admin/")
    assert page.texts("//ul[@class='cards']/li") == ["Masters 2 sections", "Clinic 1 section"]
    assert "Nothing to search" not in page.text
    assert page.follow("Clinic").texts("//a[@class='entry']") == ["08 80 00 GLASS"]


def test_a_hit_shows_citation_path_snippet_and_owner(admin_client, specs):
    page = Shown(admin_client, "/admin/", q="structural silicone", match="all")
    assert page.texts(f"{HITS}/*") == [
        "08 80 00 2.2.A GLASS",
        "PRODUCTS › GLAZING",
        "Structural silicone.",
        "Clinic Whole requirement",
    ]
    assert page.texts("//mark") == ["Structural", "silicone"]


def test_hits_are_those_of_rest(admin_client, rest, specs):
    links = Shown(admin_client, "/admin/", q="silicone clean").root.xpath(f"{HITS}/h2/a/@href")
    hits = rest.call("search_library", q="silicone clean", fold=True).data
    assert [link.partition("#")[2] for link in links] == [hit["paragraphId"] for hit in hits] != []


def test_a_filter_goes_on_and_off(admin_client, specs):
    page = Shown(admin_client, "/admin/", q="silicone")
    assert {"Masters 3", "Clinic 1", "Division 08 1", "3 Execution 1"} <= set(page.texts("//aside//li"))
    narrowed = page.follow("Masters 3").follow("3 Execution")
    assert citations(narrowed) == ["07 92 00 3.1.A"]
    assert citations(narrowed.follow("Remove the filter PART 3").follow("Remove the filter Masters")) == (
        citations(page)
    )


def test_copies_are_folded_and_can_be_seen(admin_client, specs):
    page = Shown(admin_client, "/admin/", q="broom or spilled")
    assert len(page.texts(HITS)) == 2
    assert page.follow("1 more copy").texts("//p[@class='snippet']") == ["Leave the site broom clean."] * 2
    assert len(page.follow("1 more with the same text").texts(HITS)) == 3
    assert len(page.export()) == 1 + 3


def test_a_relaxed_search_says_so_and_names_the_lacking_words(admin_client, specs):
    page = Shown(admin_client, "/admin/", q="structural broom")
    assert "No paragraph has all of the words" in page.text
    assert sorted(page.texts("//s")) == ["broom", "structural"]
    assert "Export partial matches" in page.text
    assert (
        "No paragraph has all" not in Shown(admin_client, "/admin/", q="structural broom", match="any").text
    )


def test_a_substitution_is_named_and_can_be_undone(admin_client, specs):
    page = Shown(admin_client, "/admin/", q="structurel")
    assert "Read structurel as structur" in page.text
    assert "Nothing found" in page.follow("only for what I typed").text


def test_an_empty_result_explains_itself(admin_client, specs):
    page = Shown(admin_client, "/admin/", q='"structural silicone" -marble', division="07")
    assert page.texts("//dt") == ["These phrases", "None of these"]
    assert "structural silicone" in page.texts("//dd")[0]
    assert citations(page.follow("without the filters")) == ["08 80 00 2.2.A"]


def test_paging_reaches_every_hit_once(admin_client, seed):
    seed("\n".join(f"Anchor bolt number {number}." for number in range(45)))
    first = Shown(admin_client, "/admin/", q="anchor", part="")
    second = first.follow("Next")
    third = second.follow("Next")
    seen = [text for page in (first, second, third) for text in page.texts("//p[@class='snippet']")]
    assert len(seen) == len(set(seen)) == 45
    assert "Next" not in third.text
    assert third.follow("Previous").text == second.text
    assert Shown(admin_client, "/admin/", q="anchor", offset=900).follow("Previous").texts(HITS)


def test_a_hit_in_a_pdf_links_to_its_page(admin_client, seed, tmp_path):
    spec = seed(Section("07 92 00", "SEALANTS", [Node(NodeType.CONTINUATION, "Backer rod.", page=12)]))
    assert "Page 12" in Shown(admin_client, "/admin/", q="backer").text
    content = pdf_file(body("SECTION 09 91 00 - PAINTING\n\n1.1 COLOURS"), body("A. Paint the hall red."))
    import_paths(spec.owner, [write(tmp_path, {"Manual.PDF": content})])
    source = f"/admin/source/{spec.owner.specs.get(section='09 91 00').uuid}/#page=2"
    page = Shown(admin_client, "/admin/", q="hall")
    assert page.link("PDF page 2") == page.follow("09 91 00").link("PDF page 2") == source


def test_a_bad_parameter_is_named_and_can_be_removed(admin_client, specs):
    page = Shown(admin_client, "/admin/", 400, q="silicone", part=9)
    assert page.texts("//*[@role='alert']")[0].startswith("part: ")
    assert page.follow("Remove the filter").texts(HITS)


def test_the_apps_own_address_leads_to_search(admin_client, specs):
    assert Shown(admin_client, "/admin/search/", q="structural").texts(HITS)


@settings(max_examples=60)
@given(
    path=st.sampled_from(
        ["", "sections/", "citation/", "standards/", "references/", "registers/", "unedited/"]
    ),
    arguments=st.dictionaries(
        st.sampled_from([*SearchInput().fields, "id", "flag", "direction", "only", "summary", "maxChars"]),
        st.text(max_size=8) | st.sampled_from(["1", "07", "07 92 00", "false", "Masters", "silicone", "\0"]),
        max_size=3,
    ),
)
def test_no_query_string_breaks_a_page(admin_client, specs, path, arguments):
    query = arguments if path else {"q": "silicone"} | arguments
    assert admin_client.get(f"/admin/{path}", query).status_code in (200, 400, 404)


def test_a_search_with_few_full_matches_counts_both_kinds_and_exports_the_full_ones(admin_client, seed):
    seed("A. Zinc coat.\nB. Zinc sheet.\nC. Top coat.")
    page = Shown(admin_client, "/admin/", q="zinc coat")
    assert "1 paragraph has all of the words, and 2 more have some of them" in page.text
    assert len(page.export()) == 1 + 1
    assert len(page.follow("1 paragraph has all").texts(HITS)) == 1


def test_the_home_page_shows_how_far_embedding_is(admin_client, seed, word_model):
    seed("A. Zinc.", "01 00 00")
    embed_revisions(word_model)
    assert "by meaning" not in Shown(admin_client, "/admin/").text
    seed("A. Tin.", "02 00 00")
    assert "1 of 2 sections are ready for ranking by meaning" in Shown(admin_client, "/admin/").text
    assert "this order may change" in Shown(admin_client, "/admin/", q="zinc").text


def test_the_home_page_tells_an_administrator_why_there_is_no_model(admin_client):
    with using(None):
        assert (
            "words alone. The embedding model has not been downloaded" in Shown(admin_client, "/admin/").text
        )
        assert "downloaded" not in Shown(staff("clerk"), "/admin/").text
