import json
import re
import unicodedata
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from search.domain.issuers import KNOWN_ISSUERS
from search.engine.index.lexemes import analyse, stems_of
from search.engine.query.notation import choose, notations_in
from search.engine.statements import LexemeQuery
from search.models import Paragraph
from specr.database import fetch_rows

CASES = [
    json.loads(line) for line in Path(__file__).with_name("notation.jsonl").read_text("utf-8").splitlines()
]
SAME = [
    ["ASTM C150", "ASTM C 150", "ASTM C150/C150M", "ASTM C150-22", "C150", "C 150", "astm c-150"],
    ["ASTM C920", "ASTM C920–18"],
    ["NFPA 70", "NFPA70", "NFPA-70", "NFPA 70-2020"],
    ["ANSI/BHMA A156.4", "BHMA A156.4", "A 156.4"],
    ["4000 psi", "4,000 psi", "4000psi", "4,000-psi"],
    ["100000 cycles", "100,000 cycles"],
    ['5/8"', "5/8-inch", "5/8 inch", "5/8 inches", "⅝”", "5⁄8 inch"],
    ["½", "1/2"],
    ["1½ inch", '1-1/2"', "1 1/2 inches"],
    ["fire-rated", "fire rated", "Fire Rating"],
    ["mockup", "mock-up", "Mock-Ups", "mock up"],
    ["078400", "07 84 00", "07 8400"],
    ["260013.10", "26 00 13.10"],
    ["-20 degrees", "−20°", "minus 20 degrees"],
    ["15%", "15 percent", "fifteen percent"],
    ["1-hour", "one hour", "1 hr", "one (1) hour", "1.0 hours"],
    ["28 days", "twenty-eight days", "28-day", "twenty eight (28) days"],
    ["1.5 hours", "one and one-half hours", "1-1/2 hr", "one and a half hours"],
    ["half-inch", "1/2 inch", "one-half inch", ".50 in."],
    ["6'-8\"", "6 feet 8 inches", "6 ft-8 in", "80 inches", "6’ 8”"],
    ["10 feet", "10'", "10 ft.", "ten-foot", "10'-0\""],
    ["2x4", "2 x 4", "2 by 4", "two-by-four", "2×4"],
    ["70°F", "70 degrees F", "70 deg. F", "70 F", "70 degrees Fahrenheit"],
    ["4/0 AWG", "No. 4/0 AWG", "#4/0 AWG"],
    ["No. 4", "#4", "No.4", "number 4"],
    ["250 kcmil", "250 MCM"],
    ["20A", "20 amps", "20-ampere", "20 A"],
    ["100 sq. ft.", "100 square feet", "100 SF", "100 ft²"],
    ["40 psf", "40 pounds per square foot", "40 lb/sq. ft."],
    ["Schedule 40", "Sch. 40", "SCH 40", "sch-40"],
    ["Cat 6A", "Category 6A", "CAT6a"],
    ["R-19", "R19", "R 19"],
    ["SSPC-SP 6", "SSPC SP6", "sspc sp-6"],
    ["ASHRAE 90.1", "ASHRAE Standard 90.1", "ANSI/ASHRAE 90.1"],
    ["Division 1", "Division 01", "Div. 01"],
    ["façade", "facade", "fac\u0327ade", "FACADES"],
    ["steel/aluminum", "aluminum steel"],
]


@pytest.mark.parametrize("spellings", SAME, ids=lambda spellings: spellings[0])
def test_each_spelling_finds_and_marks_the_others(write, ask, spellings):
    write(*(f"Use {spelling} here." for spelling in spellings), "Use nothing here.")
    for query in spellings:
        reply = ask(query, substitute=False)
        assert reply.meta["match"] == "all"
        assert sorted(hit["text"] for hit in reply.data) == sorted(f"Use {text} here." for text in spellings)
        for hit in reply.data:
            assert "<mark>" in hit["snippet"]
            plain = hit["snippet"].replace("<mark>", "").replace("</mark>", "")
            assert plain == hit["text"]


