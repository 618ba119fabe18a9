"""One operation's calls to one portal, under one deadline."""

import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Self, TypeVar
from urllib.parse import urlencode

from cachetools import TTLCache

from ckan import limits
from ckan.addresses import Origin, origin
from ckan.client import slots, transport
from ckan.client.errors import NotCkan, TimedOut
from ckan.client.replies import asked, result_of
from ckan.client.site import Site
from specr.encoding import to_json

Result = TypeVar("Result")

# Web servers commonly refuse a longer request line. GET is preferred, since some portals block POST.
LONGEST_URL = 3800
_CALLS_AT_ONCE = 4
# Lists that CKAN takes as a repeated parameter. It takes other values as JSON.
_REPEATED = ("fl", "fields", "groups", "organizations")

_cache_lock = threading.Lock()
cached_answers: TTLCache[tuple[Any, ...], transport.Answer] = TTLCache(
    maxsize=limits.CACHE_MB * 2**20,
    ttl=limits.CACHE_SECONDS,
    getsizeof=lambda answer: len(answer.body) + 5000,
)


class Session:
    """A context manager. It takes one of the capped slots when the cache first fails it."""

    def __init__(self, site: Site, *, seconds: float | None = None) -> None:
        self.site = site
        self.deadline = time.monotonic() + (limits.DEADLINE_SECONDS if seconds is None else seconds)
        # What the caller should know of the result: a cap, a retry, a query that could not be honoured.
        self.warnings: list[str] = []
        self._use_cache = True
        self._origin = origin(site.url)
        self._lock = threading.Lock()
        self._has_slot = self._timed_out = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._has_slot:
            slots.give_back(self._origin, timed_out=self._timed_out)

    def warn(self, sentence: str) -> None:
        if sentence not in self.warnings:
            self.warnings.append(sentence)

    @contextmanager
    def without_cache(self) -> Iterator[None]:
        before, self._use_cache = self._use_cache, False
        try:
            yield
        finally:
            self._use_cache = before

    def call(
        self, action: str, parameters: Mapping[str, Any], expect: type[Result], *, post: bool = False
    ) -> Result:
        given = {name: value for name, value in parameters.items() if value is not None}
        url, body = f"{self.site.api_url}/{action}", None
        query = urlencode({name: _as_text(name, value) for name, value in given.items()}, doseq=True)
        if post or len(url) + len(query) > LONGEST_URL:
            body = to_json(given)
        elif query:
            url += f"?{query}"
        key = (url, body, self.site.may_be_private)
        with _cache_lock:
            cached = cached_answers.get(key) if self._use_cache else None
        private = [self._origin] if self.site.may_be_private else []
        answer = cached or self.fetch(transport.Request(url, body), private)
        result = result_of(answer, self.site, f"{action} of {given['id']!r}" if "id" in given else action)
        if not isinstance(result, expect):
            raise self.misshapen(action)
        if not cached and cached_answers.getsizeof(answer) <= cached_answers.maxsize // 4:
            with _cache_lock:
                cached_answers[key] = answer
        return result

    def misshapen(self, action: str) -> NotCkan:
        return NotCkan(f"{self.site.url} answered in a format that is not CKAN's.", advice=asked(action))

    def together(self, calls: Sequence[Callable[[], Result]]) -> list[Result]:
        """Run independent calls at once. Only the first, which keeps this thread, may use the database."""
        if len(calls) < 2:
            return [call() for call in calls]
        pool = ThreadPoolExecutor(_CALLS_AT_ONCE - 1)
        try:
            others = [pool.submit(call) for call in calls[1:]]
            return [calls[0](), *(future.result() for future in others)]
        finally:
            pool.shutdown(cancel_futures=True)

    def towards(self, site: Site, seconds: float) -> "Session":
        """A session with another portal, on this one's thread and so within its slot and deadline."""
        self.take_slot()
        other = Session(site, seconds=min(seconds, self.deadline - time.monotonic()))
        other._has_slot = True
        return other

    def take_slot(self) -> None:
        with self._lock:
            if not self._has_slot:
                slots.take(self._origin)
                self._has_slot = True

    def fetch(self, request: transport.Request, private: Collection[Origin]) -> transport.Answer:
        self.take_slot()
        try:
            return transport.fetch(request, deadline=self.deadline, private=private)
        except TimedOut:
            self._timed_out = True
            raise


def _as_text(name: str, value: Any) -> Any:
    return value if isinstance(value, str) or name in _REPEATED else to_json(value).decode()
