"""Unicode words, compared without case or accents."""

import re
import unicodedata

import regex

# Optional marks only: the vowel signs of Indic scripts and Japanese voicing marks tell words apart.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670\u0640\u00ad]+")
# Letters that Unicode does not decompose.
_PLAIN_LETTERS = {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_STROKED = re.compile(f"[{''.join(_PLAIN_LETTERS)}]")

# Scripts that put no space between words or, in Korean, before particles.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = regex.compile(f"[{_UNSPACED}]")
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]"
WORD = regex.compile(rf"[{_UNSPACED}]+|{_LETTER}+(?:(?<=\d)\.\d+)*", regex.V1)
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:(?<=\d)\.\d+)*")


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))


def fold(text: str) -> str:
    """The spelling under which `Città`, `CITTA` and a decomposed `città` are equal."""
    if text.isascii():
        return text.lower()
    return _STROKED.sub(lambda found: _PLAIN_LETTERS[found[0]], without_accents(text).casefold())


def words(text: str) -> list[str]:
    return (_ASCII_WORD if text.isascii() else WORD).findall(text)


def folded_words(text: str) -> list[str]:
    return words(fold(text))
