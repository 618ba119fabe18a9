import pytest
from django.contrib.auth.models import User

from search.api.search import hit_json
from search.engine.index import cache
from search.engine.ranking import weights
from search.engine.search import Criteria, highlight_section, run_search

DOORS = """
PART 2 PRODUCTS
  2.1 HARDWARE
    2.1.1 Hinges
      NOTE: Choose the finish.
      Provide ball bearings.
      A. Three to a leaf.
  2.2 LEAVES
    A. Wood doors are solid.
    B. Steel doors are hollow.
"""
FILLER = "and the work of other trades as shown on the drawings for each part of the building "


@pytest.fixture
def doors(seed):
    return seed(DOORS, "08 11 00", "STEEL AND WOOD DOORS")


def test_words_may_stand_in_headings_and_title_if_one_is_in_the_text(doors, ask):
    reply = ask("door hardware hinge bearing", match="all")
    assert (reply.meta["match"], [hit["text"] for hit in reply.data]) == ("all", ["Provide ball bearings."])


def test_any_word_will_do_when_nothing_has_all(doors, ask, found):
    reply = ask("hollow bearings zinc")
    assert reply.meta["match"] == "any"
    assert {hit["text"]: hit["missing"] for hit in reply.data} == {
        "Provide ball bearings.": ["hollow", "zinc"],
        "Steel doors are hollow.": ["bearings", "zinc"],
    }
    assert found("hollow bearings", match="all") == []
    assert len(found("hollow steel", match="any")) == 2


@pytest.mark.parametrize(("complete", "match", "total"), [(1, "any", 2), (9, "any", 10), (10, "all", 10)])
def test_partial_matches_join_fewer_than_ten_full_ones(write, ask, complete, match, total):
    write("Zinc only.", *(f"Zinc coat {number}." for number in range(complete)))
    reply = ask("zinc coat")
    assert (reply.meta["match"], reply.meta["complete"], reply.meta["total"]) == (match, complete, total)
    assert [hit["missing"] for hit in reply.data] == [[]] * complete + [["coat"]] * (total - complete)
    assert ask("zinc coat", match="all").meta["total"] == complete
    assert ask("zinc coat", match="any").meta["complete"] == complete


def test_a_rare_full_match_is_reranked_however_many_partial_ones_score_more(write, found):
    full = f"{FILLER * 3}zinc coat"
    write(full, *["Zinc zinc zinc."] * weights.RERANK_DEPTH, *["The coat."] * 300)
    assert found("zinc coat")[0] == full


def test_filters_count_before_the_query_is_relaxed(doors, ask):
    assert ask("finish hinges").meta["complete"] == 1
    assert ask("finish hinges", hidden=False).meta["complete"] == 0


def test_phrases_and_exclusions_look_at_the_text_alone_and_are_never_relaxed(doors, found):
    assert found("doors -steel") == ["Wood doors are solid."]
    assert found('"wood doors" zinc') == found('"wood doors" zinc', match="any")
    assert sorted(found('"wood doors" zinc')) == ["STEEL AND WOOD DOORS", "Wood doors are solid."]
    assert found('"doors wood" solid') == []
    assert found("hollow zinc -steel") == []


def test_or_joins_its_neighbours(doors, found):
    assert sorted(found("leaves hollow or solid", match="all")) == [
        "Steel doors are hollow.",
        "Wood doors are solid.",
    ]


def test_a_whole_question(seed, found):
    seed("1.1 WARRANTY\n  A. Give a warranty of 20 years.", "07 52 00", "ROOFING")
    seed("1.1 WARRANTY\n  A. Give a warranty of 2 years.\n  B. What does it need?", "09 68 00", "CARPET")
    assert sorted(found("what warranty does the roofing need", match="all")) == [
        "Give a warranty of 20 years.",
        "WARRANTY",
    ]


@pytest.mark.parametrize("match", ["all", "any"])
def test_a_tight_cluster_outranks_the_same_words_scattered(write, found, match):
    tight, scattered = f"{FILLER}fire barrier {FILLER}", f"{FILLER}fire {FILLER}barrier"
    write(scattered, tight)
    assert found("fire barrier", match=match) == [tight.strip(), scattered]


@pytest.mark.parametrize("others", [0, 100])
def test_proximity_outweighs_a_word_in_the_opening(write, found, others):
    """Among short paragraphs a long one's frequencies are far from saturated, and the opening counts most."""
    between = "one two three four five six seven eight nine"
    tight, scattered = f"{between} fire barrier", f"fire {between} barrier"
    write(scattered, tight, *["Other."] * others)
    # In the other order, no paragraph quotes the query.
    assert found("fire barrier") == found("barrier fire") == [tight, scattered]


@pytest.mark.parametrize(("lacking", "share"), [(1, 1 / 2), (4, 1 / 5), (9, 0.1**0.5)])
def test_a_lacking_word_costs_less_in_a_long_query(write, ask, lacking, share):
    write("Zinc coat.", "Other.")
    longer = " ".join(["zinc", *map(str, range(lacking))])
    scores = [run_search(User(is_superuser=True), Criteria(q=q)).ranking.bm25f[0] for q in (longer, "zinc")]
    assert scores[0] / scores[1] == pytest.approx(share, rel=1e-3)


