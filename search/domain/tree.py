"""What every reader returns: sections as trees of plain dataclasses."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from enum import StrEnum
from operator import attrgetter


class NodeType(StrEnum):
    SPEC = "spec"
    PART = "part"
    ARTICLE = "article"
    PR1 = "pr1"
    PR2 = "pr2"
    PR3 = "pr3"
    PR4 = "pr4"
    PR5 = "pr5"
    PR6 = "pr6"
    PR7 = "pr7"
    NOTE = "note"
    CONTINUATION = "continuation"

    @classmethod
    def tier(cls, depth: int) -> "NodeType":
        """The type of a paragraph `depth` levels below its article; the last tier takes all deeper ones."""
        return cls(f"pr{min(depth, 7)}") if depth > 0 else cls.ARTICLE


class TagKind(StrEnum):
    STANDARD = "standard"
    SECTION = "section"
    SUBMITTAL = "submittal"


@dataclass(frozen=True, slots=True)
class Tag:
    """A span of a node's text that the file itself marks up."""

    kind: TagKind
    start: int
    end: int

    def __reduce__(self) -> tuple[object, ...]:
        return Tag, (self.kind, self.start, self.end)


@dataclass(slots=True)
class Node:
    type: NodeType
    text: str
    # As printed beside the text: "PART 2", "2.1.3", "A.", "1)". Never repeated in `text`.
    marker: str = ""
    # A title for what stands under it, rather than a requirement.
    is_heading: bool = False
    # An entry of the section's list of standards.
    is_reference: bool = False
    hidden: bool = False
    page: int | None = None
    # A table row's cells; `text` holds them joined by " | ".
    cells: tuple[str, ...] = ()
    tags: tuple[Tag, ...] = ()
    children: list["Node"] = field(default_factory=list)

    def __reduce__(self) -> tuple[object, ...]:
        """Every tree is pickled by the process that read it, and the default for slots is slow."""
        return Node, _NODE_FIELDS(self)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in reading order."""
        return _walk([self])


_NODE_FIELDS = attrgetter(*(one.name for one in fields(Node)))


def _walk(nodes: list[Node]) -> Iterator[Node]:
    waiting = nodes[::-1]
    while waiting:
        yield (node := waiting.pop())
        waiting += node.children[::-1]


@dataclass(slots=True)
class Section:
    number: str
    title: str
    nodes: list[Node] = field(default_factory=list)
    page: int | None = None
    # The pages whose text was recognised from a picture, and may have errors.
    recognized_pages: tuple[int, ...] = ()
    # The file marks its end, as with "END OF SECTION", so it was not cut off.
    is_closed: bool = field(default=False, compare=False)
    # A narrative of changes to other sections. Its number is a name, such as "Addendum 2".
    is_addendum: bool = False

    def walk(self) -> Iterator[Node]:
        return _walk(self.nodes)


class NoticeKind(StrEnum):
    NO_TEXT = "no_text"
    OUTSIDE_SECTIONS = "outside_sections"
    MISSING_SECTION = "missing_section"
    INFERRED = "inferred"
    REPAIRED = "repaired"
    RECOGNIZED = "recognized"


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that the person importing should know, as a whole sentence."""

    kind: NoticeKind
    message: str


@dataclass(slots=True)
class Document:
    sections: list[Section]
    notices: list[Notice] = field(default_factory=list)


class UnreadableFile(Exception):
    """The file is refused; the message gives the cause and what to do."""