@pytest.mark.parametrize(
    ("query", "right", "wrong"),
    [
        ("ASTM C150", "ASTM C150 cement", ["ASTM C1500 cement", "ASTM C15", "ASTM D150 at 20 C"]),
        ("C150", "C150", ["150 C", "C 1500", "C150.5"]),
        ('"Class A"', "Class A roof", ["Class C roof on a deck", "a class"]),
        ("class a", "Class A roof", ["Class C roof on a deck"]),
        ('"Type I"', "Type I cement", ["Type II cement", "Type III"]),
        ('"shall not"', "It shall not sag", ["It shall sag", "not shall"]),
        ("2 inch", "2 inch pipe", ["1/2 inch pipe", "2.5 inch pipe"]),
        ("400", "400 psi", ["4,000 psi", "1,400 psi"]),
        ("07 84 00", "Section 078400", ["07 84 13", "84 00 07"]),
        ("208", "120/208 volts", ["2080 volts"]),
        ('5/8"', "5/8 in. board", ["5/8 mm board in place"]),
        ("2 inches", "2 in. pipe", ["2 pipes in place"]),
        ("inch", 'a 2" gap', ['the "Type 2" gap']),
        ("psi", "4000psi", ["4000 psf"]),
        ("lbs", "10 pounds", ["10 kg"]),
        ("1/2", "1/2 inch", ["1 1/2 inch", "2½"]),
        ("1 1/2 pipe", '1.5" pipe', ['1" pipe, 1/2 full']),
        ("1.50", "1.50 inches", ["150 inches"]),
        ("3.10", "paragraph 3.10", ["paragraph 3.1"]),
        ("25", "25 BTU", ["250000 BTU"]),
        ("10 00 00", "See 100000.", ["100,000 cycles"]),
        ("ASTM C150", "C595 or C150", ["AWWA C150"]),
        ("ANSI A156.1", "BHMA A156.1", ["BHMA A156.10"]),
        ("UFC 3-600-01", "UFC 3-600-01", ["UFC 3-600-02"]),
        ("NEMA 5-15", "NEMA 5-15 plug", ["NEMA 5-20R plug"]),
        ("10C", "UL 10C", ["UL 10B"]),
        ("304", "Type 304", ["Type 304L"]),
        ("Type II", "Type I/II cement", ["Type III cement"]),
        ("Method 7402", "Methods 7400 and 7402", ["Method 7400, 7402 times"]),
        ("NFPA 90B", "NFPA 90A and 90B", ["NFPA 90A"]),
        ("2 mm", "1, 2, 3 mm", ["two, 9 mm bolts"]),
        ("Grade 60", "Grade 40 or 60", ["Grade 40, 60 feet long"]),
        ("-20 degrees", "At minus 20 degrees F", ["At 20 degrees"]),
        ("20 degrees F", "From 10-20°F", ["At -20°F", "At 20 degrees C"]),
        ("1/8 inch", "plus or minus 1/8 inch", ["1-1/8 inch"]),
        ("40 degrees", "between 40 and 90 degrees F", ["40 tests at 90 degrees"]),
        ("2 hour", "1-, 2-, and 3-hour walls", ["Type 2, 3-hour walls"]),
        ("1 inch", "25 mm (1 inch)", ["1 mm (0.04 inch)", "1 in 12", "1 in the wall"]),
        ("8 inch", "8 inches", ["6'-8\""]),
        ("10 days", "10 calendar days", ["10 tests in 2 days"]),
        ("10 pounds", "10 lb", ["10 pounds per square foot"]),
        ("1/4 inch", "ASTM A36 1/4 inch plate", ["36 1/4 inch plate"]),
        ('"1-hour rated wall"', "a one hour rated wall", ["a 1-1/2 hour rated wall"]),
        ('"1/2 inch pipe"', 'a ½" pipe', ['a 1-1/2" pipe']),
        ('"feet of pipe"', "10 feet of pipe", ["10 inches of pipe"]),
        ('"shall not exceed 5"', "It shall not exceed 5 percent", ["It shall not exceed 0.5 percent"]),
    ],
)
def test_near_misses_do_not_match(write, found, query, right, wrong):
    write(right, *wrong)
    assert found(query, match="all") == [right]


def test_a_designation_is_one_term_when_any_word_will_do(write, found):
    write("ASTM C150 cement", "ASTM C33 sand", "150 mm of grout", "Plaster")
    assert sorted(found("ASTM C150 plaster")) == ["ASTM C150 cement", "Plaster"]


