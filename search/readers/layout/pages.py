"""A printed page."""

from dataclasses import dataclass, field

from search.readers.lines import Line


@dataclass(slots=True)
class Page:
    lines: list[Line]
    # Zero for plain text, in which only the order of the lines is known.
    height: float = 0.0
    # The header and footer, once they are taken out of `lines`.
    running: list[str] = field(default_factory=list)
