"""Small files in the ways that firms' own files are made, each with what its page says."""

from pathlib import Path

import pytest

from search.readers import read_document
from tests.search.readers.outlines import drawn, notices, only_section, rows, titles

FOLDER = Path(__file__).parent / "misread"

# What stands under "1.1 SUMMARY" in section 10 75 00, FLAGPOLES.
SUMMARIES = {
    "soft-hyphen/poles.txt": """
        <A.> Use 1-1/2 inch bolts.
        <B.> Set the base 4 - 6 inches above grade.
        <C.> Use a nonshrink grout.""",
    "struck-pdf/poles.pdf": """
        <A.> Poles are 30 feet tall.
        NOTE 20
        NOTE B. Provide a gold ball on each pole.
        <C.> Cleats are bronze.""",
    "pdf-annotations/poles.pdf": """
        NOTE A. Cleats are bronze.
        Addendum 2: cleats are stainless steel.
        <B.> Charge for each day of delay: $750""",
    "unhidden-note-style/old-end-mark.docx": "<A.> Provide three poles.",
    "unhidden-note-style/owner-in-footer.docx": "<A.> Provide three poles.",
    "unhidden-note-style/requirement.docx": """
        <A.> Provide three poles.
        Each pole shall carry a lightning spike.""",
    "drawn-out-of-order/poles.pdf": """
        <A.> Mark each pole as follows:
          <1.> Stamp the height on the base.
          <2.> Stamp the maker on the collar.""",
    "typed-then-automatic/poles.docx": """
        <A.> Ground-set poles:
          <1.> Taper each pole.
          <2.> Anodize each pole.
        <B.> Wall-set poles:
          <1.> Fix with four bolts.""",
    "text-box/numbered.docx": """
        <A.> Poles:
          1.1 SAMPLE ARTICLE
          <1.> Taper each pole.
          <2.> Anodize each pole.""",
    "text-box/beside-title.docx": "<A.> Provide three poles.",
    "wide-table-rows/poles.pdf": """
        <A.> Letter each pole as this table shows, and fix each plate with two screws at eye level:
          Mark | Place | Legend | Letters | Ground
          NG | North gate | North | Black | White
          SG | South gate | South | Black | White
          VPNE | Visitor Parking North Entrance | Visitor Parking North Entrance Way | White | Green
          VPSE | Visitor Parking South Entrance | Visitor Parking South Entrance Way | White | Green
          YD | Yard | Yard | Black | White""",
    "empty-cells/poles.pdf": """
        <A.> Provide the finishes marked:
          Place | Anodized | Painted
          North gate | X
          South gate |  | X""",
    "listnum/poles.docx": """
        <A.> Taper each pole.
        <B.> Halyards are internal.
        <C.> Cleats are bronze.""",
    "unmapped-ligature/poles.pdf": """
        <A.> Provide three poles.
        <B.> Provide �re-rated �ashing.""",
    "two-columns/poles.pdf": """
        <A.> Provide three tapered poles at the north gate, each on its own footing.
        <B.> Set each pole plumb.""",
    "sideways-page/poles.pdf": "<A.> Provide four poles.",
    "lone-roman-item/poles.md": """
        <A.> Footings:
          <1.> Depth: Make each footing one tenth as deep as the pole is tall, and at least 3 feet.
            <i.> Go deeper in sand.
          <2.> Width: 30 inches
            <i.> Go wider in clay.
          <3.> Cure for a week.""",
    "unpaged-header/poles.md": """
        <A.> Footings:
          <1.> Dig to firm ground.
          <2.> Cure for a week.
        <B.> Poles:
          <1.> Taper each pole.
          <2.> Anodize each pole.
        <C.> Cleats are bronze.""",
    "note-wording/poles.txt": """
        <A.> Provide three poles.
        NOTE ENGINEER AND SPEC WRITER NOTES:
        NOTE 1. Ask the owner for the flag sizes.
        NOTE 2. Show each footing on the drawings.
        <B.> Cleats are bronze.""",
    "ocr-labels/poles.txt": "<A.> Provide three poles.",
    "strict/poles.docx": "<A.> Provide three poles.",
}


def read(name):
    return read_document(name, (FOLDER / name).read_bytes())


def article(name, marker):
    [node] = [node for node in only_section(read(name)).walk() if node.marker == marker]
    return node


@pytest.mark.parametrize("name", SUMMARIES)
def test_the_first_article(name):
    assert titles(read(name)) == [("10 75 00", "FLAGPOLES")]
    assert drawn(article(name, "1.1").children) == rows(SUMMARIES[name])


@pytest.mark.parametrize(
    ("name", "marker", "expected"),
    [
        ("drawn-out-of-order/poles.pdf", "1.2", "SUBMITTALS; A. Submit wind load calculations."),
        (
            "two-columns/poles.pdf",
            "2.1",
            "POLES; A. Make poles of seamless aluminum tube with a clear finish.; B. Make cleats of bronze.",
        ),
        (
            "sideways-page/poles.pdf",
            "1.2",
            "SCHEDULE; A. North gate has three poles.; B. South gate has one pole.",
        ),
        ("ocr-labels/poles.txt", "1.2", "SUBMITTALS; A. Drawings:; 1. Plans.; 2. Footings."),
        (
            "run-in-outline/poles.md",
            "2.3",
            "HALYARDS; A. Material:; 1. Braided polyester for poles of up to 30 feet, and stainless steel"
            " cable for all taller poles, with two swivel snaps.",
        ),
    ],
)
def test_a_later_article(name, marker, expected):
    heading, *below = article(name, marker).walk()
    assert "; ".join([heading.text, *(f"{node.marker} {node.text}" for node in below)]) == expected


@pytest.mark.parametrize(
    ("name", "number", "title"),
    [
        ("spaced-suffix/107516.13.docx", "10 75 16.13", "GROUND-SET FLAGPOLES"),
        ("spaced-suffix/107516.16.docx", "10 75 16.16", "WALL-SET FLAGPOLES"),
        ("prefixed-heading/10-75-16-13-ground-set-flagpoles.md", "10 75 16.13", "Ground-Set Flagpoles"),
        ("prefixed-heading/10-75-16-16-wall-set-flagpoles.md", "10 75 16.16", "Wall-Set Flagpoles"),
        ("short-division/05_75_00_Decorative_Poles.docx", "05 75 00", "DECORATIVE POLES"),
        ("short-division/poles.docx", "05 75 00", "DECORATIVE POLES"),
    ],
)
def test_numbers_and_titles(name, number, title):
    document = read(name)
    assert titles(document) == [(number, title)]
    assert document.notices == []


def test_a_job_number_in_the_name_is_no_section():
    name = "J318040.00 - Harbor Clinic - Specs"
    assert only_section(read(f"job-number-in-name/{name}.docx")).number == name


def test_letters_that_a_font_does_not_name_are_reported():
    assert notices(read("unmapped-ligature/poles.pdf"), "no_text") == [
        "A font on page 1 does not identify some characters. They are shown as �."
    ]