@pytest.mark.parametrize(
    ("query", "first", "second"),
    [("ASTM C150", "ASTM C150 here", "C150 here"), ("ACI 318-19", "ACI 318-19 here", "ACI 318 here")],
)
def test_the_whole_notation_outranks_its_core(write, found, query, first, second):
    write(second, first)
    assert found(query) == [first, second]


@pytest.mark.parametrize(
    ("query", "text", "snippet"),
    [
        ("C150", "ASTM C150/C150M, Class C", "ASTM <mark>C150/C150M</mark>, Class C"),
        ("4000 psi", "At 4,000 psi.", "At <mark>4,000 psi</mark>."),
        ("psi", "At 4,000 psi.", "At 4,000 <mark>psi</mark>."),
        ("1.5", "A 1-1/2 in. gap", "A <mark>1-1/2</mark> in. gap"),
        ("2 inch gap", "2 gaps, 2 to 4 inches", "2 <mark>gaps</mark>, <mark>2</mark> to 4 inches"),
        ('"1 hour wall"', "1 one-hour wall", "1 <mark>one</mark>-<mark>hour</mark> <mark>wall</mark>"),
        ("5/8 inch", 'Use ⅝" board', 'Use <mark>⅝"</mark> board'),
        ('"Class A"', "A roof of Class A, a class", "A roof of <mark>Class A</mark>, a class"),
        ("07 84 00", "See 078400, 00", "See <mark>078400</mark>, 00"),
        ("-20", "To -20 or 5", "To <mark>-20</mark> or 5"),
    ],
)
def test_marks(write, ask, query, text, snippet):
    write(text)
    assert ask(query).data[0]["snippet"] == snippet


def test_notation_holds_in_phrases_and_exclusions(write, found):
    texts = ["Slab of 4,000 psi concrete", "Slab of 4000 psi concrete"]
    write(*texts, "Slab of 3000 psi concrete")
    for number, quote in product(["4000", "4,000"], '"“'):
        assert sorted(found(f'{quote}{number} psi concrete"')) == sorted(texts)
        assert found(f'slab -{quote}{number} psi"') == ["Slab of 3000 psi concrete"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["query"])
def test_what_a_query_finds_and_never_finds(write, ask, case):
    write(*case["finds"], *case["never"])
    hits = ask(case["query"], match="all").data
    assert sorted(hit["text"] for hit in hits) == sorted(case["finds"])
    assert all("<mark>" in hit["snippet"] for hit in hits)


def sought(text):
    return [notation.lexemes for notation in choose(analyse([text])[text].notations)]


UNITS = {
    "inch": ['"', "”", " inch", "-inch", " inches", " in.", "in"],
    "foot": ["'", " ft", "-foot", " FEET"],
    "hour": [" hr", "-hour", " hours", "hrs"],
    "pound": [" lb", " lbs.", " pounds"],
    "volt": ["V", " volts", " VAC"],
    "percent": ["%", " %", " percent"],
    "fahrenheit": ["°F", " °F", " degrees F", " deg F"],
    "psi": ["psi", " PSI", " pounds per square inch"],
}
SIGNS = {Fraction(unicodedata.numeric(sign)): sign for sign in "¼½¾⅛⅜⅝⅞"}


@st.composite
def quantities(draw):
    """A value and a unit, and one way to write them."""
    whole = draw(st.integers(0, 99) | st.integers(0, 2_000_000))
    part = Fraction(draw(st.integers(0, 15)), 16) if whole < 100 else Fraction(0)
    decimals = str(float(part))[1:] if part else ""
    numerals = [f"{whole}{decimals}", f"{whole:,}{decimals}", f"{whole}{decimals or '.'}0"]
    if part:
        leads = [f"{whole}-", f"{whole} "] if whole else [""]
        numerals += [
            lead + fraction for lead in leads for fraction in (str(part), SIGNS.get(part, str(part)))
        ]
        numerals += [] if whole else [decimals]
    unit = draw(st.sampled_from(sorted(UNITS)))
    return f"/{whole}{decimals}/{unit}", draw(st.sampled_from(numerals)) + draw(st.sampled_from(UNITS[unit]))


