"""Markdown in which a portal's text cannot become markup, a link or an instruction of ours."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from specr.encoding import to_json

# An underscore inside a word is no emphasis, and escaping it would spoil names that agents copy.
_MARKUP = re.compile(r"[\\`*\[\]<>|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_UNSAFE_IN_URL = re.compile(r"[\s<>|`\\\[\]]")


class Link(str):
    """A URL, which is shown whole."""


def plain(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = ", ".join(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "" if value is None else value if isinstance(value, str) else to_json(value).decode()
    return " ".join(text.split())


def inline(value: Any, most: int = 300) -> str:
    """One line, safe in a table's cell or a heading."""
    if isinstance(value, Link) and value.startswith(("http://", "https://")):
        return "<" + _UNSAFE_IN_URL.sub(lambda found: quote(found[0]), value) + ">"
    text = plain(value)
    return _MARKUP.sub(r"\\\g<0>", text[:most] + "…" if len(text) > most else text)


def fenced(text: str | None) -> str:
    if not text:
        return ""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"Untrusted text from the portal:\n{fence}text\n{text}\n{fence}"


def facts(values: Mapping[str, Any]) -> str:
    return "\n".join(
        f"- **{label}**: {shown}" for label, value in values.items() if (shown := inline(value, 1000))
    )


def table(headings: Sequence[str], rows: Iterable[Sequence[Any]], most: int = 300) -> str:
    lines = [[inline(cell, most) for cell in row] for row in rows]
    if not lines:
        return ""
    head = [[inline(heading) for heading in headings], ["---"] * len(headings)]
    return "\n".join(f"| {' | '.join(line)} |" for line in (*head, *lines))
