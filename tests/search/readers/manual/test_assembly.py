import pytest

from tests.search.readers.outlines import all_text, drawn, notices, only_section, outline, titles, typed

BODY = "PART 1 - GENERAL\n1.1 SCOPE\nA. Paint the walls.\n"
DOORS = "SECTION 08 11 13\nSTEEL DOORS\nPART 1 - GENERAL\n1.1 SCOPE\nA. Hang the doors.\nEND OF SECTION\n"
PAINT = f"SECTION 09 91 00\nPAINTING\n{BODY}END OF SECTION\n"
BOTH = [("08 11 13", "STEEL DOORS"), ("09 91 00", "PAINTING")]


@pytest.mark.parametrize(
    ("heading", "number", "title"),
    [
        ("SECTION 099100 - PAINTING", "09 91 00", "PAINTING"),
        ("SECTION 09 9100\nPAINTING", "09 91 00", "PAINTING"),
        ("Section 09.91.00: Painting", "09 91 00", "Painting"),
        ("SECTION 09_91_00 — PAINTING", "09 91 00", "PAINTING"),
        ("SECTION 09\xa091\xa000-PAINTING", "09 91 00", "PAINTING"),
        ("SECTION 09  91  00\tPAINTING", "09 91 00", "PAINTING"),
        ("SECTION 09900\nPAINTING", "09900", "PAINTING"),
        ("SECTION 09 91 00.13 10\nPAINTING", "09 91 00.13 10", "PAINTING"),
        ("SECTION 09 91 00 (09900) - PAINTING", "09 91 00", "PAINTING"),
        ("DOCUMENT 00 21 13\nINSTRUCTIONS TO\nBIDDERS", "00 21 13", "INSTRUCTIONS TO BIDDERS"),
        ("SECTION 01 78 39 - AS-BUILT DRAWINGS", "01 78 39", "AS-BUILT DRAWINGS"),
        ("09 91 00 PAINTING", "09 91 00", "PAINTING"),
        ("099100 – Painting", "09 91 00", "Painting"),
        ("SECTION\n09 91 00\nPAINTING", "09 91 00", "PAINTING"),
        ("PAINTING\nSECTION 09 91 00", "09 91 00", "PAINTING"),
        ("DIVISION 09 - FINISHES\nSECTION 09 91 00 - PAINTING", "09 91 00", "PAINTING"),
    ],
)
def test_forms_of_heading(heading, number, title):
    document = typed(f"{heading}\n{BODY}")
    assert titles(document) == [(number, title)]
    assert outline(document) == ["<PART 1> GENERAL", "  <1.1> SCOPE", "    <A.> Paint the walls."]
    assert notices(document, "inferred") == []


@pytest.mark.parametrize(
    "end",
    [
        "END OF SECTION",
        "END OF SECTION 081113",
        "- - - E N D - - -",
        "-- End of Section --",
        "***END***",
        "END OF 08 11 13",
        "END",
        "",
    ],
)
@pytest.mark.parametrize("page_break", ["", "\f"])
def test_sections_are_split_with_or_without_an_end_mark(end, page_break):
    document = typed(DOORS.replace("END OF SECTION", end) + page_break + PAINT)
    assert titles(document) == BOTH
    assert all_text(document) == "GENERAL SCOPE Hang the doors. GENERAL SCOPE Paint the walls."


@pytest.mark.parametrize("entry", ["{} {}", "SECTION {} - {}", "Section {}   {} ........ 4", "{}\n{}\n03-21"])
@pytest.mark.parametrize("page_break", ["", "\f"])
def test_cover_and_contents_are_skipped_and_missing_sections_named(entry, page_break):
    listed = [*BOTH, ("10 14 00", "SIGNS"), ("12 24 00", "SHADES (NOT USED)")]
    contents = "TABLE OF CONTENTS\nDIVISION 08\n" + "".join(entry.format(*pair) + "\n" for pair in listed)
    document = typed(page_break.join(["PROJECT MANUAL\nHarbour School\n", contents, DOORS, PAINT]))
    assert titles(document) == BOTH
    assert all_text(document) == "GENERAL SCOPE Hang the doors. GENERAL SCOPE Paint the walls."
    assert notices(document, "missing_section") == [
        "10 14 00 is in the table of contents but missing from the file."
    ]
    assert len(notices(document, "outside_sections")) == 1


