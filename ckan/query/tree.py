"""A query as a tree."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Leaf:
    text: str
    # A `pattern` has wildcards. A `range` or `regex` keeps its delimiters, and is sent as it is.
    kind: Literal["word", "phrase", "pattern", "range", "regex"] = "word"
    field: str = ""
    # Fuzziness or boost, as in `~1` and `^2`.
    suffix: str = ""


@dataclass(frozen=True)
class Not:
    child: "Node"


@dataclass(frozen=True)
class And:
    children: tuple["Node", ...]
    suffix: str = ""


@dataclass(frozen=True)
class Or:
    children: tuple["Node", ...]
    suffix: str = ""


Node = Leaf | Not | And | Or
EVERYTHING = Leaf("*", "pattern", "*")


def joined(group: type[And] | type[Or], nodes: Iterable[Node | None]) -> Node | None:
    children = tuple(node for node in nodes if node)
    return group(children) if len(children) > 1 else next(iter(children), None)


def negated(node: Node) -> Node:
    return node.child if isinstance(node, Not) else Not(node)


def one_of(field: str, values: Iterable[str]) -> Or:
    return Or(tuple(Leaf(value, "phrase", field) for value in values))


def leaves(node: Node, wanted: bool = True) -> Iterator[tuple[Leaf, bool]]:
    """Each leaf, and whether the query asks for it rather than against it."""
    if isinstance(node, Leaf):
        yield node, wanted
    elif isinstance(node, Not):
        yield from leaves(node.child, not wanted)
    else:
        for child in node.children:
            yield from leaves(child, wanted)
