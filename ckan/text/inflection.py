"""The other spellings of a word: singular and plural, in a language that is not known.

Stemmers for Latin-script languages cut so much that `Lecce` would equal `Lecco`. Pairs of endings
only ever join a singular to its plural.
"""

import threading
from functools import lru_cache

import regex
import Stemmer

from ckan.text.words import fold

# singular/plural, by the fewest letters that must stand before the ending.
_ENDINGS = {
    2: "y/ies ao/oes ao/aes z/ces",
    3: """/s /es a/e o/i e/i io/i ca/che ga/ghe co/chi go/ghi cia/ce gia/ge ma/mi al/aux u/ux al/ais el/eis
        m/ns um/en um/a""",
    4: "/e /en /er e/en /ar a/or la/ly wa/wy na/ny ista/isti ium/ien",
    5: "/n /y /i /t /uri /ler /lar",
}
_PAIRS = [
    (shortest, one, other)
    for shortest, pairs in _ENDINGS.items()
    for pair in pairs.split()
    for one, other in (pair.split("/"), pair.split("/")[::-1])
]
_IRREGULAR = [
    {"child", "children"},
    {"man", "men"},
    {"woman", "women"},
    {"person", "people"},
    {"uomo", "uomini"},
    {"via", "vie"},
    {"eau", "eaux"},
    {"bad", "bader"},
]
_UMLAUTS = {"ä": "ae", "ö": "oe", "ü": "ue"}

HEBREW = regex.compile(r"\p{Hebrew}")
# The article, prepositions and `and` are written as part of the next word.
HEBREW_PREFIXES = ("", "ה", "ב", "ל", "ו", "מ", "וה", "וב", "ול", "מה")
_HEBREW_ENDINGS = ("ים", "ות", "ה", "ת", "י")
_HEBREW_FINALS = dict(zip("כמנפצ", "ךםןףץ", strict=True))

# Where the script gives the language away, its stemmer is safe.
_STEMMED_SCRIPTS = [
    (regex.compile(r"\p{Greek}"), "greek"),
    (regex.compile(r"\p{Cyrillic}"), "russian"),
    (regex.compile(r"\p{Arabic}"), "arabic"),
]
# A stemmer holds state between calls.
_stemmers = threading.local()


def stem_language(word: str) -> str:
    """English for every other script, because that is the stemmer of a stock CKAN's index."""
    return next((name for script, name in _STEMMED_SCRIPTS if script.match(word)), "english")


@lru_cache(maxsize=50_000)
def stem(folded: str) -> str:
    language = stem_language(folded)
    if not hasattr(_stemmers, language):
        setattr(_stemmers, language, Stemmer.Stemmer(language, 0))
    if language == "russian":
        # Its endings need the short i that folding took.
        folded = regex.sub(r"(?<=[еиоы])и$", "й", folded)
    root = getattr(_stemmers, language).stemWord(folded) or folded
    # The Greek one keeps the iota of παραλίες, and drops that of παραλία.
    return root.removesuffix("ι") if len(root) > 3 else root


def forms(word: str) -> frozenset[str]:
    """Folded spellings that count as `word`, itself included. Most exist in no language."""
    folded = fold(word)
    if HEBREW.match(folded):
        return _hebrew_forms(folded)
    if not (folded.isascii() and folded.isalpha()):
        return frozenset({folded})
    found = {folded, fold("".join(_UMLAUTS.get(letter, letter) for letter in word.lower()))}
    if len(folded) > 4:
        found.add(regex.sub(r"(?<=[^aeiouq][aou])e(?=[^aeiou]\w)", "", folded))
    for spelling in list(found):
        for shortest, ending, other in _PAIRS:
            if spelling.endswith(ending) and len(spelling) - len(ending) >= shortest:
                found.add(spelling.removesuffix(ending) + other)
    return frozenset(found.union(*(group for group in _IRREGULAR if folded in group)))


def _hebrew_forms(word: str) -> frozenset[str]:
    """Forms without a prefix; the matcher allows one before each."""
    bare = {word.removeprefix(prefix) for prefix in HEBREW_PREFIXES if len(word) - len(prefix) >= 3} | {word}
    roots = {form.removesuffix(end) for form in bare for end in _HEBREW_ENDINGS if len(form) - len(end) >= 3}
    found = set(bare)
    for root in roots:
        medial = next((letter for letter, final in _HEBREW_FINALS.items() if final == root[-1]), root[-1])
        found.add(root[:-1] + _HEBREW_FINALS.get(medial, medial))
        found.update(root[:-1] + medial + ending for ending in _HEBREW_ENDINGS)
    return frozenset(found)
