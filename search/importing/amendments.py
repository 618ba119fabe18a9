"""Stores an addendum's items, and the targets that an editor chooses for one."""

from collections.abc import Sequence
from uuid import UUID

from search.domain.tree import Section
from search.extraction.addenda.actions import Action
from search.extraction.addenda.places import places_json
from search.importing.paragraphs import Issue
from search.models import Amendment, AmendmentEdit, Revision, Spec
from specr.accounts.caller import Caller


def write_items(revision: Revision, tree: Section, issue: Issue) -> None:
    if not revision.is_addendum:
        return
    # Its patterns take a tenth of a second to compile, and few imports hold an addendum.
    from search.extraction.addenda.items import find_items

    Amendment.objects.filter(revision=revision).delete()
    Amendment.objects.bulk_create(
        Amendment(
            revision=revision,
            position=item.position,
            paragraph_uuid=issue[item.position][1],
            number=item.number,
            text=item.text,
            action=item.action,
            places=places_json(item.places),
            revises=item.revises,
        )
        for item in find_items(tree)
    )


def choose_targets(
    caller: Caller, addendum: Spec, item: UUID, action: Action, targets: Sequence[tuple[str, str, str]]
) -> None:
    """Each target is a section, a label and a paragraph's id. They take the place of those that it cites."""
    edit = AmendmentEdit(addendum=addendum, item=item, action=action, targets=targets, edited_by_id=caller.pk)
    AmendmentEdit.objects.bulk_create(
        [edit],
        update_conflicts=True,
        unique_fields=["item"],
        update_fields=["action", "targets", "edited_by", "edited_at"],
    )
