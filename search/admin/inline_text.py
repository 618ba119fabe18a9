"""A paragraph's text as HTML, with its cross-references as links and a search's words marked."""

from collections.abc import Sequence
from html import escape
from typing import Any

from search.api.links import spec_url
from search.domain.wording import Span


def inline_html(text: str, links: Sequence[dict[str, Any]], marks: Sequence[Span], offset: int = 0) -> str:
    """`offset` is where `text` starts in the text that the spans count in: a cell's place in its row."""
    if not links and not marks:
        return escape(text)

    def marked(start: int, end: int) -> str:
        pieces = []
        for first, last in marks:
            first, last = max(first - offset, start), min(last - offset, end)
            if first < last:
                pieces += [escape(text[start:first]), "<mark>", escape(text[first:last]), "</mark>"]
                start = last
        return "".join(pieces) + escape(text[start:end])

    html, done = [], 0
    for link in links:
        start, end = max(link["start"] - offset, done), min(link["end"] - offset, len(text))
        if start < end:
            html += [marked(done, start), _link(link, marked(start, end))]
            done = end
    return "".join(html) + marked(done, len(text))


def _link(link: dict[str, Any], html: str) -> str:
    if link["specId"]:
        return f'<a href="{escape(spec_url(link["specId"]))}">{html}</a>'
    return f'<span class="missing" title="No such section in this library or project">{html}</span>'
