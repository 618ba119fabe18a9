import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.engine.results.excerpt import SNIPPET_CHARACTERS
from search.engine.results.snippets import Snippet, shorten
from search.models import Paragraph

MARKS = re.compile("</?mark>")
FRAGMENTS = [
    *"<>&\"' /-.,%°½_@~+1",
    "zinc",
    " zinc ",
    "<mark>",
    "</mark>",
    "&lt;",
    "000",
    "123456",
    "é",
    "<!--",
]


@pytest.mark.parametrize("match", ["auto", "literal"])
def test_markup_in_a_paragraph_stays_text(seed, ask, match):
    seed('1.1 <b>Onerror</b>\n  A. <img onerror="x()"> & <mark>')
    assert sorted(hit["snippet"] for hit in ask("onerror", match=match).data) == [
        '&lt;b&gt;<mark>Onerror</mark>&lt;/b&gt; — &lt;img onerror="x()"&gt; &amp; &lt;mark&gt;',
        '&lt;img <mark>onerror</mark>="x()"&gt; &amp; &lt;mark&gt;',
    ]


def test_control_characters_in_a_paragraph_make_no_marks(write, ask):
    write("Zinc.").current.paragraphs.filter(position=1).update(text="zinc \x04a\x05 \x02b\x03c")
    assert ask("zinc").data[0]["snippet"] == "<mark>zinc</mark>  a  \x02b\x03c"


def test_a_snippet_is_the_text_with_nothing_live_but_marks(write, ask):
    row = Paragraph.objects.filter(revision=write("Zinc.").current, position=1)

    @given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join))
    def check(text):
        row.update(text=f"zinc {text}")
        for query, match in [
            ('zinc or inch or minus or percent or 1/2 or "1 1"', "auto"),
            ("zinc", "literal"),
        ]:
            [hit] = ask(query, match=match).data
            assert re.fullmatch("([^<>]*<mark>[^<>]+</mark>)+[^<>]*", hit["snippet"])
            assert unescape(MARKS.sub("", hit["snippet"])) == hit["text"]

    check()


@pytest.mark.parametrize(
    ("query", "written"),
    [
        ("die", "Dying"),
        ("sky", "skies"),
        ("flexible", "FLEXIBILITY"),
        ("ugly", "ugly"),
        ("facade", "façades"),
    ],
)
def test_a_word_is_marked_though_its_stem_has_other_letters(write, ask, query, written):
    write(f"Other words, 2 “{written}” and more.")
    assert ask(query).data[0]["snippet"] == f"Other words, 2 “<mark>{written}</mark>” and more."


def test_hits_past_the_reranked_ones_are_marked_too(write, ask):
    write(*(f"Zinc coats wall {number}." for number in range(60)))
    assert {hit["snippet"][:28] for hit in ask("coat", offset=45).data} == {"Zinc <mark>coats</mark> wall"}


def test_a_long_text_is_cut_around_the_most_words(write, ask):
    filler = "Other words stand here. " * 30
    write(f"Zinc first. {filler}Then zinc meets tin. {filler}")
    snippet = ask("zinc tin").data[0]["snippet"]
    assert snippet.startswith("… Then <mark>zinc</mark> meets <mark>tin</mark>. Other")
    assert snippet.endswith(" …")


@pytest.mark.parametrize(
    ("query", "answer"),
    [("how long must mortar cure", "Allow 10 days"), ("how cold can mortar cure", "Stay above 40 degrees F")],
)
def test_a_snippet_shows_the_quantity_that_is_asked_for(write, ask, query, answer):
    filler = "Other words stand here. " * 15
    sentences = ["Cure mortar with care.", "Allow 10 days for mortar.", "Stay above 40 degrees F for mortar."]
    write(filler.join(f"{sentence} " for sentence in sentences) + filler)
    assert ask(query).data[0]["snippet"].startswith(f"… {answer} for <mark>mortar</mark>.")


@given(
    st.lists(st.tuples(st.text("a <", min_size=1), st.text("b. ").map(lambda gap: gap * 40))),
    st.integers(0, 400),
)
def test_a_cut_keeps_marks_whole_and_adds_nothing(pairs, lead):
    marked = "c " * lead + "".join(f"\x04{word}\x05{gap}" for word, gap in pairs)
    whole = Snippet(marked.replace("\x05\x04", ""))
    cut = shorten(whole.text, whole.marks)
    assert re.fullmatch("([^\x04\x05]*\x04[^\x04\x05]+\x05)*[^\x04\x05]*", cut)
    text, marks = Snippet(cut).text, Snippet(cut).marks
    assert bool(marks) == bool(pairs)
    assert "".join(text[start:end] for start, end in marks) == "".join(re.findall("\x04(.*?)\x05", cut))
    plain = text.removeprefix("… ").removesuffix(" …")
    assert plain in re.sub("[\x04\x05]", "", marked)
    assert len(plain) <= SNIPPET_CHARACTERS
