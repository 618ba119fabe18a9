"""Numbers the rows of a section's log. A row keeps its number, and no other row ever gets it."""

from collections.abc import Iterable

from search.extraction.article_kinds import ArticleKind
from search.extraction.registers import RegisterItem
from search.extraction.submittals.numbering import LoggedRow, earlier_numbers
from search.importing.paragraphs import Issue
from search.models import Revision, Spec, SubmittalCounter
from specr.database import fetch_rows

_NUMBERED = f"""
SELECT revision_id, {", ".join(LoggedRow._fields)} FROM search_registerentry
WHERE revision_id = ANY (ARRAY(SELECT id FROM search_revision WHERE spec_id = %(spec)s))
  AND number IS NOT NULL
ORDER BY revision_id <> %(own)s, revision_id <> (SELECT current_id FROM search_spec WHERE id = %(spec)s),
         revision_id DESC, position
"""


def number_submittals(revision: Revision, issue: Issue, items: Iterable[RegisterItem]) -> None:
    """Call it with the spec's lock, and before the revision's old entries are deleted."""
    submittals = [item for item in items if item.kind == ArticleKind.SUBMITTALS]
    if not submittals:
        return
    rows = []
    for item in submittals:
        paragraph, uuid = issue[item.position]
        rows.append(LoggedRow(uuid, paragraph.label, item.type, item.item, item.text))
    numbers = earlier_numbers(rows, *_numbered_rows(revision))
    unused = iter(_take_numbers(revision.spec, numbers.count(None)))
    for item, number in zip(submittals, numbers, strict=True):
        item.number = number or next(unused)


def _numbered_rows(revision: Revision) -> tuple[list[LoggedRow], list[LoggedRow]]:
    """Those that it follows (its own, when it is reindexed), and those of other revisions, even undone."""
    stored = fetch_rows(_NUMBERED, {"spec": revision.spec_id, "own": revision.pk}, prepared=False)
    previous: list[LoggedRow] = []
    older: list[LoggedRow] = []
    first = None
    for of_revision, *fields in stored:
        first = first or of_revision
        (previous if of_revision == first else older).append(LoggedRow(*fields))
    return previous, older


def _take_numbers(spec: Spec, count: int) -> range:
    if not count:
        return range(0)
    owner = "library_id" if spec.library_id else "project_id"
    [(last,)] = fetch_rows(
        f"INSERT INTO {SubmittalCounter._meta.db_table} AS counter ({owner}, section, last)"
        f" VALUES (%s, %s, %s) ON CONFLICT ({owner}, section)"
        " DO UPDATE SET last = counter.last + excluded.last RETURNING last",
        [getattr(spec, owner), spec.section, count],
    )
    return range(last - count + 1, last + 1)
