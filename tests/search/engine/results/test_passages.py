import re

import pytest

from search.engine.index.lexemes import stems_of
from search.engine.results.passages import cut_at_words, word_starts
from tests.support.paths import ROOT, corpus


def missed_words(text):
    stems = stems_of(set(re.findall("[A-Za-z]{3,40}", text)))
    return [
        word for word, lexemes in stems.items() if cut_at_words(word, word_starts(lexemes)) != ["", word, ""]
    ]


def test_a_text_is_cut_at_whole_words_that_start_like_a_lexeme():
    pieces = cut_at_words("Cure, secure and re-CURING 2cups.", word_starts(("cure",)))
    assert pieces == ["", "Cure", ", secure and re-", "CURING", " 2", "cups", "."]


@pytest.mark.parametrize("text", ["façade", "cafe\u0301", "ca" * 1500])
def test_a_text_is_left_whole_where_only_the_tokenizer_knows_its_words(text):
    assert cut_at_words(text, word_starts(("cafe",))) is None


def test_every_word_of_the_glossary_starts_like_its_stem(db):
    assert missed_words((ROOT / "search/engine/glossary.txt").read_text("utf-8") + " dying lying tying") == []


@pytest.mark.corpus
def test_every_word_of_a_manual_starts_like_its_stem(db):
    assert missed_words((corpus() / "specs/manuals/va-clinic.txt").read_text("cp1252")) == []
