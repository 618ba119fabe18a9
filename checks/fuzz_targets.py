"""Each parser as a function of bytes. Anything raised, but for its stated refusal, is a fault."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from lxml import etree

from checks import fuzz_seeds as seeds
from checks.files import pdf_file, word_file
from ckan.addresses import origin, read_address
from ckan.query import dialects, parsing, ranges, spellings
from ckan.text.terms import query_terms
from search.domain.citations import is_label, split_citation
from search.domain.rows import section_rows
from search.domain.section_numbers import canonical_section
from search.domain.tree import Document, Node, NodeType, UnreadableFile
from search.engine.query import syntax
from search.extraction.article_kinds import ArticleKind, article_kinds
from search.extraction.cross_references import find_references
from search.extraction.registers import find_register_items
from search.extraction.standards import find_standards
from search.extraction.unedited import find_leftovers
from search.importing.sanitize import sanitize
from search.readers import docx, pdf, sec, text


def search_query(data: bytes) -> None:
    assert all(syntax.parse(_text(data), notations=()).groups), "an empty group"


def citation(data: bytes) -> None:
    for section, rest in split_citation(_text(data)).items():
        assert canonical_section(section) in (None, section)
        is_label(rest)
    if number := canonical_section(_text(data)):
        assert canonical_section(number) == number


def sec_file(data: bytes) -> None:
    _read(sec.read_sec, "07 92 00.sec", data)


def word(data: bytes) -> None:
    # Mended first, or nearly every input would end in lxml and never reach the reader.
    root = None
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(data, etree.XMLParser(recover=True, resolve_entities=False))
    if root is not None and len(root):
        names = ("document", "numbering", "styles", "footnotes")
        parts = dict(zip(names, map(etree.tostring, root), strict=False))
        _read(docx.read_docx, "a.docx", word_file(**parts))


def pdf_lines(data: bytes) -> None:
    _read(pdf.read_pdf, "a.pdf", pdf_file(data.split(b"\f")))


def text_and_outline(data: bytes) -> None:
    _read(text.read_text, "a.md" if data.startswith(b"-") else "a.txt", _text(data).encode())


def finders(data: bytes) -> None:
    nodes = [Node(NodeType.PR1, line.strip()) for line in _text(data).splitlines()]
    for kind in (ArticleKind.REFERENCES, ArticleKind.SUBMITTALS, ""):
        _find(nodes, [kind] * len(nodes))


def portal_query(data: bytes) -> None:
    for is_filter in (False, True):
        with suppress(parsing.QueryError):
            if tree := parsing.parse(_text(data), is_filter=is_filter).tree:
                repaired = ranges.repair_ranges(tree, datetime(2024, 2, 29, tzinfo=UTC))
                for dialect in dialects.Dialect:
                    dialects.parameters(repaired, dialect)
    for term in query_terms(_text(data)):
        list(spellings.any_spelling(term))


def portal_url(data: bytes) -> None:
    try:
        address = read_address(_text(data))
    except ValueError:
        return
    assert origin(read_address(address.url).url) == origin(address.url), "its own URL names another site"


def _text(data: bytes) -> str:
    return data.decode(errors="ignore")


def _read(reader: Callable[[str, bytes], Document], name: str, content: bytes) -> None:
    with suppress(UnreadableFile):
        sections = reader(name, content).sections
        assert len({section.number for section in sections}) == len(sections), "a number twice"
        for section in sections:
            sanitize(section)
            kinds = article_kinds(section)
            section_rows(section, kinds)
            _find(list(section.walk()), kinds)


def _find(nodes: Sequence[Node], kinds: Sequence[str]) -> None:
    for found in find_references(nodes, kinds):
        assert 0 <= found.start < found.end <= len(nodes[found.position - 1].text), "a link outside its text"
    cited = find_standards(nodes, kinds)
    assert len({(found.position, found.start) for found in cited}) == len(cited), "a citation twice"
    find_register_items(nodes, kinds)
    find_leftovers(nodes)


# With the seeds, and the longest input in bytes.
TARGETS: dict[str, tuple[Callable[[bytes], None], Sequence[str | bytes], int]] = {
    "text_and_outline": (text_and_outline, [seeds.MANUAL, seeds.MARKDOWN], 4000),
    "search_query": (search_query, seeds.QUERIES, 2000),
    "word": (word, [seeds.WORD_PARTS], 6000),
    "sec_file": (sec_file, seeds.SEC_FILES, 8000),
    "portal_query": (portal_query, seeds.PORTAL_QUERIES, 4000),
    "finders": (finders, seeds.MANUAL.split("\f"), 4000),
    "pdf_lines": (pdf_lines, [seeds.PDF_PAGES], 4000),
    "portal_url": (portal_url, seeds.PORTAL_URLS, 2000),
    "citation": (citation, seeds.CITATIONS, 2000),
}
