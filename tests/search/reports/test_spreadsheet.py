import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.reports.spreadsheet import csv_record


def read(*values):
    return list(csv.reader(io.StringIO(csv_record(values), newline="")))


@pytest.mark.parametrize(
    "text",
    [
        *["=1+1", "+A1", "-20 degrees", "@SUM(A1)", "\t=1", " =1", "＝1"],
        *[
            "1.10",
            "1.3.2",
            "03300",
            "1/2",
            "1-1/2",
            "5%",
            "(1)",
            "1E5",
            "3:1",
            "Mar-10",
            "1 a",
            "TRUE",
            "#N/A",
        ],
    ],
)
def test_what_would_run_or_be_converted_is_guarded(text):
    assert read(text) == [[f"'{text}"]]


@pytest.mark.parametrize(
    "text",
    ["07 92 00", "01 32 01.00 10", "07 92 00 1.10", "2020", "3.2.A.1", "PART 2", 'a, "b"\nc', "é½", ""],
)
def test_other_text_is_left_as_it_is(text):
    assert read(text, "x") == [[text, "x"]]


def test_a_long_text_goes_on_in_further_records_each_guarded():
    first, second = read("label", "x" * 16_000 + "=1+1")
    assert (first, second) == (["label", "x" * 16_000], ["", "'=1+1"])


@given(st.text(st.characters(exclude_characters="\0")))
def test_any_text_comes_back_and_starts_no_formula(text):
    [[cell, _]] = read(text, 1)
    assert cell in (text, f"'{text}")
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))
