import pytest

from search.readers.outline.labels import typed_label
from search.readers.outline.sequence import follows


@pytest.mark.parametrize(
    ("line", "marker", "text"),
    [
        ("PART 1 - GENERAL", "PART 1", "GENERAL"),
        ("PART 2—PRODUCTS", "PART 2", "PRODUCTS"),
        ("Part 3: Execution", "PART 3", "Execution"),
        ("PART II PRODUCTS", "PART 2", "PRODUCTS"),
        ("PART ONE - GENERAL", "PART 1", "GENERAL"),
        ("PART 1.00 GENERAL", "PART 1", "GENERAL"),
        ("2.0 PRODUCTS", "PART 2", "PRODUCTS"),
        ("3. EXECUTION", "PART 3", "EXECUTION"),
        ("1.01\tSUMMARY", "1.01", "SUMMARY"),
        ("2.1. MATERIALS", "2.1", "MATERIALS"),
        ("2.1 - MATERIALS", "2.1", "MATERIALS"),
        ("1-2. SCOPE", "1-2", "SCOPE"),
        ("1.1SUMMARY", "1.1", "SUMMARY"),
        ("][2.1.3 Floor Joints", "2.1.3", "Floor Joints"),
        ("//B. Optional text.//", "B.", "Optional text.//"),
        ("11.The policy", "11.", "The policy"),
        ("AA. After Z", "AA.", "After Z"),
        ("(iv) Fourth", "(iv)", "Fourth"),
        ("a) First", "a)", "First"),
        (".2 Canadian", ".2", "Canadian"),
        ("\uf0b7 Bullet", "•", "Bullet"),
        ("C.", "C.", ""),
    ],
)
def test_forms_of_label(line, marker, text):
    label = typed_label(line)
    assert (label.marker, label.text) == (marker, text)


@pytest.mark.parametrize(
    "line", ["U.S. Army", "e.g. this", "No. 4 bar", "1-1/2 inch", "PARTITIONS", "101.6 mm", "Ab. X"]
)
def test_what_only_resembles_a_label(line):
    assert typed_label(line) is None


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ((), (1,), True),
        ((), (1, 1), True),
        ((2,), (2, 1), True),
        ((2, 1, 3), (2, 1, 4), True),
        ((2, 1, 3), (2, 1, 3, 1), True),
        ((2, 1, 3), (2, 2), True),
        ((2, 1, 3), (3, 1), True),
        ((2, 1, 3), (2, 1, 3), False),
        ((2, 1, 3), (2, 1), False),
        ((2, 1), (2, 5), False),
    ],
)
def test_which_heading_comes_next(before, after, expected):
    assert follows(before, after) is expected
