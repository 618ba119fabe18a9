"""Which stretch of a long paragraph a snippet shows: the one that starts with the sentence that answers."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from search.domain.wording import Span

SNIPPET_CHARACTERS = 300
_LEAD_IN_CHARACTERS = 60
# A quantity of the kind asked for is worth this many of the query's words.
_ANSWER = 2
# It stands in place of a word, and is false.
_AN_ANSWER = ""
_SENTENCE_END = re.compile(r"[.?!]\]? (?=\[?[A-Z])")


def best_stretch(text: str, marks: Sequence[Span], answers: Sequence[Span] = ()) -> Span:
    """`marks` are the query's words, and `answers` the quantities of the kind that it asks for."""
    points = [(start, stop, text[start:stop].lower()) for start, stop in marks]
    if answers:
        points = sorted(points + [(*span, _AN_ANSWER) for span in answers])
    start = _best_start(text, points) if points and points[-1][1] > SNIPPET_CHARACTERS else 0
    stop = start + SNIPPET_CHARACTERS
    if stop >= len(text):
        return start, len(text)
    # Cut at a space where there is one, but keep what the stretch was chosen for.
    kept = max([end for _, end, _ in points if end <= stop], default=0)
    space = text.rfind(" ", max(stop - 30, kept), stop + 1)
    return start, space if space > start else stop


def _best_start(text: str, points: list[tuple[int, int, str]]) -> int:
    sentences = [0, *map(re.Match.end, _SENTENCE_END.finditer(text)), len(text)]
    places, ends, words = zip(*points, strict=True)
    most = _merit(set(words), set(words))
    best, chosen = (False, -1.0), 0
    for start, sentence_end in _starts(text, sentences, points):
        first, stop = bisect_left(places, start), start + SNIPPET_CHARACTERS
        shown = set(words[first : bisect_right(ends, stop, first)])
        opening = (
            shown if sentence_end >= stop else set(words[first : bisect_right(ends, sentence_end, first)])
        )
        if (merit := _merit(shown, opening)) > best:
            best, chosen = merit, start
            if best == most:
                break
    # Near the end there is room for the sentences before it.
    return min(chosen, sentences[bisect_left(sentences, len(text) - SNIPPET_CHARACTERS)])


def _starts(text: str, sentences: list[int], points: list[tuple[int, int, str]]) -> Iterator[Span]:
    """In order, each start to be tried, with the end of its sentence."""
    number = 0
    for place, end, _ in points:
        if is_first := place >= sentences[number]:
            number = bisect_right(sentences, place)
        sentence = sentences[number - 1]
        if is_first and end - sentence <= SNIPPET_CHARACTERS:
            yield sentence, sentences[number]
        if end - sentence > SNIPPET_CHARACTERS / 2:
            lead_in = max(sentence, place - _LEAD_IN_CHARACTERS)
            yield max(lead_in, text.find(" ", lead_in, place) + 1), sentences[number]


def _merit(shown: set[str], opening: set[str]) -> tuple[bool, float]:
    """Of a stretch that shows these words, some in the sentence that it opens with."""
    worth = len(shown) + len(opening) / 2
    if _AN_ANSWER in shown:
        worth += (_ANSWER - 1) * (1.5 if _AN_ANSWER in opening else 1)
    return any(shown), worth