def test_a_file_of_contents_alone_has_no_section():
    document = typed("CONTENTS\n08 11 13 STEEL DOORS\n09 91 00 PAINTING\n\f")
    assert document.sections == []
    assert [notice.message for notice in document.notices] == ["Skipped as cover or contents: page 1."]


@pytest.mark.parametrize("form", ["SECTION {} - {}", "Section {} {}", "{} {}"])
@pytest.mark.parametrize("after", ["1.2 MORE\n", "B. Others.\n", ""])
def test_related_sections_are_no_sections(form, after):
    related = "".join(form.format(f"0{digit} 10 00", "OTHER WORK") + "\n" for digit in range(3, 8))
    document = typed(f"SECTION 09 91 00\nPAINTING\n{BODY}{related}{after}END OF SECTION\n")
    assert titles(document) == [("09 91 00", "PAINTING")]
    assert all_text(document).count("OTHER WORK") == 5
    assert document.notices == []


def test_sections_without_parts():
    document = typed(
        "DOCUMENT 00 11 13\nADVERTISEMENT\nBids are due at noon on the first day of March.\n\f"
        "SECTION 00 31 00\nSITE DATA\nNot used.\n\fSECTION 00 41 00\nBID FORM\n1. State the price.\n\f"
        + PAINT
    )
    assert [number for number, _ in titles(document)] == ["00 11 13", "00 31 00", "00 41 00", "09 91 00"]


def test_a_university_standard_with_bare_numbers():
    document = typed(
        "DIVISION 08 - OPENINGS\n\n08 11 13 Steel Doors\n\nA. Use welded frames.\nB. See also\n"
        "09 91 00 for paint.\n\n"
        "08 71 00 Door Hardware\n\n1. Key all of the locks to the campus master.\n"
    )
    assert titles(document) == [("08 11 13", "Steel Doors"), ("08 71 00", "Door Hardware")]


def test_text_outside_sections_is_kept_and_reported():
    preface = "Bidders must visit the site before they send in a price.\n"
    document = typed("\f".join([preface, DOORS, "APPENDIX\n1. Key list for the east wing.\n", PAINT]))
    assert titles(document) == BOTH
    nodes = drawn(document.sections[0].nodes)
    assert (nodes[0], nodes[-2:]) == (preface.strip(), ["APPENDIX", "1. Key list for the east wing."])
    assert notices(document, "outside_sections") == [
        "Text outside any section is kept as unnumbered text before 08 11 13: page 1.",
        "Text outside any section is kept as unnumbered text after 08 11 13: page 3.",
    ]


def test_a_long_stretch_outside_sections_stands_alone():
    report = [f"Boring {'x' * page} met water at a depth of three metres.\n" for page in range(1, 26)]
    document = typed("\f".join([DOORS, *report, PAINT]), "manual.txt")
    assert [number for number, _ in titles(document)] == ["08 11 13", "manual, after 08 11 13", "09 91 00"]
    assert notices(document, "outside_sections") == [
        'Text outside any section is kept as "manual, after 08 11 13": pages 2–26.'
    ]


@pytest.mark.parametrize(
    "name", ["09 91 00 Painting.txt", "099100_Painting.txt", "Section 09-91-00 - Painting.txt"]
)
def test_number_and_title_from_the_name(name):
    document = typed(BODY, name)
    assert titles(document) == [("09 91 00", "Painting")]
    assert notices(document, "inferred") == [
        "The number 09 91 00 comes from the file's name.",
        "The title of 09 91 00 comes from the file's name.",
    ]


@pytest.mark.parametrize("name", ["Minutes 2024-03-15.txt", "Minutes 03-15-24.txt", "Job 20417 minutes.txt"])
def test_a_document_with_no_number_is_kept_under_its_name(name):
    document = typed("The roof must be finished before the rains begin.\n", name)
    assert only_section(document).number == name.removesuffix(".txt")
    assert all_text(document) == "The roof must be finished before the rains begin."
    assert "No section number was found" in notices(document, "inferred")[0]


