import re

import pytest

from search.engine.index.lexemes import stems_of
from search.engine.results.passages import find_words, has_other_letters, word_starts
from tests.support.paths import ROOT, corpus


def missed_words(text):
    stems = stems_of(set(re.findall("[A-Za-z]{3,40}", text)))
    return [
        word
        for word, lexemes in stems.items()
        if [*find_words(word, word_starts(lexemes)).values()] != [word]
    ]


def test_whole_words_that_start_like_a_lexeme_are_found():
    words = find_words("Cure, secure and re-CURING 2cups.", word_starts(("cure",)))
    assert words == {(0, 4): "Cure", (20, 26): "CURING", (28, 32): "cups"}


@pytest.mark.parametrize("text", ["façade", "cafe\u0301"])
def test_a_text_is_left_whole_where_only_the_tokenizer_knows_its_words(text):
    assert has_other_letters(text)


def test_a_word_too_long_to_index_leaves_the_others_marked(write, ask):
    write(f"Cure {'cu' * 1500} then cure.")
    assert ask("cure").data[0]["snippet"].startswith("<mark>Cure</mark> cucu")


def test_every_word_of_the_glossary_starts_like_its_stem(db):
    assert missed_words((ROOT / "search/engine/glossary.txt").read_text("utf-8") + " dying lying tying") == []


@pytest.mark.corpus
def test_every_word_of_a_manual_starts_like_its_stem(db):
    assert missed_words((corpus() / "specs/manuals/va-clinic.txt").read_text("cp1252")) == []
