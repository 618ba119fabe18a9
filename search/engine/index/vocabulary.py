"""The words of the searched specs as written: the source of corrections, compounds and substrings."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from search.engine.index.cache import cached
from search.engine.index.corpus import Corpus

# The index keeps no shorter word.
SHORTEST_WORD = 3
_SHORTEST_TYPO = 4
_SHORTEST_WITH_TWO_ERRORS = 8
_LONGEST_WORD = 40
_MOST_GUESSES = 5
# The index has this before each hyphenated word.
_COMPOUNDS = "-"


def hyphenations(corpus: Corpus, word: str) -> list[str]:
    """`mockups` gives `mock-ups` if the specs write `mock-up`."""
    possible = corpus.possible_words
    starts = {f"{_COMPOUNDS}{first}-{rest[:2]}": f"{first}-{rest}" for first, rest in _halves(word)}
    return [spelling for start, spelling in starts.items() if _has_word(corpus, possible, start)]


def may_be_one_word(corpus: Corpus, first: str, second: str) -> bool:
    """False if no word starts as the two would together, which spares a statement to stem that."""
    start = (first + second[:2]).lower()
    return (
        not start.isascii() or len(start) < SHORTEST_WORD or _has_word(corpus, corpus.possible_words, start)
    )


def commonest_words(corpus: Corpus, count: int) -> list[str]:
    """By the number of segments that have them."""
    counts = Counter(chain.from_iterable(share.segment.words for share in corpus.shares))
    return list(islice((word for word, _ in counts.most_common() if not word.startswith(_COMPOUNDS)), count))


def guesses(corpus: Corpus, word: str) -> Iterator[list[str]]:
    """What an unknown word may mean, in groups from the likeliest down."""
    word = word.lower()
    if not _SHORTEST_TYPO <= len(word) <= _LONGEST_WORD:
        return
    # People seldom mistype the first letter, and a word that differs there is mostly another word.
    known = _words(corpus, word[0])
    # Two words run together.
    yield [
        f"{first} {rest}"
        for first, rest in _halves(word)
        if min(len(first), len(rest)) > 2 and known.starting(first)[:1] == [first]
    ]
    # A letter added, dropped, changed or swapped; in a long word, two.
    most = 2 if len(word) >= _SHORTEST_WITH_TWO_ERRORS else 1
    near = process.extract(word, known, scorer=OSA.distance, score_cutoff=most, limit=_MOST_GUESSES)
    mistyped = [guess for guess, errors, _ in near if errors == near[0][1] and len(guess) >= _SHORTEST_TYPO]
    # A word cut short is as likely, also in the plural: `prep` is no `prop`, and `certs` no `carts`.
    yield mistyped + known.starting(word.removesuffix("s") if len(word) > _SHORTEST_TYPO else word)


def words_containing(corpus: Corpus, letters: str) -> list[str]:
    return [word for word in _words(corpus, "") if letters in word and not word.startswith(_COMPOUNDS)]


def _has_word(corpus: Corpus, possible: list[str], start: str) -> bool:
    """The list of everyone's words is quicker to ask, but only the corpus's own may decide."""
    place = bisect_left(possible, start)
    return place < len(possible) and possible[place].startswith(start) and bool(_words(corpus, start))


def _halves(word: str) -> list[tuple[str, str]]:
    word = word.lower()
    return [(word[:at], word[at:]) for at in range(1, len(word) - 1)] if len(word) <= _LONGEST_WORD else []


class _SortedWords(list[str]):
    @property
    def nbytes(self) -> int:
        return 8 * len(self)

    def starting(self, prefix: str) -> list[str]:
        first = bisect_left(self, prefix)
        return [word for word in self[first : first + _MOST_GUESSES] if word.startswith(prefix)]


@cached(lambda corpus, prefix: (corpus.key, prefix))
def _words(corpus: Corpus, prefix: str) -> _SortedWords:
    lists = (share.segment.words_starting(prefix, share.selected) for share in corpus.shares)
    return _SortedWords(sorted(dict.fromkeys(chain.from_iterable(lists))))
