"""The manual's pages, parsed into their links, headings and examples."""

import re
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt

from tests.support.paths import ROOT

USER_PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [*USER_PAGES, ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md"]


@cache
def _blocks(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text())


def _inlines(page):
    return [token for block in _blocks(page) for token in block.children or ()]


def links(page):
    """The targets of its links and pictures."""
    found = (token.attrGet("href") or token.attrGet("src") for token in _inlines(page))
    return [target for target in found if target]


def anchors(page):
    """As GitHub makes them from headings."""
    headings = [text.content for tag, text in pairwise(_blocks(page)) if tag.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def code_spans(page):
    return [token.content for token in _inlines(page) if token.type == "code_inline"]


def shell_blocks(page):
    """All but those under a comment that starts with "not run:"."""
    return [
        block.content
        for above, block in pairwise(_blocks(page))
        if block.type == "fence" and block.info == "sh" and not above.content.startswith("<!-- not run:")
    ]


def claims(page):
    """(query, text) from each sentence of the form: `query` finds "text"."""
    return re.findall(r'`([^`\n]+)`\s+finds\s+"([^"\n]+)"', page.read_text())


def query_rows(page):
    """(heading, queries) for each row of a table whose first heading starts with "Query"."""
    rows, heading, blocks = [], "", _blocks(page)
    for row, cell, text in zip(blocks, blocks[1:], blocks[2:], strict=False):
        if cell.type == "th_open" and row.type == "tr_open":
            heading = text.content
        elif row.type == "tr_open" and heading.startswith("Query"):
            rows.append((heading, [token.content for token in text.children if token.type == "code_inline"]))
    return rows
