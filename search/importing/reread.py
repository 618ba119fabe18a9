"""Reads the stored source files again, and corrects the revisions that an earlier release misread.

This is the one thing that alters a revision's text. It adds no section, so none that was deleted returns.
"""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from uuid import UUID

from django.db import transaction

from search.domain.differences import aligned
from search.domain.rows import Row, section_rows
from search.domain.tree import Section, UnreadableFile
from search.extraction.article_kinds import article_kinds
from search.importing.bulk import is_outage, refresh_statistics
from search.importing.derived import StoredSection, derive
from search.importing.ledger import update_current
from search.importing.paragraphs import rows_of, stored_issue, write_paragraphs
from search.importing.reader_process import ReaderProcess
from search.importing.reindex import read_source
from search.importing.revisions import Draft
from search.importing.run_job import Watcher
from search.models import Revision, Spec
from search.models.revision import MisreadParagraph
from search.models.turns import take_turn
from specr.database import long_statements

logger = logging.getLogger(__name__)

_COPY = re.compile(r" \(\d+\)$")
_WORD = re.compile(r"\w+")
# The share of two readings' words that may differ. Past it, the file is divided in another way.
_MOST_DIFFERENT, _FEW_WORDS = 0.25, 60
_TOO_DIFFERENT = "Its file now reads too differently to be corrected in place. Import the file again."


@dataclass
class Correction:
    revision: Revision
    # A paragraph as it was stored and as it is now read. Either may be None.
    changes: list[tuple[Row | None, Row | None]]


@dataclass
class Reread:
    read: int = 0
    corrections: list[Correction] = field(default_factory=list)
    # With the number that each should have.
    renumbered: dict[Spec, str] = field(default_factory=dict)
    # Why each was left as it is.
    failures: list[tuple[Spec, str]] = field(default_factory=list)


def reread(watch: Watcher = lambda done, total: None, *, dry_run: bool = False) -> Reread:
    """Each revision is corrected in a transaction of its own. `watch` is told those done and their total."""
    revisions = list(
        Revision.objects.exclude(source=None)
        .select_related("source", "spec__library", "spec__project")
        .order_by("source", "source_name", "pk")
    )
    report = Reread()
    numbers: dict[Spec, dict[int, str]] = defaultdict(dict)
    with long_statements(), closing(ReaderProcess()) as reader:
        for _, group in groupby(revisions, lambda revision: (revision.source_id, revision.source_name)):
            of_one_file = list(group)
            first = max(of_one_file, key=lambda revision: revision.is_addendum)
            try:
                sections = read_source(first, reader, partial(watch, report.read, len(revisions)))
            except UnreadableFile as error:
                report.failures += [(one.spec, f"{one.source_name}: {error}") for one in of_one_file]
            else:
                for revision in of_one_file:
                    if section := _try_correcting(revision, sections, report, dry_run):
                        numbers[revision.spec][revision.pk] = section.number
            report.read += len(of_one_file)
            watch(report.read, len(revisions))
        for spec, read_as in numbers.items():
            _renumber(spec, read_as, report, dry_run)
        refresh_statistics(0 if dry_run else sum(len(one.changes) for one in report.corrections))
    return report


def _try_correcting(
    revision: Revision, sections: list[Section], report: Reread, dry_run: bool
) -> Section | None:
    try:
        with transaction.atomic():
            section, changes = _correct(revision, sections, dry_run)
    except UnreadableFile as error:
        report.failures.append((revision.spec, str(error)))
        return None
    except Exception as error:
        if is_outage(error):
            raise
        logger.exception("Section %r could not be corrected", revision.spec.section)
        report.failures.append((revision.spec, "It could not be corrected; the log has the cause."))
        return None
    if changes:
        report.corrections.append(Correction(revision, changes))
    return section


