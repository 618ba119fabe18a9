"""Query text to a tree. NOT binds tightest, then AND and words side by side, then OR.

Text that only looks like syntax stays text: `COVID-19`, `Sea levels: 2020`, `Agency (HESA)`, `12" pipe`.
Unclosed brackets are closed, and an operator with nothing to join is dropped.
"""

import unicodedata
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

import regex

from ckan import limits
from ckan.query.tree import EVERYTHING, And, Leaf, Node, Or, joined, leaves, negated
from ckan.text.words import WORD


class QueryError(ValueError):
    pass


@dataclass(frozen=True)
class Query:
    text: str
    # None when there is nothing to search for, as in `???`.
    tree: Node | None
    # Words alone, which the portal's own parser should get.
    plain: bool = False
    has_operators: bool = False


_SUFFIX = r"(?:~[\d.]{0,4})?(?:\^\d{1,6}(?:\.\d{1,6})?)?"
_PHRASE = rf"""["“„](?P<phrase>(?:\\.|[^"“”\\])*+)["”“](?P<suffix>{_SUFFIX})"""
_BARE = r"(?P<bare>(?:\\.|[^\s()])++)"
_TOKEN = regex.compile(
    rf"""(?P<open>\()
    | (?P<close>\))(?P<suffix>\^\d{{1,6}}(?:\.\d{{1,6}})?)?
    | (?P<operator>(?:AND|OR|NOT)(?=[\s("]|$)|&&|\|\|)
    | (?<=^|[\s(])(?P<operator>[-+!])(?=[\w("“„*])
    | (?P<field>[A-Za-z_][\w.-]{{0,80}}|\*):(?!//)(?P<gap>\s*+)(?=[^\s)])
    | {_PHRASE} | {_BARE}""",
    regex.VERBOSE | regex.DOTALL,
)
_RANGE = regex.compile(r"(?P<text>[\[{]\s*+\S+\s++TO\s++[^\s\]}]++\s*+[\]}])")
_REGEX = regex.compile(r"(?P<text>/(?:\\.|[^/\\\s])++/)(?=[\s)]|$)")
_VALUE = regex.compile(f"{_PHRASE}|{_BARE}", regex.DOTALL)
_SPLIT_SUFFIX = regex.compile(rf"(.+?)((?<!\\){_SUFFIX}|)", regex.DOTALL)
_EDGE_PUNCTUATION = regex.compile(r"^[^\w*]+|(?<=[\w*])[^\w*]++$")
_WILDCARD = regex.compile(r"(?<!\\)[*?]")
_OPERATORS = {"&&": "AND", "||": "OR", "-": "NOT", "!": "NOT"}
# After these alone may a space follow the colon; `anything: else` is prose.
_STOCK_FIELDS = ("title", "notes", "name", "tags", "groups", "organization", "res_format", "license_id")


@dataclass(frozen=True)
class _Token:
    # A bracket or operator, `field` before a bracket, or `leaf`.
    kind: str
    text: str = ""
    leaf: Leaf | None = None


def parse(text: str, *, is_filter: bool = False) -> Query:
    """In a filter there is no prose, so any name before a colon is a field."""
    text = unicodedata.normalize("NFC", text).strip()
    if text in ("", "*", "*:*"):
        return Query("*:*", EVERYTHING)
    tokens = deque(_tokens(text, is_filter))
    if sum(token.kind == "leaf" for token in tokens) > limits.MAX_QUERY_TERMS:
        raise QueryError(f"Use at most {limits.MAX_QUERY_TERMS} words and phrases.")
    has_operators = any(token.kind in ("AND", "OR", "NOT", "+") for token in tokens)
    tree = _alternatives(tokens, field="", depth=0)
    found = [leaf for leaf, _ in leaves(tree)] if tree else []
    only_words = all(leaf == Leaf(leaf.text) for leaf in found)
    lone_phrase = isinstance(tree, Leaf) and tree == Leaf(tree.text, "phrase")
    return Query(
        text, tree, plain=(only_words and not has_operators) or lone_phrase, has_operators=has_operators
    )


