"""The postings are a shortcut. The SearchQuery on the vector is the definition."""

from random import Random

import pytest
from django.contrib.auth.models import User
from hypothesis import given, settings
from hypothesis import strategies as st

from search.engine import matching
from search.engine.results import passages
from search.engine.search import Criteria, run_search
from search.models import GlossaryEntry, Paragraph

WORDS = [
    *("zinc", "door", "doors", "steel", "coat", "mud", "the", "a", "class", "not", "mock-up", "mockup"),
    *("C150", "ASTM", "150", "C", '5/8"', "inch", "4,000", "-20", "joint compound", "façade", "o'clock"),
    *("cafe\u0301s", "ft²", "10mm", "one-hour", "a/b", "www.zinc.org", "“steel”"),
    *(
        "6 millimeters",
        "twenty-eight",
        "one and a half",
        "two hundred",
        "5 degrees centigrade",
        "C150/C150M",
        "zinc2",
        "3coat",
        "<door>",
    ),
]
words = st.sampled_from([*WORDS, "steal", "zink", "absent"])
phrases = st.lists(words, min_size=1, max_size=3).map(lambda some: f'"{" ".join(some)}"')
items = words | words | phrases | st.just("or") | (words | phrases).map("-{}".format)
queries = st.lists(items, min_size=1, max_size=5).map(" ".join)
filters = st.fixed_dictionaries(
    {},
    optional={
        "part": st.integers(1, 2),
        "node_type": st.sampled_from(["pr1", "note", "article"]),
        "hidden": st.just(False),
        "division": st.sampled_from(["01", "02"]),
    },
)


@pytest.fixture
def library(seed):
    random = Random(4)

    def some(most):
        return " ".join(random.choices(WORDS, k=random.randint(1, most)))

    GlossaryEntry.objects.create(terms="mud, joint compound, steel coat")
    for number in range(6):
        lines = []
        for part in (1, 2):
            lines.append(f"PART {part} {some(1)}")
            for article in range(3):
                lines += [f" {part}.{article} {some(3)}", f"  NOTE: {some(6)}"]
                lines += [f"  A. {some(12)}" for _ in range(4)]
        # More occurrences of one word than a posting or a vector holds.
        lines.append(f"A. zinc door {'zinc ' * 300}")
        seed("\n".join(lines), f"0{number % 2 + 1} 00 0{number}", some(3))


def test_the_postings_give_exactly_what_the_search_query_matches(library):
    @settings(max_examples=400)
    @given(queries, st.sampled_from(["auto", "all", "any"]), filters)
    def check(q, match, chosen):
        search = run_search(User(is_superuser=True), Criteria(q=q, match=match, **chosen))
        lookups = {
            "revision__spec__division" if name == "division" else name: value
            for name, value in chosen.items()
        }
        defined = Paragraph.objects.filter(search.condition, **lookups).values_list("id", flat=True)
        assert sorted(search.corpus.ids[search.matches.docs].tolist()) == sorted(defined)
        if search.expanded.terms:
            assert [hit.text for hit in search.hits(0, 5) if hit.rank <= 0 or not hit.snippet.marks] == []

    check()


def test_a_literal_search_finds_exactly_the_texts_with_the_substring(library):
    texts = dict(Paragraph.objects.values_list("id", "text"))

    @settings(max_examples=300)
    @given(st.sampled_from(sorted(texts.values())), st.integers(0, 20), st.integers(1, 30))
    def check(text, start, length):
        sought = text[start : start + length].strip().swapcase() or "absent"
        search = run_search(User(is_superuser=True), Criteria(q=sought, match="literal"))
        expected = [id for id, text in texts.items() if sought.lower() in text.lower()]
        assert sorted(search.corpus.ids[search.matches.docs].tolist()) == sorted(expected)

    check()


def test_tables_and_binary_searches_give_the_same_hits(library, monkeypatch):
    @given(queries, st.sampled_from(["all", "any"]))
    def check(q, match):
        answers = []
        for cost in (0, 10**6):
            monkeypatch.setattr(matching, "SEARCH_COST", cost)
            hits = run_search(User(is_superuser=True), Criteria(q=q, match=match)).hits(0, 30)
            answers.append([(hit.uuid, hit.rank, hit.missing) for hit in hits])
        assert answers[0] == answers[1]

    check()


def test_plain_words_are_marked_as_they_would_be_after_the_tokenizer(library, monkeypatch):
    def snippets(q):
        hits = run_search(User(is_superuser=True), Criteria(q=q)).hits(0, 30)
        return [(hit.snippet.text, hit.snippet.marks) for hit in hits]

    @given(queries)
    def check(q):
        quick = snippets(q)
        with monkeypatch.context() as patch:
            patch.setattr(passages, "has_other_letters", lambda text: True)
            assert snippets(q) == quick

    check()
