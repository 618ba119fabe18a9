"""JSON in and out."""

from typing import Any

import orjson
from rest_framework.exceptions import ParseError

from specr.limits import MAX_JSON_DEPTH

_TOO_DEEP = f"The JSON is nested more than {MAX_JSON_DEPTH} deep."


def to_json(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_UTC_Z | orjson.OPT_SERIALIZE_NUMPY)


def from_json(text: bytes | str) -> Any:
    """A caller's JSON, refused when it is malformed or nested too deep."""
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        # orjson has a limit of its own, far above ours.
        raise ParseError(
            _TOO_DEEP if "depth" in error.msg else f"The JSON cannot be read: {error}."
        ) from None
    level = [value]
    for _ in range(MAX_JSON_DEPTH + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return value
        level = [
            inner for item in containers for inner in (item.values() if isinstance(item, dict) else item)
        ]
    raise ParseError(_TOO_DEEP)
