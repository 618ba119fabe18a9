"""Listing the items of addenda, and attaching one by hand."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from rest_framework import serializers

from search.access import may_write
from search.api.links import paragraph_url
from search.api.owners import OwnerSerializer, ScopeInput, owner_json
from search.api.paging import BUDGET, Window, WindowInput, WindowMetaSerializer
from search.api.rows import Row
from search.documents.amendments import Amendments, LinkedItem, Status, Target
from search.documents.heads import section_heads
from search.documents.lookup import find_paragraph
from search.domain.section_numbers import canonical_division, canonical_section, division_of
from search.extraction.addenda.actions import Action
from search.importing.amendments import choose_targets
from search.models import Amendment, AmendmentEdit, Paragraph, Spec
from search.models.owners import OwnerRef
from search.scope import select_revisions
from specr.accounts.caller import Caller
from specr.api.operations import Reply, Tool, operation
from specr.database import read_snapshot
from specr.errors import InvalidInput, NotFound, NotPermitted, gone

MAX_TARGETS = 50
_EDITING_ACTIONS = [action.value for action in Action if action is not Action.NONE]


class AmendmentsInput(WindowInput, ScopeInput):
    addendum = serializers.CharField(required=False, max_length=200, help_text="Its name: Addendum 2.")
    status = serializers.ChoiceField(
        [status.value for status in Status], required=False, help_text="Only items with such a target."
    )


class TargetSerializer(serializers.Serializer):
    section = serializers.CharField()
    label = serializers.CharField(help_text="Empty for the whole section.")  # type: ignore[assignment]
    paragraphId = serializers.UUIDField(allow_null=True, help_text="Null if the place does not exist.")
    status = serializers.ChoiceField([status.value for status in Status])


class AmendmentSerializer(serializers.Serializer):
    id = serializers.UUIDField(help_text="Of the item's paragraph in the addendum.")
    addendum = serializers.CharField()
    item = serializers.CharField()
    text = serializers.CharField()
    action = serializers.ChoiceField([action.value for action in Action])
    set = serializers.CharField(allow_null=True)
    targets = TargetSerializer(many=True)
    edited = serializers.BooleanField(help_text="An editor chose its targets.")
    owner = OwnerSerializer()
    url = serializers.CharField()


class ItemInput(serializers.Serializer):
    id = serializers.UUIDField(source="item_id")


class AttachInput(ItemInput):
    targets = serializers.ListField(
        child=serializers.CharField(max_length=300),
        min_length=1,
        max_length=MAX_TARGETS,
        help_text="Each a paragraph's id, a citation such as 07 92 00 3.3.A, or a section number.",
    )
    action = serializers.ChoiceField(
        _EDITING_ACTIONS, required=False, help_text="By default it stays as read."
    )


def _item_json(amendments: Amendments, owner: OwnerRef, item: LinkedItem) -> Row:
    has_history = amendments.shows_history(owner.id)
    return {
        "id": item.id,
        "addendum": item.addendum.name,
        "item": item.number,
        "text": item.text,
        "action": item.action.value,
        "set": item.addendum.set if has_history else None,
        "targets": [
            {
                "section": target.section,
                "label": target.label,
                "paragraphId": target.paragraph_id
                if has_history or target.status is Status.ATTACHED
                else None,
                "status": target.status.value,
            }
            for target in item.targets
        ],
        "edited": item.is_edited,
        "owner": owner_json(owner),
        "url": paragraph_url(item.addendum.spec_id, item.id, revision=item.addendum.earlier_revision),
    }


@operation(
    path="amendments",
    input=AmendmentsInput,
    output=AmendmentSerializer(many=True),
    meta=WindowMetaSerializer(),
    tool=Tool("list_amendments", defaults=BUDGET),
    public=True,
)
@read_snapshot()
def list_amendments(
    *,
    caller: Caller,
    window: Window,
    section: str = "",
    division: str = "",
    addendum: str = "",
    status: str = "",
    **scope: Any,
) -> Reply:
    """List the items of addenda and bulletins, oldest first, with the paragraphs that each amends."""
    # An item may cite a section that is not there, so this is no filter on stored sections.
    if section and not (section := canonical_section(section) or ""):
        raise InvalidInput("Give a section number, such as 07 92 00.", "section")

    def is_wanted(target: Target) -> bool:
        in_division = not division or division_of(target.section) == canonical_division(division)
        return in_division and section in ("", target.section) and status in ("", target.status)

    addenda = section_heads(select_revisions(caller, **scope).filter(is_addendum=True))
    amendments = Amendments(caller, scope.get("set", ""))
    items = [
        (owner, item)
        for owner in dict.fromkeys(head.owner for head in addenda.values())
        for item in amendments.of_owner(owner.id).items
        if addendum.lower() in ("", item.addendum.name.lower())
        and (not (section or division or status) or any(map(is_wanted, item.targets)))
    ]
    rows = window.fill(_item_json(amendments, *found) for found in items[window.rows(len(items))])
    return Reply(rows, window.meta(len(items), len(rows), "items", "name a section"))


def _item_to_edit(caller: Caller, item_id: UUID) -> tuple[Spec, Action]:
    """Its addendum, locked so that a delete takes its turn, and what the item was read to do."""
    items = Amendment.objects.filter(paragraph_uuid=item_id, revision__in=select_revisions(caller))
    spec_id, action = items.values_list("revision__spec", "action").first() or (0, "")
    if not (addendum := Spec.objects.select_for_update(no_key=True).filter(pk=spec_id).first()):
        raise NotFound("No item of a current addendum has this id.", plain=gone("addendum item"))
    if not may_write(caller, addendum.owner):
        raise NotPermitted(f"You may not edit the amendments of this {addendum.owner.kind}.")
    return addendum, Action(action)


def _edited(caller: Caller, addendum: Spec, item_id: UUID) -> Reply:
    with read_snapshot():
        amendments, owner = Amendments(caller), addendum.owner.ref
        for item in amendments.of_owner(owner.id).items:
            if item.id == str(item_id):
                return Reply(_item_json(amendments, owner, item))
    raise NotFound("The addendum has just been undone, withdrawn or deleted.")


def _find_targets(caller: Caller, addendum: Spec, targets: Sequence[str]) -> list[tuple[str, str, str]]:
    scope: dict[str, Any] = {addendum.owner.kind: str(addendum.owner.pk)}
    sections = select_revisions(caller, **scope).filter(is_addendum=False)
    found = []
    for target in targets:
        try:
            head, position = find_paragraph(sections, target)
        except (InvalidInput, NotFound) as refusal:
            raise InvalidInput(f"{target}: {refusal}", "targets") from None
        paragraph = Paragraph.objects.get(revision=head.pk, position=position)
        if paragraph.hidden:
            raise InvalidInput(f"{target} is a note or hidden text, which cannot be amended.", "targets")
        found.append((head.number, paragraph.label, str(paragraph.uuid)))
    return list(dict.fromkeys(found))


@operation(
    path="amendments/{id}/attach", method="POST", input=AttachInput, output=AmendmentSerializer(), tool=None
)
def attach_amendment(*, caller: Caller, item_id: UUID, targets: list[str], action: str = "") -> Reply:
    """Attach an item to these paragraphs or sections, in place of those that it has."""
    with transaction.atomic():
        addendum, as_read = _item_to_edit(caller, item_id)
        chosen = Action(action) if action else Action.CHANGE if as_read is Action.NONE else as_read
        choose_targets(caller, addendum, item_id, chosen, _find_targets(caller, addendum, targets))
    return _edited(caller, addendum, item_id)


@operation(
    path="amendments/{id}/detach", method="POST", input=ItemInput, output=AmendmentSerializer(), tool=None
)
def detach_amendment(*, caller: Caller, item_id: UUID) -> Reply:
    """Take an item off all its paragraphs. It stays in the list, and in its addendum."""
    with transaction.atomic():
        addendum, _ = _item_to_edit(caller, item_id)
        choose_targets(caller, addendum, item_id, Action.NONE, [])
    return _edited(caller, addendum, item_id)


@operation(
    path="amendments/{id}/reset", method="POST", input=ItemInput, output=AmendmentSerializer(), tool=None
)
def reset_amendment(*, caller: Caller, item_id: UUID) -> Reply:
    """Forget an editor's choice, so that the item applies to the places that it cites."""
    with transaction.atomic():
        addendum, _ = _item_to_edit(caller, item_id)
        AmendmentEdit.objects.filter(item=item_id).delete()
    return _edited(caller, addendum, item_id)
