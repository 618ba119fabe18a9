"""The filters beside a search's results."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from search.admin.page import NOT_FOUND, OWNER_PARAMETERS, AdminPage
from search.domain.tree import NodeType
from search.extraction.article_kinds import ArticleKind
from search.scope import as_uuid

_SHOWN = 6
# Any more would cost more than the search does; a library or division narrows the list.
_OFFERED = 30
_PARTS = {1: "General", 2: "Products", 3: "Execution"}
_NODE_TYPES = {"spec": "Section titles", "part": "PARTs", "article": "Articles", "note": "Notes"} | {
    f"pr{level}": f"Level {level} paragraphs" for level in range(1, 8)
}
# Parameter -> its caption, and the name of each value. The blank value is the default.
_OPTIONS = {
    "kind": ("Article", {"": "Any"} | {kind.value: kind.value.capitalize() for kind in ArticleKind}),
    "nodeType": (
        "Kind of text",
        {"": "Any"} | {kind.value: _NODE_TYPES.get(kind, "Unnumbered text") for kind in NodeType},
    ),
    "hidden": ("Notes", {"": "Included", "false": "Left out"}),
    "match": (
        "Words",
        {"": "All, then partial matches", "all": "All", "any": "Any", "literal": "Exactly as typed"},
    ),
    "substitute": ("Trade words and typos", {"": "Also search for these", "false": "Only what I typed"}),
    "correct": ("Typos", {"": "Corrected", "false": "Left as typed"}),
    "fold": ("Repeated text", {"": "Shown once", "false": "Every copy"}),
}


class Choice(NamedTuple):
    parameter: str
    value: Any
    code: str
    name: str
    row: dict[str, Any]


def facets(page: AdminPage, counts: dict[str, list[dict[str, Any]]]) -> list[dict[str, Any]]:
    groups: dict[str, Iterable[Choice]] = {
        "Library or project": (
            Choice(f"{row['type']}Id", row["id"], "", row["label"], row) for row in counts["owner"]
        ),
        "Division": (
            Choice("division", row["value"], "", f"Division {row['value']}", row)
            for row in counts["division"]
        ),
        "Section": (
            Choice("section", row["value"], row["value"], row["title"], row) for row in counts["section"]
        ),
        "PART": (
            Choice("part", row["value"], str(row["value"]), _PARTS[row["value"]], row)
            for row in counts["part"]
        ),
    }
    found = []
    for title, choices in groups.items():
        ranked = sorted(choices, key=lambda choice: choice.value if title == "PART" else -choice.row["count"])
        rows = [_row(page, choice) for choice in ranked[:_OFFERED]]
        if rows:
            found.append({"title": title, "rows": rows[:_SHOWN], "more": rows[_SHOWN:]})
    return found


def _row(page: AdminPage, choice: Choice) -> dict[str, Any]:
    chosen = choice.parameter in page.arguments
    link = page.link(**{choice.parameter: None if chosen else choice.value})
    count, as_typed = choice.row["count"], choice.row["asTyped"]
    hits = f"{count:,}" if as_typed == count else f"{as_typed:,} of {count:,}"
    return choice._asdict() | {"hits": hits, "link": link, "chosen": chosen}


def options(page: AdminPage) -> list[tuple[str, str, dict[str, str], str]]:
    return [
        (name, caption, values, page.arguments.get(name, "")) for name, (caption, values) in _OPTIONS.items()
    ]


def chosen_filters(page: AdminPage) -> list[tuple[str, str]]:
    """Each filter in force, in words, with the link that takes it off."""
    chosen = []
    for name, value in page.arguments.items():
        if name in OWNER_PARAMETERS:
            unknown = f"{name.removesuffix('Id').capitalize()} {NOT_FOUND}" if as_uuid(value) else value
            words = page.owner["label"] if page.owner and page.owner["parameter"] == name else unknown
        elif name in _OPTIONS:
            caption, values = _OPTIONS[name]
            words = f"{caption}: {values.get(value, value)}"
        elif name == "set":
            words = f"As of {page.set_name(value)}"
        elif name == "copiesOf":
            words = "Copies of one paragraph"
        elif name in ("q", "offset", "limit"):
            continue
        else:
            words = f"{'PART' if name == 'part' else name.capitalize()} {value}"
        chosen.append((words, page.link(**{name: None})))
    return chosen
