"""Text in which control characters mark the tagged spans, until its white space has been settled."""

import re

from search.domain.tree import Tag, TagKind

OPEN = {TagKind.STANDARD: "\x01", TagKind.SECTION: "\x02", TagKind.SUBMITTAL: "\x03"}
CLOSE = "\x04"
MARKS = "".join(OPEN.values()) + CLOSE

_KINDS = {mark: kind for kind, mark in OPEN.items()}
_MARK = re.compile(f"([{MARKS}])")


def resolve(marked: str) -> tuple[str, tuple[Tag, ...]]:
    """The text with single spaces, and its tags in order. A span still open ends with the text."""
    if not any(map(marked.__contains__, MARKS)):
        return " ".join(marked.split()), ()
    kept: list[str] = []
    length = 0
    space_due = False
    opened: list[tuple[TagKind, int]] = []
    spans = []
    for piece in _MARK.split(marked):
        if piece in _KINDS:
            opened.append((_KINDS[piece], length))
        elif piece == CLOSE:
            if opened:
                spans.append((*opened.pop(), length))
        elif words := " ".join(piece.split()):
            kept.append(" " + words if length and (space_due or piece[0].isspace()) else words)
            length += len(kept[-1])
            space_due = piece[-1].isspace()
        elif piece:
            space_due = True
    text = "".join(kept)
    spans += [(kind, start, length) for kind, start in opened]
    tags = [Tag(kind, start + (text[start] == " "), end) for kind, start, end in spans if start < end]
    return text, tuple(sorted(tags, key=lambda tag: tag.start))


def shifted(tags: tuple[Tag, ...], by: int) -> tuple[Tag, ...]:
    """The tags after `by` characters were put before the text, or taken from its start."""
    return tuple(Tag(tag.kind, max(tag.start + by, 0), tag.end + by) for tag in tags if tag.end + by > 0)
