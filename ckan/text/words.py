"""Unicode words, compared without case or accents."""

import re
import unicodedata
from functools import lru_cache

import regex

# Optional marks only: the vowel signs of Indic scripts and Japanese voicing marks tell words apart.
_ACCENTS = re.compile(
    "[\u0300-\u036f"  # Latin, Greek and Cyrillic
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7"  # Hebrew
    "\u064b-\u065f\u0670\u0640"  # Arabic
    "\u00ad\ufe00-\ufe0f]+"  # The soft hyphen, and what follows an emoji
)
# Letters that Unicode does not decompose.
_PLAIN_LETTERS = {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_STROKED = re.compile(f"[{''.join(_PLAIN_LETTERS)}]")

# Scripts that put no space between words or, in Korean, before particles.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = regex.compile(f"[{_UNSPACED}]")
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]"
WORD = regex.compile(rf"[{_UNSPACED}]+|{_LETTER}+(?:(?<=[0-9])\.[0-9]{_LETTER}*)*", regex.V1)

_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_DECIMAL_POINT = re.compile(rb"\.(?=\d)(?<=\d\.)")
# No UTF-8 holds this byte, so it can keep a decimal point's place while other stops become spaces.
_KEPT_POINT = b"\xff"
_ASCII_FOLDING = (
    bytes(ord(chr(byte).lower()) if chr(byte).isalnum() else ord(" ") for byte in range(128))
    + bytes(range(128, 255))
    + b"."
)


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))


def fold(text: str) -> str:
    """The spelling under which `Città`, `CITTA` and a decomposed `città` are equal."""
    if text.isascii():
        return text.lower()
    return _STROKED.sub(lambda found: _PLAIN_LETTERS[found[0]], without_accents(text).casefold())


def folded_words(text: str) -> list[str]:
    """The words of the folded text. Ranking reads every candidate with this, so ASCII is cut as bytes."""
    if not text.isascii():
        text = _NON_ASCII.sub(lambda run: _spaced_out(run[0]), text)
    return _DECIMAL_POINT.sub(_KEPT_POINT, text.encode()).translate(_ASCII_FOLDING).decode().split()


@lru_cache(maxsize=2000)
def _spaced_out(run: str) -> str:
    return regex.sub(f"[{_UNSPACED}]+", r" \g<0> ", regex.sub(r"[^\p{L}\p{M}\p{N}]", " ", fold(run)))
