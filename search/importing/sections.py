"""Imports one section, in one transaction. It adds a revision and an entry in a set, and alters no text."""

from collections import Counter
from collections.abc import Sequence

from search.domain.diff import match_rows
from search.domain.partial import why_partial
from search.domain.rows import Row, section_rows
from search.domain.tree import Section, UnreadableFile
from search.extraction.article_kinds import article_kinds
from search.importing.bulk import copy_into
from search.importing.changes import list_changes
from search.importing.holds import settle_rivals
from search.importing.jobs import set_of, writing
from search.importing.ledger import enter, lock_spec, standing_at
from search.importing.paragraphs import rows_of, stored_issue
from search.importing.revisions import Draft, Origin
from search.importing.sanitize import sanitize
from search.importing.sources import Source
from search.importing.withdrawals import LEFT_OVER, record_withdrawal
from search.limits import MAX_PARAGRAPHS
from search.models import Change, ImportedFile, ImportedSection, Revision, Spec
from search.models.imports import ChangeType, Outcome


def import_from_file(
    file: ImportedFile, source: Source, section: Section, left_over: Sequence[Spec] = ()
) -> ImportedSection:
    """Import a section of a job's file, and give its line in the report. A dry run writes only that.

    `left_over` are the copies of it, such as `07 92 00 (2)`, that this file does away with.
    """
    job, into, rows = file.job, set_of(file.job), storable_rows(section)
    with writing(job):
        if job.dry_run:
            spec = known = job.owner.specs.filter(section=section.number).first()
        else:
            spec, is_new = lock_spec(job.owner, section.number, section.title)
            known = None if is_new else spec
        draft = Draft(section, rows, known, standing_at(known, into, without=job) if known else None)
        copies = [copy for one in left_over if (copy := standing_at(one, into))]
        line, changes = _assess(draft, copies, may_hold=not job.replace)
        line.job, line.file, line.spec, line.spec_uuid = job, file, spec, spec.uuid if spec else None
        line.superseded = bool(known and known.entries.in_force().after(into).exists())
        if spec and not job.dry_run:
            line.after = draft.store(spec, Origin(source.name, source.keep))
            line.entry = enter(into, job, spec, line.after, held=line.outcome == Outcome.HELD)
        line.save()
        if changes:
            names = ["kind", "uuid", "label", "text", "old_uuid", "old_label", "old_text"]
            values = ((line.pk, *(getattr(change, name) for name in names)) for change in changes)
            copy_into(Change, ["imported_section", *names], values)
        if known or job.dry_run:
            settle_rivals(line)
        if line.outcome not in (Outcome.HELD, Outcome.SET_ASIDE):
            for copy in copies:
                record_withdrawal(file, copy, LEFT_OVER)
    return line


def storable_rows(section: Section) -> list[Row]:
    sanitize(section)
    kinds = article_kinds(section)
    if len(kinds) > MAX_PARAGRAPHS:
        raise UnreadableFile(
            f"Section {section.number} has more than {MAX_PARAGRAPHS:,} paragraphs. Split it, or raise"
            " SPECR_MAX_PARAGRAPHS."
        )
    return section_rows(section, kinds)


def _assess(draft: Draft, copies: list[Revision], *, may_hold: bool) -> tuple[ImportedSection, list[Change]]:
    line = ImportedSection(
        section=draft.section.number,
        title=draft.section.title,
        before=draft.before,
        outcome=Outcome.UNCHANGED,
        parts=len({row.part for row in draft.rows if row.part}),
        paragraphs=len(draft.rows) - 1,
    )
    if not draft.before:
        line.outcome, line.added = Outcome.NEW, line.paragraphs
    if not draft.before or draft.is_unchanged:
        return line, []
    changes = list_changes(draft.old, draft.issue, draft.matches)
    counts = Counter(change.kind for change in changes)
    line.added, line.changed, line.removed = (counts[kind] for kind in ChangeType)
    line.reason = _why_held(draft, copies) if may_hold else ""
    line.outcome = Outcome.HELD if line.reason else Outcome.UPDATED
    return line, changes


def _why_held(draft: Draft, copies: list[Revision]) -> str:
    """A corrected manual may have kept either of the texts that it had under one number."""
    for copy in copies:
        old = rows_of(stored_issue(copy))
        if not why_partial(
            old, draft.rows, match_rows(old, draft.rows), draft.section, was_closed=copy.is_closed
        ):
            return ""
    was_closed = bool(draft.before and draft.before.is_closed)
    return why_partial(rows_of(draft.old), draft.rows, draft.matches, draft.section, was_closed=was_closed)
