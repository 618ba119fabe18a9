"""Fitting a tool's answer into its budget, and saying that it was cut."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any

from ckan import limits
from ckan.records import Record

_CHARACTERS_AN_ITEM = 20


def fitted(data: Record, main: str | None, write: Callable[[Record], str]) -> str:
    """Drop items from the end of the `main` list. If even one is too much, shorten what is left too."""
    budget = limits.MAX_TOOL_CHARACTERS
    if len(text := write(data)) <= budget:
        return text
    items = data.get(main or "") or []

    def keeping(count: int, rest: Record = data) -> Record:
        kept = {main: rest[main][:count], "_original_count": len(items)} if main and items else {}
        return rest | kept | {"_truncated": True}

    rest, most = data, budget // _CHARACTERS_AN_ITEM
    while len(write(keeping(1, rest))) > budget and most:
        rest = {key: _clipped(value, most) for key, value in data.items()}
        most //= 2
    # Each item takes at least a character.
    counts = range(1, min(len(items), budget) + 1)
    count = bisect_right(counts, budget, key=lambda count: len(write(keeping(count, rest))))
    return write(keeping(count, rest))


def _clipped(value: Any, most: int) -> Any:
    if isinstance(value, str) and len(value) > most * _CHARACTERS_AN_ITEM:
        return value[: most * _CHARACTERS_AN_ITEM] + "..."
    if isinstance(value, list):
        return [_clipped(item, most) for item in value[:most]]
    if isinstance(value, dict):
        # Never so few that a record loses its own keys.
        return {key[:200]: _clipped(item, most) for key, item in list(value.items())[: max(most, 30)]}
    return value
