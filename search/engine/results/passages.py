"""What SearchHeadline reads of a paragraph. Its cost is by the character, and most words cannot match."""

import re
import string
from collections.abc import Iterable

from search.engine.index.corpus import DocIds
from search.engine.index.lexemes import Lexemes, read_units
from search.engine.query.stop_words import STOP_WORDS
from search.engine.ranking.scoring import Ranking
from search.engine.results.excerpt import SNIPPET_CHARACTERS
from search.engine.results.snippets import unmarked

# By term, by variant and by paragraph.
VariantImpacts = list[list[list[int]]]

# Only the tokenizer knows where a word with such a character ends, and how it is spelt without accents.
_OTHER_LETTER = re.compile(r"[^\W\d_A-Za-z]|[\u0300-\u036f]")
_LOWER_CASE_OR_SPACE = bytes(
    ord(chr(code).lower() if chr(code) in string.ascii_letters else " ") for code in range(256)
)
# A stem has at most this many letters at its end that its word lacks: `dying` gives `die`.
_STEM_ENDING = 2
# A headline leaves out a longer word.
_LONGEST_WORD = 2000


def cut_texts(
    ranking: Ranking, docs: DocIds, texts: list[str], impacts: VariantImpacts
) -> list[list[str] | None]:
    """For each paragraph, its text cut at the words that may get a mark; None if it must be read whole."""
    starts: list[list[bytes]] = [[] for _ in texts]
    # A long text is cut near the quantity that is asked for, and only the tokenizer finds that.
    answering = [each.impacts_at(docs).tolist() for each in ranking.reranker.answers]
    whole = {at for found in answering for at in _in_text(found) if len(texts[at]) > SNIPPET_CHARACTERS}
    for term, by_variant in zip(ranking.expanded.terms, impacts, strict=True):
        for variant, found in zip(term.variants, by_variant, strict=True):
            if not (having := _in_text(found)):
                continue
            if not _are_plain_words(variant.lexemes):
                whole.update(having)
                continue
            own = word_starts(variant.lexemes)
            for at in having:
                starts[at] += own
    return [
        None if at in whole else cut_at_words(unmarked(text), starts[at]) for at, text in enumerate(texts)
    ]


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


def cut_at_words(text: str, starts: Iterable[bytes]) -> list[str] | None:
    """Gaps, and the words that start so, by turns. None if the tokenizer must read all of the text."""
    if not text.isascii() and _OTHER_LETTER.search(text):
        return None
    # One space before the text makes a word's place in the text that of the space before it here.
    letters = f" {text} ".encode("ascii", "replace").translate(_LOWER_CASE_OR_SPACE)
    places = set()
    for start in starts:
        place = letters.find(start)
        while place >= 0:
            places.add(place)
            place = letters.find(start, place + 1)
    pieces, at = [], 0
    for place in sorted(places):
        pieces.append(text[at:place])
        at = letters.index(b" ", place + 1) - 1
        if at - place > _LONGEST_WORD:
            return None
        pieces.append(text[place:at])
    pieces.append(text[at:])
    return pieces
