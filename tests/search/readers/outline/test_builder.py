import pytest

from tests.search.readers.outlines import only_section, outline, rows, typed_section

CASES = {
    "I after H is a letter": (
        "1.1 LIST\nG. Seven.\nH. Eight.\nI. Nine.\nJ. Ten.",
        "<1.1> LIST\n  <G.> Seven.\n  <H.> Eight.\n  <I.> Nine.\n  <J.> Ten.",
    ),
    "i before ii is a numeral": (
        "1.1 LIST\ng. Seven.\nh. Eight:\ni. One.\nii. Two.\ni. Nine.",
        "<1.1> LIST\n  <g.> Seven.\n  <h.> Eight:\n    <i.> One.\n    <ii.> Two.\n  <i.> Nine.",
    ),
    "labels alone on their lines": (
        "PART 1\nGENERAL\n1.01\nSUMMARY\nA.\nPaint the doors.\n1.\nBoth faces.",
        "<PART 1> GENERAL\n  <1.01> SUMMARY\n    <A.> Paint the doors.\n      <1.> Both faces.",
    ),
    "a wrapped line begins with a measure, a number or a section": (
        """
        2.4 STRIPES
        A. Paint each stripe on the floor of the loading bay to a finished width
        2.5 inches, and no less, unless the drawings call for a stripe of Type
        B. Keep the edges sharp, and mask them as has been specified already in
        SECTION 01 6000 OF THE SPECIFICATIONS: the lines, the arrows and also
        01 33 00 SUBMITTAL PROCEDURES apply to all of the markings in the bay
        and the yard.
        B. Use white.
        2.5 ARROWS
        """,
        "<2.4> STRIPES\n  <A.> Paint each stripe on the floor of the loading bay to a finished width 2.5"
        " inches,"
        " and no less, unless the drawings call for a stripe of Type B. Keep the edges sharp, and mask"
        " them as has"
        " been specified already in SECTION 01 6000 OF THE SPECIFICATIONS: the lines, the arrows and also"
        " 01 33 00 SUBMITTAL PROCEDURES apply to all of the markings in the bay and the yard."
        "\n  <B.> Use white.\n<2.5> ARROWS",
    ),
    "labels in a column before their titles": (
        "PART 1\n\n1.1\n\nGENERAL\n\nSUMMARY\n\nA. Paint.",
        "<PART 1> GENERAL\n  <1.1> SUMMARY\n    <A.> Paint.",
    ),
    "deleted and repeated labels": (
        "1.1 ONE\nA. First.\nD. Fourth.\nD. Fourth again.\n1.4 FOUR\nB. Second.",
        "<1.1> ONE\n  <A.> First.\n  <D.> Fourth.\n  <D.> Fourth again.\n<1.4> FOUR\n  <B.> Second.",
    ),
    "clauses quoted from a code": (
        "1.1 CODES\nA. The code says:\n4.3.1 Linings shall not burn.\n4.3.2 Nor shall tapes.\n1.2 TESTS",
        "<1.1> CODES\n  <A.> The code says:\n    4.3.1 Linings shall not burn.\n"
        "    4.3.2 Nor shall tapes.\n<1.2> TESTS",
    ),
    "a standard's own parts": (
        "PART 1 GENERAL\n1.1 TESTS\nTest to ISO 1.\nPart 2: Test Methods\n1.2 MORE\nPART 2 PRODUCTS",
        "<PART 1> GENERAL\n  <1.1> TESTS\n    Test to ISO 1.\n    Part 2: Test Methods\n  <1.2> MORE\n"
        "<PART 2> PRODUCTS",
    ),
    "a title run in with its text": (
        "1.1 DESCRIPTION: This section covers paint.\n1.2 WORK",
        "<1.1> DESCRIPTION:\n  This section covers paint.\n<1.2> WORK",
    ),
    "articles numbered 1., 2.": (
        "PART 1 GENERAL\n1. SCOPE\nA. Includes.\n1. Walls.\n2. Doors.\n2. SAMPLES\nA. Two.",
        "<PART 1> GENERAL\n  <1.> SCOPE\n    <A.> Includes.\n      <1.> Walls.\n      <2.> Doors.\n"
        "  <2.> SAMPLES\n    <A.> Two.",
    ),
    "decimal headings with no PARTs": (
        "1. Scope\n1.1 Rooms\nA. All.\n2.0 Materials\n2.1 Paint",
        "<1.> Scope\n  <1.1> Rooms\n    <A.> All.\n<2.0> Materials\n  <2.1> Paint",
    ),
    "articles with no number": (
        "SCOPE\nA. Walls.\nB. Doors.\nSAMPLES\nA. Two.",
        "SCOPE\n  <A.> Walls.\n  <B.> Doors.\nSAMPLES\n  <A.> Two.",
    ),
    "Canadian numbering": (
        "1.1 SCOPE\n  .1 Paint:\n      .1 Walls.\n  .2 Stain:\n      .1 Doors.\n      .2 Trim.\n  .3 Wax.",
        "<1.1> SCOPE\n  <.1> Paint:\n    <.1> Walls.\n  <.2> Stain:\n    <.1> Doors.\n    <.2> Trim.\n"
        "  <.3> Wax.",
    ),
    "text after a list returns to its heading": (
        "1.1 SCOPE\n Paint:\n    a. Walls.\n    b. Doors.\n Leave the rest.\n1.1.1 Colours\n White.",
        "<1.1> SCOPE\n  Paint:\n  <a.> Walls.\n  <b.> Doors.\n  Leave the rest.\n  <1.1.1> Colours\n"
        "    White.",
    ),
    "brackets around optional paragraphs": (
        "1.1 SCOPE\n[a. Walls.\n][b. Doors.\n]1.2 MORE",
        "<1.1> SCOPE\n  <a.> [Walls.]\n  <b.> [Doors.]\n<1.2> MORE",
    ),
    "brackets set apart from their text": (
        "1.1 SCOPE\n[    Walls.\n][    Doors.\n]",
        "<1.1> SCOPE\n  [Walls.]\n  [Doors.]",
    ),
    "a note in a box of asterisks": (
        f"1.1 SCOPE\n{'*' * 70}\nNOTE: Choose one.\n\n1. Matt is usual.\n{'*' * 70}\nPaint it.",
        "<1.1> SCOPE\n  NOTE NOTE: Choose one.\n  NOTE 1. Matt is usual.\n  Paint it.",
    ),
    "notes that name themselves": (
        "1.1 SCOPE\nA. Walls.\n** NOTE TO SPECIFIER ** Delete one.\nB. Doors.\n"
        "SPEC WRITER NOTES:\n1. Check the list.\n2. Then ask.\nC. Trim.",
        "<1.1> SCOPE\n  <A.> Walls.\n  NOTE ** NOTE TO SPECIFIER ** Delete one.\n  <B.> Doors.\n"
        "  NOTE SPEC WRITER NOTES:\n  NOTE 1. Check the list.\n  NOTE 2. Then ask.\n  <C.> Trim.",
    ),
    "a word broken at its hyphen": (
        "1.1 SCOPE\nA. Paint every one of the doors in the east wing, even those that are fire-\nrated.",
        "<1.1> SCOPE\n  <A.> Paint every one of the doors in the east wing, even those that are fire-rated.",
    ),
    "an index before the text": (
        "TABLE OF CONTENTS\nPART 1 GENERAL\n1.1 SCOPE\nPART 2 PRODUCTS\n2.1 PAINT\n\n"
        "PART 1 GENERAL\n1.1 SCOPE\nA. Walls.\nPART 2 PRODUCTS\n2.1 PAINT\nA. Latex.",
        "<PART 1> GENERAL\n  <1.1> SCOPE\n    <A.> Walls.\n<PART 2> PRODUCTS\n  <2.1> PAINT\n    <A.> Latex.",
    ),
    "an index of the PARTs alone": (
        "PART 1 GENERAL\nPART 2 PRODUCTS\n\nPART 1 GENERAL\n1.1 SCOPE\nA. Walls.\nPART 2 PRODUCTS\nNot used.",
        "<PART 1> GENERAL\n  <1.1> SCOPE\n    <A.> Walls.\n<PART 2> PRODUCTS\n  Not used.",
    ),
    "an index inside an article": (
        "PART 1 GENERAL\n1.1 INDEX\nA. In order:\nPART 1 GENERAL\nPART 2 PRODUCTS\nPART 3 EXECUTION\n"
        "1.2 SCOPE\n"
        "PART 2 PRODUCTS\n2.1 PAINT\nPART 3 EXECUTION",
        "<PART 1> GENERAL\n  <1.1> INDEX\n    <A.> In order:\n      PART 1 GENERAL\n      PART 2 PRODUCTS\n"
        "      PART 3 EXECUTION\n  <1.2> SCOPE\n<PART 2> PRODUCTS\n  <2.1> PAINT\n<PART 3> EXECUTION",
    ),
    "a heading repeated at the top of a page": (
        "PART 1 GENERAL\n1.1 SCOPE\nA. Walls.\n\f1.1 SCOPE (continued)\nB. Doors.\n1.2 MORE",
        "<PART 1> GENERAL\n  <1.1> SCOPE\n    <A.> Walls.\n    <B.> Doors.\n  <1.2> MORE",
    ),
    "measures in a table": (
        "2.1 SIZES\nGauge    Use\n2.2      Doors\n3.1      Frames\n2.2 FINISH",
        "<2.1> SIZES\n  Gauge | Use\n  2.2 | Doors\n  3.1 | Frames\n<2.2> FINISH",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_outline(case):
    text, expected = CASES[case]
    assert outline(typed_section(text)) == rows(expected)


def test_types_headings_and_references():
    section = only_section(
        typed_section("""
            PART 1 - GENERAL
            1.1 APPLICABLE PUBLICATIONS:
            A. The publications below form a part of this section.
            B. Paint Makers' Council (PMC):
            P12-09..........Gloss Levels
            PMC 7     (2020) Brushes
            C. ASTM D523 - Specular Gloss.
            1.2 PAINT
            1.2.1 Top Coats
            A. Gloss Levels:
            1. ASTM D523, level 3.
            B. Provide the following:
            1. Brushes
            1.3 Keep each tin shut until the day on which it is needed.
        """)
    )
    assert [(node.type, node.is_heading, node.is_reference) for node in section.walk()] == [
        ("part", True, False),
        ("article", True, False),
        ("pr1", False, False),
        ("pr1", True, False),
        ("pr2", False, True),
        ("pr2", False, True),
        ("pr1", False, True),
        ("article", True, False),
        ("pr1", True, False),
        ("pr2", True, False),
        ("pr3", False, False),
        ("pr2", False, False),
        ("pr3", False, False),
        ("article", False, False),
    ]