def test_an_excerpt_that_starts_in_mid_section():
    document = typed(
        "and wipe them dry.\nC. Oil the hinges.\n3.4 CLEANING\nA. Sweep.\nEND OF SECTION 08 11 13\n" + PAINT
    )
    assert [number for number, _ in titles(document)] == ["08 11 13", "09 91 00"]
    assert drawn(document.sections[0].nodes) == [
        "and wipe them dry.",
        "<C.> Oil the hinges.",
        "<3.4> CLEANING",
        "  <A.> Sweep.",
    ]


def test_a_section_twice_in_one_file():
    document = typed(PAINT + DOORS + PAINT + PAINT.replace("walls", "ceilings"))
    assert [number for number, _ in titles(document)] == ["09 91 00", "08 11 13", "09 91 00 (2)"]
    assert len(notices(document, "repaired")) == 2


def test_a_ufgs_index_page_before_the_section():
    index = (
        "SECTION TABLE OF CONTENTS\nDIVISION 09 - FINISHES\nSECTION 09 91 00\nPAINTING\n02/21\n"
        "PART 1 GENERAL\n"
        "1.1 SCOPE\n1.2 TESTS\n-- End of Section Table of Contents --\n\f"
    )
    document = typed(f"{index}SECTION 09 91 00\nPAINTING\n02/21\n{BODY}1.2 TESTS\nA. None.\n")
    assert titles(document) == [("09 91 00", "PAINTING")]
    assert outline(document)[:3] == ["NOTE 02/21", "<PART 1> GENERAL", "  <1.1> SCOPE"]


def test_a_makers_preamble_between_heading_and_outline():
    preamble = "This guide was written for architects who want a floor that lasts.\n" * 9
    document = typed(f"{DOORS}Section 09 91 00\nPainting\n{preamble}{BODY}")
    assert titles(document) == [BOTH[0], ("09 91 00", "Painting")]


@pytest.mark.parametrize(
    "mention",
    [
        "SECTION 09 91 00\nPAINTING\nSection 01 60 00 - Products\n" + BODY,
        "SECTION 09 91 00\nPAINTING\nPART 1 - GENERAL\nSECTION 01 60 00 - PRODUCTS\n1.1 SCOPE\n",
        f"SECTION 09 91 00\nPAINTING\n{BODY}SECTION 01 60 00 - PRODUCTS\nB. Clean.\nEND OF SECTION\n",
        f"{PAINT}SCHEDULE\n" + "".join(f"01 6{digit} 00 Products\n" for digit in range(5)),
        f"{PAINT}FORM 01 60 00\nPART I BIDDER\nState the name.\nPART II PRICE\nState the sum.\n",
        f"DIVISION 09\nSECTION 01 60 00 PRODUCTS\nSECTION 09 91 00 PAINTING\n"
        f"Ask the architect for any of these that you lack.\n\f{PAINT}",
    ],
    ids=["in a preamble", "before 1.1", "in the last article", "in a schedule", "in a form", "on a divider"],
)
def test_a_mention_of_another_section_opens_none_and_is_kept(mention):
    document = typed(mention)
    assert titles(document) == [("09 91 00", "PAINTING")]
    assert "01 60 00" in all_text(document)
    assert notices(document, "missing_section") == []


def test_contents_that_have_a_number_of_their_own():
    seals = "DOCUMENT 000107 - SEALS PAGE\nThe architect has signed and sealed all of these pages.\n"
    contents = "DOCUMENT 000110 - TABLE OF CONTENTS\n081113 STEEL DOORS\n099100 PAINTING\n101400 SIGNS\n"
    document = typed("\f".join([seals, contents, DOORS, PAINT]))
    assert titles(document) == [("00 01 07", "SEALS PAGE"), *BOTH]
    assert len(notices(document, "missing_section")) == 1


def test_a_section_that_ends_right_after_its_heading():
    document = typed("Tender\nSECTION 07 92 00 - SEALANTS\nEND OF SECTION\n")
    assert titles(document) == [("07 92 00", "SEALANTS")]
