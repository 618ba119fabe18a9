"""What SearchHeadline reads of a paragraph. Its cost is by the character, and most words cannot match."""

import re
import string
from collections.abc import Iterable
from typing import NamedTuple

from search.domain.wording import Span
from search.engine.index.corpus import DocIds
from search.engine.index.lexemes import Lexemes, read_units
from search.engine.query.stop_words import STOP_WORDS
from search.engine.ranking.scoring import Ranking
from search.engine.results.excerpt import SNIPPET_CHARACTERS

# By term, by variant and by paragraph.
VariantImpacts = list[list[list[int]]]

# Only the tokenizer knows where a word with such a character ends, and how it is spelt without accents.
_OTHER_LETTER = re.compile(r"[^\W\d_A-Za-z]|[\u0300-\u036f]")
_LOWER_CASE_OR_SPACE = bytes(
    ord(chr(code).lower() if chr(code) in string.ascii_letters else " ") for code in range(256)
)
# A stem has at most this many letters at its end that its word lacks: `dying` gives `die`.
_STEM_ENDING = 2


class Passages(NamedTuple):
    """Paragraphs are named by their place on the page."""

    # For each, how the words start that may get a mark.
    starts: list[list[bytes]]
    # Those whose notations are read too, and those that the tokenizer must split for their words as well.
    with_notations: set[int]
    whole: set[int]


def choose_passages(ranking: Ranking, docs: DocIds, texts: list[str], impacts: VariantImpacts) -> Passages:
    starts: list[list[bytes]] = [[] for _ in texts]
    # A long text is cut near the quantity that is asked for, and only the tokenizer finds that.
    answering = [each.impacts_at(docs).tolist() for each in ranking.reranker.answers]
    notated = {at for found in answering for at in _in_text(found) if len(texts[at]) > SNIPPET_CHARACTERS}
    whole = {at for at, text in enumerate(texts) if has_other_letters(text)}
    for term, by_variant in zip(ranking.expanded.terms, impacts, strict=True):
        for variant, found in zip(term.variants, by_variant, strict=True):
            if not (having := _in_text(found)):
                continue
            if _are_plain_words(variant.lexemes):
                own = word_starts(variant.lexemes)
                for at in having:
                    starts[at] += own
            else:
                (notated if variant.lexemes[0].startswith("/") else whole).update(having)
    return Passages(starts, notated - whole, whole)


def has_other_letters(text: str) -> bool:
    return not text.isascii() and bool(_OTHER_LETTER.search(text))


def _in_text(impacts: list[int]) -> list[int]:
    return [at for at, impact in enumerate(impacts) if impact & 1]


def _are_plain_words(lexemes: Lexemes) -> bool:
    """Whether none of a variant's lexemes can come from a number, its unit or the letters beside it."""
    joined = "".join(lexemes)
    return (
        joined.isascii()
        and joined.isalpha()
        and all(len(each) > 2 or (len(lexemes) > 1 and each in STOP_WORDS) for each in lexemes)
        and read_units().lexemes.isdisjoint(lexemes)
    )


def word_starts(lexemes: Lexemes) -> list[bytes]:
    """How any word with one of these plain lexemes starts, with the space before it."""
    return [f" {lexeme[:-_STEM_ENDING] or lexeme[0]}".encode() for lexeme in lexemes]


def find_words(text: str, starts: Iterable[bytes]) -> dict[Span, str]:
    """The runs of ASCII letters that start so."""
    # One space before the text makes a word's place in the text that of the space before it here.
    find = f" {text} ".encode("ascii", "replace").translate(_LOWER_CASE_OR_SPACE).find
    words = {}
    for start in starts:
        place = find(start)
        while place >= 0:
            stop = find(b" ", place + 1) - 1
            words[place, stop] = text[place:stop]
            place = find(start, stop + 1)
    return words
