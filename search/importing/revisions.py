"""A section's rows as a revision: their UUIDs, and their one stored copy."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count

from search.domain.diff import Matches, match_rows
from search.domain.rows import Row
from search.domain.tree import Section
from search.importing.derived import StoredSection, derive, refresh, stored_versions
from search.importing.paragraphs import Issue, rows_of, stored_issue, write_paragraphs
from search.models import Paragraph, Revision, Spec


class Origin(NamedTuple):
    """The file that a text came from. `keep` stores it and gives its key; only a new revision asks."""

    name: str = ""
    keep: Callable[[], int | None] = lambda: None


class Draft:
    """A text compared with the revision that it would follow. Hold the spec's lock until it is stored."""

    def __init__(self, section: Section, rows: list[Row], spec: Spec | None, before: Revision | None) -> None:
        """`spec` is None for a section that has never been stored."""
        self.section, self.rows, self.before = section, rows, before
        self.old = stored_issue(before) if before else {}
        self.is_unchanged = _has_content(self.old, rows)
        self.matches = Matches() if self.is_unchanged else match_rows(rows_of(self.old), rows)
        if self.is_unchanged:
            self.issue, self._is_known = self.old, True
            return
        uuids = {after: self.old[before][1] for after, before in self.matches.kept.items()}
        if spec:
            self._add_returning(spec, uuids)
        self._is_known = len(uuids) == len(rows)
        unused = _random_uuids(len(rows) - len(uuids))
        self.issue = {row.position: (row, uuids.get(row.position) or next(unused)) for row in rows}

    def store(self, spec: Spec, origin: Origin) -> Revision:
        """A revision that has this very text serves again, with its own source file."""
        if revision := self.before if self.is_unchanged else self._find_same(spec):
            stored = self.old if self.is_unchanged else stored_issue(revision)
            refresh(StoredSection(revision, self.section, stored), self.rows, stored_versions(revision))
            return revision
        revision = Revision.objects.create(
            spec=spec,
            title=self.section.title,
            recognized_pages=list(self.section.recognized_pages),
            is_addendum=self.section.is_addendum,
            is_closed=self.section.is_closed,
            source_id=origin.keep(),
            source_name=origin.name,
        )
        write_paragraphs(revision, self.issue, replace=False)
        derive(StoredSection(revision, self.section, self.issue, is_new=True), {})
        return revision

    def _add_returning(self, spec: Spec, uuids: dict[int, UUID]) -> None:
        """Text that stands in another revision takes its UUID from there, from the newest first."""
        wanted = {row.position: row.text for row in self.rows if row.position not in uuids}
        taken = {uuid for _, uuid in self.old.values()}
        others = Paragraph.objects.filter(revision__spec=spec, text__in=set(wanted.values()))
        offers = defaultdict(list)
        for revision, uuid, text in others.exclude(revision=self.before).values_list(
            "revision", "uuid", "text"
        ):
            offers[revision].append((uuid, text))
        for revision in sorted(offers, reverse=True):
            texts = set(wanted.values())
            if all(uuid in taken or text not in texts for uuid, text in offers[revision]):
                continue
            other = stored_issue(Revision(pk=revision))
            for after, before in match_rows(rows_of(other), self.rows).kept.items():
                if after in wanted and (uuid := other[before][1]) not in taken:
                    uuids[after] = uuid
                    taken.add(uuid)
                    del wanted[after]

    def _find_same(self, spec: Spec) -> Revision | None:
        if not self._is_known:
            return None
        uuids = [uuid for _, uuid in self.issue.values()]
        having = spec.revisions.filter(paragraphs__uuid__in=uuids).annotate(shared=Count("pk"))
        for revision in having.filter(shared=len(uuids)).order_by("-pk"):
            stored = stored_issue(revision)
            if _has_content(stored, self.rows) and [uuid for _, uuid in stored.values()] == uuids:
                return revision
        return None


def _random_uuids(count: int) -> Iterator[UUID]:
    """As `uuid4` makes them, but with one system call: each call hands the GIL to another writer."""
    random = os.urandom(16 * count)
    return (UUID(bytes=random[at : at + 16], version=4) for at in range(0, len(random), 16))


def _has_content(issue: Issue, rows: list[Row]) -> bool:
    return [row.content for row in rows_of(issue)] == [row.content for row in rows]