def test_a_rare_word_counts_for_more_than_a_common_one(write, found):
    write(*(f"Install panel {number}." for number in range(9)), "Clean zinc.")
    assert found("install zinc")[0] == "Clean zinc."


def test_a_section_about_the_words_outranks_a_passing_mention(write, ask):
    write("Seal the curb.", "Paint the wall.", "Hang the door.", section="01 00 00")
    write("Seal the curb.", "Form the curb.", "Cure the curb.", section="02 00 00")
    write("Lay the tile.", section="03 00 00")
    assert [hit["specSection"] for hit in ask("seal curb", limit=2).data] == ["02 00 00", "01 00 00"]


def test_notes_and_reference_lists_rank_below_requirements(seed, ask):
    seed("1.1 WORK\n  NOTE: Zinc coating.\n  REF: Zinc coating.\n  A. Zinc coating.")
    hits = ask("zinc coating").data
    assert hits[0]["label"] == "1.1.A"
    assert hits[0]["rank"] > max(hits[1]["rank"], hits[2]["rank"])


def test_a_heading_shows_the_start_of_what_is_under_it(doors, ask):
    assert ask("hinges").data[0]["snippet"] == "<mark>Hinges</mark> — Provide ball bearings."


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("08 11 00", "STEEL AND WOOD DOORS"),
        ("section 081100", "STEEL AND WOOD DOORS"),
        ("08 11 00 2.1.1", "Hinges"),
        ("08 11 00 2.02 b", "Steel doors are hollow."),
        ("08 11 00 part 2", "PRODUCTS"),
    ],
)
def test_a_citation_puts_its_place_first(doors, write, ask, query, text):
    write("Section 08 11 00 2.1.1 and 08 11 00 2.2 b, part 2")
    reply = ask(query)
    assert (reply.data[0]["text"], reply.data[0]["missing"]) == (text, [])
    assert reply.meta["query"]["citation"].startswith("08 11 00")


def test_ties_end_with_owner_section_and_position(write, ask):
    places = [("B", "02 00 00"), ("A", "02 00 00"), ("B", "01 00 00"), ("A", "01 00 00")]
    for project, section in places:
        write("Zinc one.", "Zinc two.", project=project, section=section)
    order = [(hit["owner"]["name"], hit["specSection"], hit["text"]) for hit in ask("zinc").data]
    assert order == sorted(order)
    assert len(order) == 8


@pytest.mark.parametrize("parameters", [{}, {"fold": True}, {"match": "any"}, {"match": "literal"}])
def test_pages_of_any_size_make_one_list_whose_rank_never_rises(write, ask, parameters):
    count = 3 * weights.RERANK_DEPTH
    write(*(f"{'the ' * (n % 4)}zinc {'new ' * (n % 3)}coat {n % 70}" for n in range(count)))
    query = "zinc" if parameters.get("match") == "literal" else "zinc coat"
    result = run_search(User(is_superuser=True), Criteria(q=query, **parameters))
    whole = [hit_json(hit) | {"amendedBy": []} for hit in result.hits(0, count)]
    assert (
        len({hit["paragraphId"] for hit in whole})
        == ask(query, **parameters).meta["total"]
        > weights.RERANK_DEPTH
    )
    ranks = [hit["rank"] for hit in whole]
    assert ranks == sorted(ranks, reverse=True)
    for size in (7, 100):
        pages = [ask(query, limit=size, offset=at, **parameters).data for at in range(0, count + size, size)]
        assert [hit for page in pages for hit in page] == whole


def test_fold_gives_one_hit_for_equal_texts(seed, ask):
    for number, years in enumerate([1, 1, 5]):
        seed(f"1.1 WARRANTY\n  A. For {years} years.\n1.2 FORMS\n  A. Sign the warranty.", f"0{number} 00 00")
    reply = ask("warranty", fold=True)
    assert sorted((hit["snippet"], hit["copies"]) for hit in reply.data) == [
        ("<mark>WARRANTY</mark> — For 1 years.", 2),
        ("<mark>WARRANTY</mark> — For 5 years.", 1),
        ("Sign the <mark>warranty</mark>.", 3),
    ]
    assert (reply.meta["total"], reply.meta["matched"]) == (3, 6)
    copies = ask("warranty", fold=True, copiesOf=reply.data[-1]["paragraphId"]).data
    assert [hit["specSection"] for hit in copies] == ["00 00 00", "01 00 00", "02 00 00"]


def test_a_sections_matches_are_highlighted_whole(write, ask):
    long = f"{FILLER * 9}<zinc>"
    revision = write(long, "Tin.").current
    write("Zinc elsewhere.", section="02 00 00")
    for match in ("auto", "literal"):
        marked = highlight_section(User(is_superuser=True), revision, "zinc", match)
        assert list(marked.values()) == [[(len(long) - 5, len(long) - 1)]]
    assert highlight_section(User.objects.create(username="stranger"), revision, "zinc") == {}


def test_a_search_takes_a_fixed_number_of_statements(write, ask, django_assert_num_queries):
    write(*(f"Zinc coat {number}." for number in range(60)))
    cache.clear()
    ask("warm", fold=True)
    # The state, lexemes, the window, proximity, the page and its marks; then with the lexemes cached.
    for statements in (6, 5):
        with django_assert_num_queries(statements):
            ask("zinc coat", fold=True, counts=True)
