"""Named settings, read from the environment. Free of Django, so that pure modules can declare limits."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

Value = TypeVar("Value", bool, int, float, str, list[str])

_SWITCH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_PARSERS: dict[type, tuple[Callable[[str], Any], str]] = {
    bool: (lambda text: _SWITCH[text.lower()], "true or false"),
    int: (int, "a whole number"),
    float: (float, "a number"),
    str: (str, "text"),
    list: (lambda text: text.replace(",", " ").split(), "a list"),
}


class SetupError(Exception):
    """SpecR cannot start; the message says what to change."""


@dataclass(frozen=True)
class Setting:
    name: str
    default: object
    help: str


declared: dict[str, Setting] = {}


def setting(name: str, default: Value, help: str) -> Value:
    """Declare a setting and return its value, which has the type of its default."""
    declared[name] = Setting(name, default, help)
    text = os.environ.get(name, "").strip()
    if not text:
        return default
    parse, expected = _PARSERS[type(default)]
    try:
        return parse(text)
    except (KeyError, ValueError):
        raise SetupError(f"{name} must be {expected}, not {text!r}.") from None