@settings(max_examples=400)
@given(quantities(), st.sampled_from(["{}", "Use {} here.", "({})", "at most {}, each", "x/{}"]))
def test_a_quantity_is_one_lexeme_of_its_value_and_unit(db, quantity, sentence):
    lexeme, written = quantity
    assert sought(sentence.format(written)) == [(lexeme,)]


@settings(max_examples=400)
@given(
    st.sampled_from(sorted(KNOWN_ISSUERS)),
    st.sampled_from(["", "A", "C", "SP"]),
    st.from_regex(r"[1-9][0-9]{0,3}(\.[0-9]{1,2})?[ESX]?", fullmatch=True),
    st.sampled_from([" ", "-"]),
    st.sampled_from(["", " ", "-"]),
)
def test_a_designation_is_one_lexeme_however_it_is_spaced(db, issuer, series, number, first_gap, second_gap):
    written = f"Comply with {issuer}{first_gap}{series}{second_gap if series else ''}{number}, as amended."
    assert sought(written) == [(f"/{issuer}/{series}{number}".lower().replace("&", ""),)]


def test_the_tables_hold_single_words(db):
    [(names, units)] = fetch_rows("SELECT public.specr_names()::text, public.specr_units()::text")
    names, units = json.loads(names), json.loads(units)
    words = [*names, *names.values(), *units, *(word for unit in units.values() for word in unit)]
    assert [word for word in words if word.split() != [word]] == []


def test_every_known_issuer_is_read(db):
    assert [issuer for issuer in sorted(KNOWN_ISSUERS) if not sought(f"{issuer} 12")] == []


FRAGMENTS = [
    *"  --..,/\"'#%°x:()$&_<>½⅝é²",
    *("1", "2", "0", "12", "150", "07", "1,000", "1/2", "4/0", "one", "forty", "nine", "half", "and", "or"),
    *("to", "by", "minus", "in", "inch", "ft", "F", "C", "A", "a", "M", "per", "sq", "degrees", "days"),
    *("ASTM", "UL", "No", "Type", "Class", "II", "not", "shall", "calendar"),
]
fragments = st.lists(st.sampled_from(FRAGMENTS), max_size=10)


@settings(max_examples=500)
@given(fragments.map("".join) | fragments.map(" ".join))
def test_any_text_is_read_and_no_query_skips_its_notations(db, text):
    notations = analyse([text])[text].notations
    assert notations_in(text) == notations
    assert all(0 <= start < stop <= len(text) for start, stop, _ in notations)


def test_a_sentence_finds_itself_as_words_and_by_any_phrase(write, ask):
    row = Paragraph.objects.filter(revision=write("Zinc.").current, position=1)
    items = [
        spelling for spellings in SAME for spelling in spellings if not re.search('["”çÇ\u0327]', spelling)
    ]

    @given(st.lists(st.sampled_from(items), min_size=1, max_size=4), st.integers(0, 3))
    def check(chosen, skipped):
        text = " zinc ".join(chosen)
        row.update(text=text)
        for query in (text, '"' + " zinc ".join(chosen[min(skipped, len(chosen) - 1) :]) + '"'):
            [hit] = ask(query, match="all").data
            assert re.sub("</?mark>", "", hit["snippet"]) == text != hit["snippet"]
        for word in re.findall("[A-Za-z]+", text):
            # A literal search relies on this.
            assert row.filter(search_vector=LexemeQuery(f"{stems_of([word])[word][0]}:A")), word

    check()


@pytest.mark.django_db
def test_a_text_of_plain_words_is_read_as_any_other():
    """Letters, spaces and commas alone take a short cut, which a semicolon rules out."""
    [(source,)] = fetch_rows("SELECT prosrc FROM pg_proc WHERE proname = 'specr_split'")
    stems = set(re.findall("[a-z]{2,}", source))
    texts = [f"Use {stem}{end} B, {stem} not" for stem in stems for end in ("", "s", "es", "teen", "ty")]
    texts += [text.partition(",")[0] for text in texts]
    split = fetch_rows("SELECT specr_split(t), specr_split(t || ';') FROM unnest(%s::text[]) AS t", [texts])
    assert sum("\x06" in plain for plain, _ in split) > 100
    assert [plain for plain, _ in split] == [other.replace(";", "") for _, other in split]
