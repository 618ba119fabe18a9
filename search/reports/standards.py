"""Which standards a set of specs cites, where, and in which editions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from search.domain.designations import designation_at_start, plain
from search.domain.issuers import KNOWN_ISSUERS
from search.extraction.standards import Flag
from search.models import StandardCitation
from search.reports.places import Findings, Place, covering, grouped, place
from search.reports.selection import select_sections
from specr.accounts.caller import Caller

UNDATED = "undated"


@dataclass(slots=True)
class Standard:
    designation: str
    title: str
    editions: list[str]
    flags: list[str]
    sections: list[str]
    citation_count: int


@dataclass(slots=True)
class CitingPlace(Place):
    edition: str
    listed: bool
    flag: str | None


class _Count(NamedTuple):
    key: str
    citations: int
    disagree: bool


class _Stored(NamedTuple):
    key: str
    revision_id: int
    position: int
    start: int
    name: str
    title: str
    label: str
    paragraph_id: str
    hidden: bool
    edition: str
    listed: bool
    flag: str


_COUNTED = {
    "citations": "count(*) FILTER (WHERE %(flag)s IN ('', flag))",
    # Years disagree with years, and revisions with revisions. An undated citation contradicts none.
    "disagree": """coalesce(
        min(edition) FILTER (WHERE edition > '') < max(edition) FILTER (WHERE edition < 'A')
        OR min(edition) FILTER (WHERE edition >= 'A') < max(edition), false)""",
}


class StandardsReport:
    def __init__(self, caller: Caller, *, hidden: bool, q: str = "", flag: str = "", **scope: str) -> None:
        self.heads, self.not_found = select_sections(caller, **scope)
        self.order = {pk: index for index, pk in enumerate(self.heads)}
        # These two flags belong to single citations, and then only those are listed.
        self.flag = flag if flag in (Flag.NOT_LISTED, Flag.NOT_CITED) else ""
        self.findings = Findings(StandardCitation, "true" if hidden else "NOT hidden", flag=self.flag)
        condition, pattern = _condition(q, self.findings)
        rows = self.findings.select(_Count, self.heads, f"AND {condition} GROUP BY key", _COUNTED, **pattern)
        rows.sort(key=lambda row: _in_natural_order(row.key))
        self.disagreeing = {row.key for row in rows if row.disagree}
        self.counts = {
            row.key: row.citations
            for row in rows
            if row.citations and (row.disagree or flag != Flag.EDITIONS_DISAGREE)
        }
        self.total = sum(self.counts.values())

    def standards(self, rows: slice) -> Iterator[Standard]:
        return (standard for standard, _ in self._read(list(self.counts)[rows]))

    def citations(self, rows: slice) -> Iterator[tuple[Standard, list[CitingPlace]]]:
        """By standard, then in document order."""
        parts = covering(self.counts.items(), rows)
        for (standard, cited), part in zip(self._read(list(parts)), parts.values(), strict=True):
            yield standard, list(map(self._citation, cited[part]))

    def _citation(self, row: _Stored) -> CitingPlace:
        at = place(self.heads[row.revision_id], row)
        return CitingPlace(**at, edition=row.edition or UNDATED, listed=row.listed, flag=row.flag or None)

    def _read(self, keys: list[str]) -> Iterator[tuple[Standard, list[_Stored]]]:
        """Each standard with the rows of its citations."""
        stored = self.findings.select(_Stored, self.heads, "AND key = ANY(%(keys)s)", keys=keys)
        found = grouped(stored, attrgetter("key"))
        for key in keys:
            rows = found[key]
            cited = [row for row in rows if row.flag == self.flag] if self.flag else rows
            cited.sort(key=lambda row: (self.order[row.revision_id], row.position, row.start))
            names = [row.name for row in rows]
            disagree = [Flag.EDITIONS_DISAGREE.value] if key in self.disagreeing else []
            standard = Standard(
                designation=max(sorted(set(names)), key=names.count),
                title=max(row.title for row in rows),
                editions=sorted({row.edition or UNDATED for row in rows}),
                flags=disagree + sorted({row.flag for row in rows if row.flag}),
                sections=sorted({self.heads[row.revision_id].number for row in cited}),
                citation_count=len(cited),
            )
            yield standard, cited


def _condition(q: str, findings: Findings) -> tuple[str, dict[str, str]]:
    """A designation finds that standard and its parts; any other words are looked for in names and titles."""
    text = " ".join(plain(q).split())
    found = designation_at_start(text.upper())
    # "SP-58" reads as a designation too, but names no issuer that a key would begin with.
    if found and _names_issuer(found.key):
        parts = "starts_with(key, %(key)s || '.') OR starts_with(key, %(key)s || ' ')"
        return f"(key = %(key)s OR {parts})", {"key": found.key}
    if not (words := re.findall(r"[^\W\d_]+|\d+", text)):
        return "false" if text else "true", {}
    # A bare number follows a series' letter: 920 finds C920.
    pattern = (
        (r"(?<!\d)" if words[0].isdigit() else r"\m")
        + r"\W*".join(words)
        + (r"(?!\d)" if words[-1].isdigit() else "")
    )
    keys = f"SELECT DISTINCT key {findings.source} AND name || ' ' || title ~* %(words)s"
    return f"key = ANY(ARRAY({keys}))", {"words": pattern}


def _names_issuer(key: str) -> bool:
    first = re.split("[ -]", key)[0]
    return first in KNOWN_ISSUERS or first.isdigit() or first in ("MIL", "FED")


@lru_cache(maxsize=16384)
def _in_natural_order(key: str) -> str:
    """C33 comes before C150."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(7), key)
