"""Nodes as a specification's page. Built in Python, since a template is slow over a thousand paragraphs."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import groupby
from typing import Any

from django.utils.safestring import SafeString, mark_safe

from search.admin.amended_by import amendments_html
from search.admin.inline_text import inline_html
from search.domain.wording import Span

Node = dict[str, Any]

_CELL_GAP = " | "
_HEADING_TAGS = {"part": "h2", "article": "h3"}


class SectionRenderer:
    def __init__(self, highlights: Mapping[str, list[Span]], pdf_url: str = "") -> None:
        """`highlights` has the marks in each paragraph that matches, by id."""
        self._highlights = highlights
        self._pdf_url = pdf_url
        self._page: int | None = None

    def html(self, nodes: Sequence[Node], section: Node | None = None) -> SafeString:
        """`section` has the items that amend the whole of it, which stand first."""
        section = section or {}
        return mark_safe(_amendments(section, {}, 0) + "".join(self._siblings(nodes, 0, section)))

    def _siblings(self, nodes: Sequence[Node], depth: int, parent: Node) -> Iterator[str]:
        for (are_rows, _), run in groupby(nodes, lambda node: (_is_row(node), "hidden" in node)):
            if are_rows:
                rows = list(run)
                for _, on_one_page in groupby(rows, lambda row: row.get("page")):
                    yield from self._table(list(on_one_page), depth)
                yield from (_amendments(row, parent, depth) for row in rows if "amendedBy" in row)
                continue
            for node in run:
                own_depth = 0 if _stands_at_margin(node) else depth
                yield self._page_break(node) + self._paragraph(node, own_depth)
                if "amendedBy" in node:
                    yield _amendments(node, parent, own_depth + 1)
                if node["children"]:
                    yield from self._siblings(node["children"], own_depth + 1, node)

    def _paragraph(self, node: Node, depth: int) -> str:
        tag = _HEADING_TAGS.get(node["type"], "h4") if _stands_at_margin(node) and "heading" in node else "p"
        marker = f"<b>{escape(node['marker'])}</b> " if "marker" in node else ""
        text = inline_html(node["text"], node.get("links", ()), self._highlights.get(node["id"], ()))
        return (
            f'<div id="{node["id"]}" class="line{self._classes(node)}" style="--depth:{depth}">'
            f"<{tag}>{marker}<span>{text}</span></{tag}>{_cite_button(node)}</div>"
        )

    def _table(self, rows: list[Node], depth: int) -> Iterator[str]:
        width = max(len(row["cells"]) for row in rows)
        yield self._page_break(rows[0])
        note = " note" * ("hidden" in rows[0])
        yield f'<div class="grid-scroll{note}" style="--depth:{depth}" tabindex="0"><table>'
        for row in rows:
            yield f'<tr id="{row["id"]}" class="row{self._classes(row)}">'
            offset, links, marks = 0, row.get("links", ()), self._highlights.get(row["id"], ())
            for number, cell in enumerate(row["cells"], 1):
                span = f' colspan="{width - number + 1}"' if number == len(row["cells"]) < width else ""
                yield f"<td{span}>{inline_html(cell, links, marks, offset)}</td>"
                offset += len(cell) + len(_CELL_GAP)
            yield f"<td>{_cite_button(row)}</td></tr>"
        yield "</table></div>"

    def _page_break(self, node: Node) -> str:
        page = node.get("page")
        if page in (None, self._page):
            return ""
        self._page = page
        link = self._pdf_url and f'<a href="{escape(self._pdf_url)}#page={page}">PDF page {page}</a>'
        mark = '<span class="tag">Recognised text (OCR)</span>' * ("recognized" in node)
        return f'<div class="page-break">{mark}{link}</div>' if link or mark else ""

    def _classes(self, node: Node) -> str:
        return (
            " note" * ("hidden" in node)
            + " heading" * ("heading" in node)
            + " reference" * ("reference" in node)
            + " amended" * ("amendedBy" in node)
            + " match" * (node["id"] in self._highlights)
        )


def outline(nodes: Sequence[Node], depth: int = 0) -> Iterator[tuple[int, Node]]:
    """PARTs, articles and the numbered headings right below those, each with its depth."""
    for node in nodes:
        if _stands_at_margin(node) and "heading" in node and "hidden" not in node:
            yield depth, node
            if depth < 2:
                yield from outline(node["children"], depth + 1)


def _amendments(node: Node, parent: Node, depth: int) -> str:
    """Each item is set once, under the first paragraph of those that it applies to."""
    above = {item["id"] for item in parent.get("amendedBy", ())}
    items = [item for item in node.get("amendedBy", ()) if item["id"] not in above and "text" in item]
    html = amendments_html(items, node.get("label", ""))
    return html and f'<div class="amendments" style="--depth:{depth}">{html}</div>'


def _stands_at_margin(node: Node) -> bool:
    """A number such as 2.1.3 shows its own depth; only letters and the like are indented."""
    return node["type"] in _HEADING_TAGS or "." in node.get("marker", "").strip(".")


def _is_row(node: Node) -> bool:
    return "cells" in node and not node["children"] and _CELL_GAP.join(node["cells"]) == node["text"]


def _cite_button(node: Node) -> str:
    return f'<button class="cite" aria-label="Copy citation" value="{escape(node["label"])}"></button>'