def _correct(
    revision: Revision, sections: list[Section], dry_run: bool
) -> tuple[Section | None, list[tuple[Row | None, Row | None]]]:
    if not _lock(revision.spec) or not (old := stored_issue(revision)):
        return None, []
    section = _same_section(revision.spec.section, rows_of(old), sections)
    draft = Draft(section, section_rows(section, article_kinds(section)), revision.spec, revision)
    facts = list(section.recognized_pages), section.is_addendum
    if draft.is_unchanged and facts == (revision.recognized_pages, revision.is_addendum):
        return section, []
    # The page has not changed, so a paragraph that is now read better is cited by the same UUID.
    pairs = draft.matches.kept | draft.matches.edited | draft.matches.moved
    issue = draft.issue | {after: (draft.issue[after][0], old[before][1]) for after, before in pairs.items()}
    if not dry_run:
        revision.title, revision.recognized_pages, revision.is_addendum = section.title, *facts
        revision.is_closed = section.is_closed
        revision.save(update_fields=["title", "recognized_pages", "is_addendum", "is_closed"])
        write_paragraphs(revision, issue, replace=True)
        derive(StoredSection(revision, section, issue), {})
        MisreadParagraph.objects.bulk_create(_dropped(revision, list(old.values()), list(issue.values())))
        update_current([revision.spec_id])
    sides = () if draft.is_unchanged else aligned(rows_of(old), draft.rows, pairs)
    return section, [(before, after) for before, after in sides if _shown(before) != _shown(after)]


def _lock(spec: Spec) -> bool:
    """False if it was deleted meanwhile."""
    take_turn([spec.owner_id], shared=True)
    return Spec.objects.select_for_update(no_key=True).filter(pk=spec.pk).exists()


def _shown(row: Row | None) -> tuple[object, ...]:
    return (row.label, row.text, row.hidden, row.part) if row else ()


def _words(texts: Iterator[str]) -> Counter[str]:
    return Counter(_WORD.findall(" ".join(texts).lower()))


def _same_section(number: str, rows: list[Row], sections: list[Section]) -> Section:
    """The one that has the stored text; the number itself may be what was misread."""
    stored = _words(row.text for row in rows[1:])

    def lost_and_gained(section: Section) -> tuple[int, int]:
        # Pages that could not be read before are no sign of another section.
        typed = _words(node.text for node in section.walk() if node.page not in section.recognized_pages)
        return (stored - _words(node.text for node in section.walk())).total(), (typed - stored).total()

    numbered = [section for section in sections if _COPY.sub("", section.number) == _COPY.sub("", number)]
    best = min(numbered or sections, key=lambda section: sum(lost_and_gained(section)), default=None)
    # Text must neither go to a section that is not stored, nor come back from one that was deleted.
    allowed = _MOST_DIFFERENT * stored.total() + _FEW_WORDS * (bool(numbered) or len(sections) == 1)
    if not best or max(lost_and_gained(best)) > allowed:
        raise UnreadableFile(_TOO_DIFFERENT)
    return best


def _dropped(
    revision: Revision, old: list[tuple[Row, UUID]], new: list[tuple[Row, UUID]]
) -> Iterator[MisreadParagraph]:
    kept = {uuid for _, uuid in new}
    for row, uuid in old:
        if uuid not in kept:
            holding = [other for now, other in new if row.text and row.text in now.text and not now.hidden]
            successor = holding[0] if len(holding) == 1 else None
            yield MisreadParagraph(
                revision=revision, uuid=uuid, label=row.label, text=row.text, successor=successor
            )


@transaction.atomic
def _renumber(spec: Spec, read_as: dict[int, str], report: Reread, dry_run: bool) -> None:
    numbers = {_COPY.sub("", number) for number in read_as.values()}
    if numbers == {_COPY.sub("", spec.section)} or not _lock(spec):
        return
    listed = " and ".join(sorted(numbers))
    planned = {number for other, number in report.renumbered.items() if other.owner_id == spec.owner_id}
    if len(numbers) > 1 or spec.revisions.exclude(pk__in=read_as).exists():
        reason = f"Only some of its revisions now read as section {listed}. Import those files again."
        report.failures.append((spec, reason))
    elif listed in planned or spec.owner.specs.filter(section=listed).exists():
        report.failures.append(
            (spec, f"It now reads as section {listed}, which already exists. Delete one of the two.")
        )
    else:
        report.renumbered[spec] = listed
        if not dry_run:
            Spec.objects.filter(pk=spec.pk).update(section=listed)
