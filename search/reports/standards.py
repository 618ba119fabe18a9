"""Which standards a set of specs cites, where, and in which editions."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db.models import QuerySet

from search.models import Spec
from search.reports.finders.designations import designation_at_start, plain
from search.reports.finders.issuers import KNOWN_ISSUERS
from search.reports.finders.standards import Flag
from search.reports.places import PLACE_COLUMNS, covering, place, query, section_heads
from search.reports.window import Row, Window
from specr.operations import Reply

UNDATED = "undated"
_SELECTED = "spec_id = ANY(%(specs)s) AND (%(hidden)s OR NOT hidden)"


@dataclass(slots=True)
class _Standard:
    names: Counter[str] = field(default_factory=Counter)
    editions: set[str] = field(default_factory=set)
    titles: set[str] = field(default_factory=set)
    # The spec of each citation, by the citation's flag.
    specs: dict[str, list[int]] = field(default_factory=dict)

    @property
    def flags(self) -> list[str]:
        """An undated citation asks for the latest edition, and so contradicts none."""
        kinds = Counter(edition[0].isdigit() for edition in self.editions if edition)
        disagree = [Flag.EDITIONS_DISAGREE.value] if any(count > 1 for count in kinds.values()) else []
        return disagree + sorted(filter(None, self.specs))


class StandardsReport:
    def __init__(self, specs: QuerySet[Spec], *, q: str = "", flag: str = "", hidden: bool = False) -> None:
        self.heads = section_heads(specs)
        self.order = {pk: index for index, pk in enumerate(self.heads)}
        # These two flags belong to single citations, and then only those are listed.
        self.citation_flag = flag if flag in (Flag.NOT_LISTED, Flag.NOT_CITED) else ""
        self.parameters = {"specs": list(self.heads), "hidden": hidden, "flag": self.citation_flag}
        found = self._standards(q)
        keys = sorted((key for key in found if not flag or flag in found[key].flags), key=_in_natural_order)
        self.standards = {key: found[key] for key in keys}
        self.total = sum(len(self._cited_in(key)) for key in keys)

    def summary(self, window: Window) -> Reply:
        total = len(self.standards)
        rows = window.fill(map(self._head, list(self.standards)[window.rows(total)]))
        return Reply(rows, window.meta(total, len(rows), "standards", "narrow it with q, flag or division"))

    def page(self, window: Window) -> Reply:
        rows, returned = window.nest(self.citations(window.rows(self.total)), "citations")
        meta = window.meta(
            self.total, returned, "citations", "ask for summary=true, or for one standard with q"
        )
        return Reply(rows, meta | {"standards": len(self.standards)})

    def citations(self, rows: slice) -> Iterator[tuple[Row, Row]]:
        """(standard, citation) pairs: by standard, then in document order."""
        keys, within = covering(((key, len(self._cited_in(key))) for key in self.standards), rows)
        found = query(
            f"""
            SELECT key, position, start, edition, listed, flag, {PLACE_COLUMNS} FROM search_standardcitation
            WHERE {_SELECTED} AND key = ANY(%(keys)s) AND %(flag)s IN ('', flag)
            """,
            self.parameters | {"keys": keys},
        )
        ranks = {key: rank for rank, key in enumerate(keys)}
        found.sort(key=lambda row: (ranks[row[0]], self.order[row[6]], row[1], row[2]))
        current, standard = None, {}
        for key, _, _, edition, listed, flag, spec, *where in found[within]:
            if key != current:
                current, standard = key, self._head(key)
            citation = place(self.heads[spec], *where)
            citation.update(edition=edition or UNDATED, listed=listed, flag=flag or None)
            yield standard, citation

    def _standards(self, q: str) -> dict[str, _Standard]:
        wanted = "key IN (SELECT key FROM search_standardcitation WHERE {} AND {})"
        condition, pattern = _condition(q)
        rows = query(
            f"""
            SELECT key, name, edition, flag, max(title), string_agg(spec_id::text, ' ')
            FROM search_standardcitation
            WHERE {_SELECTED} AND {wanted.format(_SELECTED, condition) if "title" in condition else condition}
            GROUP BY key, name, edition, flag
            """,
            self.parameters | pattern,
        )
        standards: dict[str, _Standard] = {}
        for key, name, edition, flag, title, specs in rows:
            standard = standards.get(key) or standards.setdefault(key, _Standard())
            cited_in = list(map(int, specs.split()))
            standard.names[name] += len(cited_in)
            standard.editions.add(edition)
            standard.titles.add(title)
            standard.specs.setdefault(flag, []).extend(cited_in)
        return standards

    def _cited_in(self, key: str) -> list[int]:
        by_flag = self.standards[key].specs
        return by_flag[self.citation_flag] if self.citation_flag else sum(by_flag.values(), [])  # noqa: RUF017

    def _head(self, key: str) -> Row:
        standard, cited_in = self.standards[key], self._cited_in(key)
        return {
            "designation": min(standard.names, key=lambda name: (-standard.names[name], name)),
            "title": max(standard.titles),
            "editions": sorted(edition or UNDATED for edition in standard.editions),
            "flags": standard.flags,
            "sections": sorted({self.heads[spec].number for spec in cited_in}),
            "citationCount": len(cited_in),
        }


def _condition(q: str) -> tuple[str, Row]:
    """A designation finds that standard and its parts; any other words are looked for in names and titles."""
    text = " ".join(plain(q).split())
    if not text:
        return "true", {}
    found = designation_at_start(text.upper())
    by_words = r"name || ' ' || title ~* %(words)s"
    words = (
        r"\m" + r"\W*".join(re.findall(r"[^\W\d_]+|\d+", text)) + (r"(?!\d)" if text[-1].isdigit() else "")
    )
    if words == r"\m":
        return "false", {}
    if not found:
        return by_words, {"words": words}
    by_key = "(key = %(key)s OR starts_with(key, %(key)s || '.') OR starts_with(key, %(key)s || ' '))"
    # "C150" and "SP-58" read as a designation too, but name no issuer that a key would begin with.
    return (by_key, {"key": found.key}) if _names_issuer(found.key) else (by_words, {"words": words})


def _names_issuer(key: str) -> bool:
    first = re.split("[ -]", key)[0]
    return first in KNOWN_ISSUERS or first.isdigit() or first in ("MIL", "FED")


def _in_natural_order(key: str) -> str:
    """C33 comes before C150."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(7), key)
