"""The process's segments, which all callers share, and where a selection's revisions lie in them."""

import logging
from collections.abc import Hashable, Iterable, Iterator, Sequence
from threading import Lock
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from search.engine.index.cache import SEGMENT_BYTES
from search.engine.index.segment import SEGMENT_SIZE, Segment
from search.engine.index.stored import read_indexes
from specr.database import fetch_rows

logger = logging.getLogger(__name__)

# Each import adds a small segment, and each segment costs every search a little.
_MOST_SMALL_SEGMENTS = 6
_SMALL = SEGMENT_SIZE // 4
# Superseded text stays up to this size, for those who search an earlier set.
_SPARE_BYTES = SEGMENT_BYTES // 12
_MOST_LAYOUTS = 500
_CURRENT = "SELECT version FROM search_revisionindex JOIN search_spec ON current_id = revision_id"


class Selected(Protocol):
    """A revision's key, the version of its index, and its number of paragraphs."""

    @property
    def id(self) -> int: ...
    @property
    def version(self) -> int: ...
    @property
    def size(self) -> int: ...


class Run(NamedTuple):
    """Paragraphs that follow each other both in a segment and in the selection."""

    # The first one's doc id in the selection.
    doc: int
    # Their numbers in the segment.
    start: int
    stop: int


class Share(NamedTuple):
    """What one segment holds of a selection."""

    segment: Segment
    runs: list[Run]
    # The start and the stop of each run in turn; None if one run covers the segment.
    edges: NDArray[np.integer] | None
    # By slot.
    selected: NDArray[np.bool_]


class Words:
    """Those of all segments."""

    def __init__(self) -> None:
        self._known: set[str] = set()
        # Replaced and never changed, since searches that are under way read it.
        self.sorted: list[str] = []

    def add(self, words: list[str]) -> None:
        if new := [word for word in words if word not in self._known]:
            self._known.update(new)
            self.sorted = sorted(self.sorted + new)

    def keep_only(self, lists: Iterable[list[str]]) -> None:
        self._known = set().union(*lists)
        self.sorted = [word for word in self.sorted if word in self._known]


class Layout(NamedTuple):
    shares: list[Share]
    # Sorted. It has other selections' words too, so it can only tell that this one lacks a word.
    possible_words: list[str]


_lock = Lock()
_segments: list[Segment] = []
# By the version of a revision's index: its segment and its slot there.
_places: dict[int, tuple[Segment, int]] = {}
_layouts: dict[Hashable, Layout] = {}
_words = Words()


def layout(key: Hashable, revisions: Sequence[Selected]) -> Layout:
    """Loads the revisions that no segment has. `key` names this very sequence of versions."""
    if (known := _layouts.get(key)) is not None:
        return known
    with _lock:
        if any(revision.version not in _places for revision in revisions):
            _make_room(revisions)
            for batch in _batches([revision for revision in revisions if revision.version not in _places]):
                _add(Segment(read_indexes(batch)))
        if len(_layouts) >= _MOST_LAYOUTS:
            _layouts.clear()
        _layouts[key] = found = Layout(_locate(revisions), _words.sorted)
        return found


def clear() -> None:
    with _lock:
        _drop(list(_segments))
        _words.keep_only([])


def _make_room(revisions: Sequence[Selected]) -> None:
    """Drop the small segments and the mostly superseded. Loading what is then missing merges them."""
    used = {place[0] for revision in revisions if (place := _places.get(revision.version))}
    if len(small := [segment for segment in used if segment.size < _SMALL]) >= _MOST_SMALL_SEGMENTS:
        _drop(small)
    if _is_full() or _bytes_of(set(_segments) - used) > _SPARE_BYTES:
        wanted = {version for (version,) in fetch_rows(_CURRENT)} | {each.version for each in revisions}
        superseded = [each for each in _segments if 2 * _paragraphs_among(each, wanted) < each.size]
        if _is_full() or _bytes_of(superseded) > _SPARE_BYTES:
            _drop(superseded)
            _words.keep_only(segment.words for segment in _segments)


def _is_full() -> bool:
    return _bytes_of(_segments) > SEGMENT_BYTES


def _bytes_of(segments: Iterable[Segment]) -> int:
    return sum(segment.nbytes for segment in segments)


def _paragraphs_among(segment: Segment, versions: set[int]) -> int:
    spans = zip(segment.versions, segment.starts, segment.starts[1:], strict=False)
    return sum(stop - start for version, start, stop in spans if version in versions)


def _batches(revisions: Sequence[Selected]) -> Iterator[list[int]]:
    batch: list[int] = []
    size = 0
    for revision in revisions:
        if batch and size + revision.size > SEGMENT_SIZE:
            yield batch
            batch, size = [], 0
        batch.append(revision.id)
        size += revision.size
    yield batch


def _add(segment: Segment) -> None:
    _segments.append(segment)
    _words.add(segment.words)
    _places.update((version, (segment, slot)) for slot, version in enumerate(segment.versions))
    if _is_full():
        try:
            segment.move_to_disk()
        except OSError as error:
            logger.warning("The search index exceeds SPECR_SEARCH_CACHE_MB, and no file takes it: %s", error)


def _drop(segments: list[Segment]) -> None:
    """A search that is under way keeps those that it reads."""
    for segment in segments:
        _segments.remove(segment)
        _layouts.clear()
        for version in segment.versions:
            del _places[version]


def _locate(revisions: Sequence[Selected]) -> list[Share]:
    # For each segment, the first doc id, the first slot and the slot after the last of each run.
    found: dict[Segment, list[list[int]]] = {}
    doc, previous, run = 0, None, [0, 0, 0]
    for revision in revisions:
        segment, slot = _places[revision.version]
        if segment is not previous or slot != run[2]:
            previous, run = segment, [doc, slot, slot]
            found.setdefault(segment, []).append(run)
        run[2] += 1
        doc += revision.size
    return [_share(segment, runs) for segment, runs in found.items()]


def _share(segment: Segment, slot_runs: list[list[int]]) -> Share:
    selected = np.zeros(len(segment.versions), dtype=bool)
    for _, first, stop in slot_runs:
        selected[first:stop] = True
    runs = [Run(doc, segment.starts[first], segment.starts[stop]) for doc, first, stop in slot_runs]
    edges = np.array([edge for run in runs for edge in run[1:]], dtype=segment.docs.dtype)
    return Share(segment, runs, None if len(runs) == 1 and selected.all() else edges, selected)
