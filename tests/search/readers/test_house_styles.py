"""Headings, labels and notes as firms other than the publishers of masters write them."""

import pytest

from tests.search.readers.outlines import notices, outline, rows, titles, typed, typed_section
from tests.search.readers.test_docx import HEADING, OPENING, read
from tests.search.readers.word_files import paragraph, table

BODY = "\n\nPART 1 GENERAL\n\n1.1 SCOPE\n\nA. Paint.\n\n"


@pytest.mark.parametrize(
    "heading",
    [
        "SECTION [09 91 00]\n\nPAINTING",
        "SECTION – 09 91 00 – PAINTING",
        "GUIDE SPECIFICATION SECTION 09 91 00\n\nPAINTING",
        "SECTION 09 91 00\n\nSPEC NOTE: Edit the title.\n\nPAINTING",
    ],
)
def test_forms_of_heading(heading):
    assert titles(typed(heading + BODY)) == [("09 91 00", "PAINTING")]


def test_a_firms_own_number_opens_a_section_only_above_part_1():
    text = f"SECTION 2200\nEARTHWORK{BODY}SECTION 1704 - INSPECTIONS\n\nB. Dig.\n\n"
    text += f"SECTION 23 05 00.1 - PIPES{BODY}"
    assert titles(typed(text)) == [("2200", "EARTHWORK"), ("23 05 00.1", "PIPES")]


def test_an_end_mark_may_repeat_the_title():
    document = typed_section(BODY + "End of Section 09 91 00 - Painting")
    assert outline(document)[-1].strip() == "<A.> Paint."
    assert not notices(document, "outside_sections")


@pytest.mark.parametrize("footer", ["Job 123456\tPAINTING\t099100 - 1", "PAINTING\tMay 2021\t099100 - 1"])
def test_a_footers_job_number_or_date_is_not_the_title(footer):
    assert titles(read(OPENING, footer=paragraph(footer))) == [("09 91 00", "PAINTING")]


@pytest.mark.parametrize("note", ["Note to Architect: Pick.", "SPEC NOTE: Pick.", "[Specifier: Pick.]"])
def test_notes_by_their_wording(note):
    assert outline(typed_section(BODY + note))[-1].strip() == f"NOTE {note}"


def test_contract_articles_stand_where_parts_would():
    text = """
        ARTICLE 3 - CONTRACTOR

        3.4.2 Add a sentence.

        ARTICLE 11 INSURANCE

        11.3 Delete this paragraph.
    """
    assert outline(typed_section(text)) == rows("""
        <ARTICLE 3> CONTRACTOR
          <3.4.2> Add a sentence.
        <ARTICLE 11> INSURANCE
          <11.3> Delete this paragraph.
    """)


def test_a_quoted_contract_article_is_text():
    assert outline(typed_section("1.1 SCOPE\n\nArticle 12 - Warranty\n\n1.2 COLOURS")) == rows("""
        <1.1> SCOPE
          Article 12 - Warranty
        <1.2> COLOURS
    """)


def test_an_excerpt_opens_in_the_middle_of_its_lists():
    text = "    3. Sand.\n\nF. Prime.\n\n2.4 PAINT\n\nA. Latex.\n\n2.5 STAIN"
    assert outline(typed(text, "099100.txt"))[:3] == ["<3.> Sand.", "<F.> Prime.", "<2.4> PAINT"]


def test_initials_in_a_form_are_no_labels():
    assert outline(typed_section("1. Base bid.\n\nJ. Smith, President"))[-1].strip() == "J. Smith, President"


@pytest.mark.parametrize(
    "block",
    [
        table(["Lee Architects\nProject 2104", "SECTION 09 91 00\nPAINTING", "Rev 2"]),
        table(["Section Number:", "09 91 00"], ["Section Title:", "PAINTING"]),
    ],
)
def test_a_title_block_in_a_table(block):
    assert titles(read(block, OPENING)) == [("09 91 00", "PAINTING")]


def test_a_job_number_in_the_footer_gives_way_to_the_files_name():
    document = read(OPENING, name="Painting 09 91 00.docx", footer=paragraph("Project 210456 - 2"))
    assert titles(document) == [("09 91 00", "Painting")]


def test_a_masters_schedule_heads_its_own_list():
    blocks = [paragraph("Sand.", "PR1"), paragraph("COLOURS", "SUT"), paragraph("White.", "PR1")]
    assert outline(read(HEADING, OPENING, *blocks))[2:] == [
        "    <A.> Sand.",
        # The article before it has used up the first number of this level, which here starts at 1.
        "    SCHEDULE 2 - COLOURS",
        "      <A.> White.",
    ]
