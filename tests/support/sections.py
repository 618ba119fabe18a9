"""Storing a tree without a file."""

from django.db import transaction

from search.domain.tree import Section
from search.importing.ledger import enter, lock_spec, open_set, standing_at
from search.importing.revisions import Draft, Origin
from search.importing.sections import storable_rows
from search.models import DocumentSet, Owner, SetEntry
from search.models.turns import take_turn


def import_section(owner: Owner, section: Section, *, into: DocumentSet | None = None) -> SetEntry:
    """Put a tree into a set, by default a new one, with no file, no report and no hold."""
    rows = storable_rows(section)
    with transaction.atomic():
        take_turn([owner.pk], shared=True)
        into = into or open_set(owner)
        spec, is_new = lock_spec(owner, section.number, section.title)
        draft = Draft(section, rows, None if is_new else spec, standing_at(spec, into))
        return enter(into, None, spec, draft.store(spec, Origin()))
