"""How many of a process's web threads may be waiting for portals.

A caller over the cap is refused at once: queueing it would take the very thread that is being saved.
"""

import threading
from collections import Counter

from cachetools import TTLCache
from django.conf import settings

from ckan.addresses import Origin
from ckan.client.errors import Busy

_lock = threading.Lock()
_held: Counter[Origin] = Counter()
_timed_out: TTLCache[Origin, bool] = TTLCache(maxsize=1000, ttl=300)


def take(portal: Origin) -> None:
    threads = settings.WEB_THREADS
    with _lock:
        # Half leaves room for other portals; one that has just hung gets enough to show that it is back.
        share = threads // 8 if portal in _timed_out else threads // 2
        if _held[portal] >= max(share, 1):
            raise Busy(f"Too many calls are already waiting for {portal.host}. Try again shortly.", 1)
        if _held.total() >= max(threads * 3 // 4, 1):
            raise Busy("Too many calls are already waiting for portals. Try again shortly.", 1)
        _held[portal] += 1


def give_back(portal: Origin, *, timed_out: bool) -> None:
    with _lock:
        _held[portal] -= 1
        if not _held[portal]:
            del _held[portal]
        if timed_out:
            _timed_out[portal] = True
        else:
            _timed_out.pop(portal, None)
