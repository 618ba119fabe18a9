import re

import pytest

from search.domain.tree import Node, NodeType, Section
from search.importing.ledger import open_set
from search.models import Library, Project, Spec
from tests.support.sections import import_section

MARKER = re.compile(r"(PART \d|\d+(?:\.\d+)+|\(?\w{1,2}[.)]) +(.*)")


def outline_section(outline, number="07 92 00", title="JOINT SEALANTS"):
    """A section from lines nested by their indentation. The start of a line gives its kind:

    PART 2 PRODUCTS          a PART
      2.1 SEALANTS           a dotted number makes a heading
        A. Silicone.         a numbered paragraph; also 1.  a.  1)  (a)
        NOTE: Edit this.     a hidden note
        REF: ASTM C920 Title an entry of the list of standards
        | Joint | Width |    a table row
        Anything else.       unnumbered text
    """
    section = Section(number, title)
    stack = [(-1, section.nodes, -1)]
    for line in filter(str.strip, outline.split("\n")):
        indent = len(line) - len(line.lstrip())
        while stack[-1][0] >= indent:
            stack.pop()
        _, siblings, tier = stack[-1]
        node = outline_node(line.strip(), tier + 1)
        siblings.append(node)
        stack.append((indent, node.children, tier if node.type is NodeType.PART else tier + 1))
    return section


def outline_node(line, tier):
    if line.startswith("NOTE:"):
        return Node(NodeType.NOTE, line[5:].strip(), hidden=True)
    if line.startswith("REF:"):
        return Node(NodeType.tier(max(tier, 1)), line[4:].strip(), is_reference=True)
    if line.startswith("|"):
        cells = tuple(cell.strip() for cell in line.strip("|").split("|"))
        return Node(NodeType.CONTINUATION, " | ".join(cells), cells=cells)
    if not (found := MARKER.fullmatch(line)):
        return Node(NodeType.CONTINUATION, line)
    marker, text = found.groups()
    if marker.startswith("PART"):
        return Node(NodeType.PART, text, marker, is_heading=True)
    if marker[-1].isdigit():
        return Node(NodeType.tier(tier), text, marker, is_heading=True)
    return Node(NodeType.tier(max(tier, 1)), text, marker)


@pytest.fixture
def seed(db):
    """seed(outline or Section, section=, title=, library= or project=, set=, date=) gives the imported Spec.

    An owner is an instance or a name; by default the library "Masters".
    """

    def seed(
        outline,
        section="07 92 00",
        title="JOINT SEALANTS",
        *,
        library="Masters",
        project=None,
        set="",
        date=None,
    ):
        model, owner = (Project, project) if project else (Library, library)
        if isinstance(owner, str):
            owner = model.objects.get_or_create(name=owner)[0]
        tree = outline if isinstance(outline, Section) else outline_section(outline, section, title)
        return Spec.objects.get(pk=import_section(owner, tree, into=open_set(owner, set, date)).spec.pk)

    return seed
