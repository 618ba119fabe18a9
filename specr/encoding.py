"""JSON in and out."""

from typing import Any

import orjson
from rest_framework.exceptions import ParseError

from specr.limits import MAX_JSON_DEPTH


def to_json(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_UTC_Z | orjson.OPT_SERIALIZE_NUMPY)


def from_json(text: bytes | str) -> Any:
    """A caller's JSON, refused when it is malformed or nested too deep."""
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise ParseError(f"The JSON cannot be read: {error}.") from None
    level = [value]
    for _ in range(MAX_JSON_DEPTH + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return value
        level = [
            inner for item in containers for inner in (item.values() if isinstance(item, dict) else item)
        ]
    raise ParseError(f"The JSON is nested more than {MAX_JSON_DEPTH} deep.")
