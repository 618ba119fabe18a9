"""Sections that are stored but not current, and what is then decided about them."""

from itertools import count

from search.domain.partial import is_version
from search.domain.rows import Row, section_rows, section_tree
from search.extraction.article_kinds import article_kinds
from search.importing.jobs import set_of, with_turn
from search.importing.ledger import enter, lock_spec, standing_at, update_current
from search.importing.paragraphs import rows_of, stored_issue
from search.importing.revisions import Draft, Origin
from search.models import ImportedSection, ImportJob, Revision, SetEntry
from search.models.imports import Decision, Outcome
from specr.errors import InvalidInput

_NAME_WITHOUT_COPY = 190


def decide(job: ImportJob, decision: str, *, section: str = "", file: str = "") -> None:
    """Decide on one section that is held or set aside or, with no `section`, on all that are held."""
    with with_turn(job):
        if not job.finished_at or job.undone_at:
            raise InvalidInput(f"This import {'is undone' if job.undone_at else 'has not finished'}.")
        lines = job.sections.filter(entry__state=SetEntry.State.HELD).order_by("pk")
        lines = lines.filter(section=section) if section else lines.filter(outcome=Outcome.HELD)
        if not (chosen := list(lines.filter(file__name=file) if file else lines)):
            raise InvalidInput("This import has no such section waiting for a decision.", "section")
        if section and len(chosen) > 1 and not file:
            names = ", ".join(line.file.name for line in chosen)
            raise InvalidInput(f"Section {section} came from several files. Name one: {names}.", "file")
        for line in chosen:
            _apply(line, decision)


def settle_rivals(line: ImportedSection) -> None:
    """If another file of the import has this number, set the less complete of the two aside."""
    others = line.job.sections.filter(section=line.section).exclude(pk=line.pk)
    if not (rival := others.exclude(outcome__in=[Outcome.SET_ASIDE, Outcome.WITHDRAWN]).first()):
        return
    lesser, fuller = sorted(
        (line, rival), key=lambda one: (one.outcome != Outcome.HELD, one.parts, one.paragraphs)
    )
    lesser.outcome, lesser.before = Outcome.SET_ASIDE, fuller.after
    lesser.reason = f"{fuller.file.name} has this number too, and is more complete."
    lesser.added = lesser.changed = lesser.removed = 0
    lesser.save()
    lesser.changes.all().delete()
    if lesser.entry and lesser.after and fuller.after:
        _set_state(lesser.entry, SetEntry.State.HELD)
        # An appendix is worth searching; a second version of the section would double every hit.
        if not is_version(_rows(lesser.after), _rows(fuller.after)):
            _apply(lesser, Decision.KEEP_BOTH)


def _apply(line: ImportedSection, decision: str) -> None:
    assert line.entry
    if decision == Decision.REPLACE:
        line.job.entries.filter(spec=line.entry.spec_id).in_force().update(state=SetEntry.State.DISCARDED)
    if decision == Decision.KEEP_BOTH:
        line.kept_as = _keep_beside(line)
    _set_state(
        line.entry, SetEntry.State.IN_FORCE if decision == Decision.REPLACE else SetEntry.State.DISCARDED
    )
    line.decision = decision
    line.save(update_fields=["decision", "kept_as"])


def _set_state(entry: SetEntry, state: str) -> None:
    entry.state = state
    entry.save(update_fields=["state"])
    update_current([entry.spec_id])


def _keep_beside(line: ImportedSection) -> str:
    """Import its text as the first of `NUMBER (2)`, `NUMBER (3)`... that is free or has a version of it."""
    job, into, held = line.job, set_of(line.job), line.after
    assert held
    tree = section_tree(line.section, _rows(held))
    tree.recognized_pages = tuple(held.recognized_pages)
    tree.is_closed, tree.is_addendum = held.is_closed, held.is_addendum
    rows = section_rows(tree, article_kinds(tree))
    for copy in count(2):
        tree.number = f"{line.section[:_NAME_WITHOUT_COPY]} ({copy})"
        spec, _ = lock_spec(job.owner, tree.number, tree.title)
        other = standing_at(spec, into) or spec.current
        if not other or (is_version(_rows(other), rows) and not spec.entries.filter(job=job).exists()):
            break
    draft = Draft(tree, rows, spec, standing_at(spec, into))
    enter(into, job, spec, draft.store(spec, Origin(held.source_name, lambda: held.source_id)))
    return tree.number


def _rows(revision: Revision) -> list[Row]:
    return rows_of(stored_issue(revision))