def _tokens(text: str, is_filter: bool) -> Iterator[_Token]:
    position, previous = 0, "("
    # The field of each open bracket, since `tags:(a*)` reads its values as `tags:a*` does.
    fields = [""]
    while found := _TOKEN.search(text, position):
        position = found.end()
        if found["field"] and _is_field(found, previous, is_filter):
            token, position = _after_field(text, position, found["field"])
        elif found["open"] or found["close"]:
            token = _Token(found[0][0], found["suffix"] or "")
        elif found["operator"]:
            token = _Token(_OPERATORS.get(found[0], found[0]))
        else:
            token, position = _value(text, found.start(), fields[-1])
        if token.kind in ("(", "field"):
            fields.append(token.text or fields[-1])
        elif token.kind == ")" and len(fields) > 1:
            fields.pop()
        previous = token.kind
        if token.kind != "leaf" or token.leaf:
            yield token


def _is_field(found: regex.Match[str], previous: str, is_filter: bool) -> bool:
    name = found["field"]
    if is_filter:
        return True
    if found["gap"]:
        return name in _STOCK_FIELDS and previous != "leaf"
    return not name[0].isupper()


def _after_field(text: str, position: int, field: str) -> tuple[_Token, int]:
    if text[position] == "(":
        return _Token("field", field), position + 1
    return _value(text, position, field)


def _value(text: str, position: int, field: str) -> tuple[_Token, int]:
    if field and (found := _RANGE.match(text, position)):
        return _Token("leaf", leaf=Leaf(found["text"], "range", field)), found.end()
    if field and (found := _REGEX.match(text, position)):
        return _Token("leaf", leaf=Leaf(found["text"], "regex", field)), found.end()
    found = _VALUE.match(text, position)
    assert found, "a token begins here"
    if found["bare"]:
        return _Token("leaf", leaf=_bare_leaf(found["bare"], field)), found.end()
    phrase = _unescaped(found["phrase"])
    leaf = Leaf(phrase, "phrase", field, found["suffix"]) if field or WORD.search(phrase) else None
    return _Token("leaf", leaf=leaf), found.end()


def _bare_leaf(typed: str, field: str) -> Leaf | None:
    split = _SPLIT_SUFFIX.fullmatch(typed)
    assert split, "the suffix may be empty"
    text, suffix = split.groups()
    if not field:
        if not WORD.search(text):
            return None
        text = _EDGE_PUNCTUATION.sub("", text)
    # The question mark of a URL is no wildcard.
    if _WILDCARD.search(text) and "://" not in text:
        return Leaf(_unescaped(text), "pattern", field, suffix)
    return Leaf(_unescaped(text), "word", field, suffix)


def _unescaped(text: str) -> str:
    return regex.sub(r"\\(.)", r"\1", text)


def _alternatives(tokens: deque[_Token], field: str, depth: int) -> Node | None:
    """Read up to the bracket that closes this level, and leave it."""
    if depth > limits.MAX_QUERY_DEPTH:
        raise QueryError(f"Nest brackets at most {limits.MAX_QUERY_DEPTH} deep.")
    runs: list[list[Node]] = [[]]
    negate = False
    while tokens and not (depth and tokens[0].kind == ")"):
        token = tokens.popleft()
        if token.kind == "OR":
            runs.append([])
            negate = False
        elif token.kind == "NOT":
            negate = not negate
        elif token.kind in ("leaf", "(", "field"):
            if node := token.leaf or _group(tokens, token.text or field, depth + 1):
                runs[-1].append(negated(node) if negate else node)
            negate = False
    return joined(Or, (joined(And, run) for run in runs))


def _group(tokens: deque[_Token], field: str, depth: int) -> Node | None:
    node = _alternatives(tokens, field, depth)
    boost = tokens.popleft().text if tokens else ""
    return replace(node, suffix=boost) if boost and isinstance(node, Leaf | And | Or) else node
