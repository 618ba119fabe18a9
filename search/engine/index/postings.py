"""The paragraphs that have a word or a run of words, and what it is worth to each by BM25F."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from math import log
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from django.utils.functional import cached_property
from numpy.typing import NDArray

from search.engine.index.cache import get_or_load
from search.engine.index.corpus import Corpus, DocIds
from search.engine.index.impacts import FULL_IMPACT, Impacts
from search.engine.index.lexemes import Lexemes
from search.engine.index.phrases import find_phrase
from search.engine.index.store import Share
from search.engine.query.stop_words import STOP_WORDS


@dataclass(frozen=True)
class Postings:
    corpus: Corpus
    docs: DocIds
    impacts: Impacts
    # How many specs have it, if the segments could tell.
    spec_count: int | None = None

    def __len__(self) -> int:
        return len(self.docs)

    @cached_property
    def idf(self) -> float:
        """Inverse document frequency among the corpus's paragraphs."""
        return _idf(len(self.docs), self.corpus.size)

    @cached_property
    def idf_in_specs(self) -> float:
        starts = self.corpus.starts
        if self.spec_count is not None:
            return _idf(self.spec_count, len(starts) - 1)
        if len(self.docs) < len(starts):
            having = np.count_nonzero(np.diff(self.corpus.spec_places(self.docs), prepend=-1))
        else:
            having = np.count_nonzero(np.diff(self.docs.searchsorted(starts)))
        return _idf(int(having), len(starts) - 1)

    @cached_property
    def mean_impact(self) -> float:
        """High for a subject, which headings name and texts repeat, and low for a passing word."""
        return int(self.impacts.sum(dtype=np.int64)) / max(1, len(self.docs)) / FULL_IMPACT

    @property
    def weight(self) -> float:
        return self.idf * self.mean_impact

    @cached_property
    def _places_in_text(self) -> NDArray[np.intp]:
        return (self.impacts & 1).astype(bool).nonzero()[0]

    @cached_property
    def docs_in_text(self) -> DocIds:
        return self.docs.take(self._places_in_text)

    def is_all_in_text(self, docs: DocIds) -> bool:
        """Whether these are its own `docs_in_text`, as the matches of one word are."""
        return docs is vars(self).get("docs_in_text")

    def text_only(self) -> "Postings":
        return Postings(self.corpus, self.docs_in_text, self.impacts.take(self._places_in_text))

    def impacts_at(self, docs: DocIds) -> Impacts:
        """0 for a paragraph that is not listed."""
        if not len(self.docs):
            return np.zeros(len(docs), dtype=np.uint16)
        if self.is_all_in_text(docs):
            return self.impacts.take(self._places_in_text)
        places = self.docs.searchsorted(docs)
        return self.impacts.take(places, mode="clip") * (self.docs.take(places, mode="clip") == docs)


def read_postings(corpus: Corpus, sequences: Iterable[Lexemes]) -> dict[Lexemes, Postings]:
    """The database seeks each run of words while the next lists are joined."""
    of_word = cache(partial(_of_lexeme, corpus, corpus.shares))
    wanted = dict.fromkeys(sequences)
    runs = {
        each: _start_phrase(corpus, each, list(map(of_word, _telling(each))))
        for each in wanted
        if len(each) > 1
    }
    words = {each: of_word(each[0]) for each in wanted if len(each) == 1}
    return words | {each: finish() for each, finish in runs.items()}


def read_cached_postings(corpus: Corpus, sequences: Iterable[Lexemes]) -> dict[Lexemes, Postings]:
    """For the glossary's terms and compounds of several words: few, and sought again and again."""

    def load(missing: list[Lexemes]) -> dict[Lexemes, _Arrays]:
        return {key: _Arrays(each.docs, each.impacts) for key, each in read_postings(corpus, missing).items()}

    found = get_or_load((corpus.key, "postings"), sequences, load)
    return {key: Postings(corpus, *arrays) for key, arrays in found.items()}


class _Arrays(NamedTuple):
    docs: DocIds
    impacts: Impacts

    @property
    def nbytes(self) -> int:
        return self.docs.nbytes + self.impacts.nbytes


def _telling(lexemes: Lexemes) -> set[str]:
    """The long list of a phrase's `the` would hardly narrow it."""
    return set(lexemes) - STOP_WORDS or set(lexemes)


def _of_lexeme(corpus: Corpus, shares: list[Share], lexeme: str) -> Postings:
    # For each run: its first doc id, what turns the segment's numbers into doc ids, and its postings.
    pieces = []
    spec_count, is_counted = 0, True
    for segment, runs, edges, _ in shares:
        if (number := segment.lexemes.get(lexeme)) is None:
            continue
        span = slice(segment.edges[number], segment.edges[number + 1])
        docs, impacts = segment.doc_view[span], segment.impact_view[span]
        if edges is None:
            pieces.append((runs[0].doc, runs[0].doc, docs, impacts))
            spec_count += segment.revision_counts[number]
            continue
        is_counted = False
        cuts = iter(segment.docs[span].searchsorted(edges).tolist())
        for (doc, start, _), first, stop in zip(runs, cuts, cuts, strict=True):
            if first < stop:
                pieces.append((doc, doc - start, docs[first:stop], impacts[first:stop]))
    if not pieces:
        return Postings(corpus, _NO_DOCS, _NO_IMPACTS)
    _, shifts, doc_pieces, impact_pieces = zip(*sorted(pieces, key=itemgetter(0)), strict=True)
    joined = np.array(shifts, dtype=np.int32).repeat(list(map(len, doc_pieces)))
    joined += _join(doc_pieces, len(joined))
    return Postings(corpus, joined, _join(impact_pieces, len(joined)), spec_count if is_counted else None)


def _join(pieces: tuple[memoryview, ...], length: int) -> NDArray[np.uint16]:
    """Only the segment of a very long section has numbers of more than two bytes."""
    numbers = np.frombuffer(b"".join(pieces), np.uint16)
    return numbers if len(numbers) == length else np.concatenate(pieces, dtype=np.int32)


def _start_phrase(corpus: Corpus, lexemes: Lexemes, lists: list[Postings]) -> Callable[[], Postings]:
    """The database says where the words stand together. The run is worth what its weakest word is."""
    rarest, *others = sorted(lists, key=len)
    docs, impacts = rarest.docs, rarest.impacts
    for postings in others:
        theirs = postings.impacts_at(docs)
        kept = np.flatnonzero(theirs)
        docs, impacts = docs.take(kept), np.minimum(impacts, theirs).take(kept)
    if not len(docs):
        return partial(Postings, corpus, docs, impacts)
    read_marks = find_phrase(corpus, lexemes, docs)

    def finish() -> Postings:
        anywhere, in_text = read_marks()
        return Postings(corpus, docs[anywhere], (impacts & np.uint16(0xFFFE) | in_text)[anywhere])

    return finish


def _idf(having: int, among: int) -> float:
    return log(1 + (among - having + 0.5) / (having + 0.5))


_NO_DOCS: DocIds = np.empty(0, dtype=np.int32)
_NO_IMPACTS: Impacts = np.empty(0, dtype=np.uint16)
