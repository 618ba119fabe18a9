"""A section's stored paragraphs."""

from uuid import UUID

from search.domain.rows import Row
from search.importing.bulk import copy_into
from search.models import Paragraph, Revision

# A section's rows by position, with their UUIDs.
Issue = dict[int, tuple[Row, UUID]]


def stored_issue(revision: Revision) -> Issue:
    stored = revision.paragraphs.order_by("position").values_list("uuid", *Row._fields)
    return {values[1]: (Row._make(values[1:]), values[0]) for values in stored}


def rows_of(issue: Issue) -> list[Row]:
    return [row for row, _ in issue.values()]


def write_paragraphs(revision: Revision, issue: Issue, *, replace: bool) -> None:
    """The database indexes them as they are written."""
    if replace:
        revision.paragraphs.all().delete()
    key = revision.pk
    copy_into(
        Paragraph, ["revision", "uuid", *Row._fields], ((key, uuid, *row) for row, uuid in issue.values())
    )
