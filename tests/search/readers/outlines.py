"""Trees as indented lines, so that a test can state a whole outline."""

from textwrap import dedent

from search.readers.text import read_text


def drawn(nodes, depth=0):
    """A line for each node: `<A.> text`, `NOTE text`, or the bare text."""
    lines = []
    for node in nodes:
        mark = "NOTE " if node.hidden else f"<{node.marker}> " if node.marker else ""
        lines += ["  " * depth + mark + node.text, *drawn(node.children, depth + 1)]
    return lines


def rows(text):
    return dedent(text).strip("\n").split("\n")


def only_section(document):
    [section] = document.sections
    return section


def outline(document):
    return drawn(only_section(document).nodes)


def typed(text, name="notes.txt"):
    return read_text(name, dedent(text).encode())


def typed_section(body):
    return typed("SECTION 09 91 00 - PAINTING\n\n" + dedent(body))


def titles(document):
    return [(section.number, section.title) for section in document.sections]


def notices(document, kind):
    return [notice.message for notice in document.notices if notice.kind == kind]


def all_text(document):
    return " ".join(node.text for section in document.sections for node in section.walk())
