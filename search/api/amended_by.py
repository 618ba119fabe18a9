"""`amendedBy`: the items of addenda that apply to a paragraph, wherever that paragraph is shown."""

from collections.abc import Iterable
from textwrap import shorten

from rest_framework import serializers

from search.api.links import paragraph_url
from search.api.rows import Row
from search.documents.amendments import Amendments, Link, item_name
from search.engine.results.hits import Hit
from search.extraction.addenda.actions import Action

# An item that quotes pages of new wording would be repeated with every paragraph under its target.
_LONGEST_TEXT = 1000


class AmendedBySerializer(serializers.Serializer):
    id = serializers.UUIDField(help_text="Of the item's paragraph in the addendum.")
    addendum = serializers.CharField()
    item = serializers.CharField()
    action = serializers.ChoiceField([action.value for action in Action])
    label = serializers.CharField(help_text="The place that it cites. Empty: the section.")  # type: ignore[assignment]
    text = serializers.CharField(required=False)
    set = serializers.CharField(allow_null=True)
    url = serializers.CharField()


def amended_by_field(*, required: bool = True) -> serializers.ListSerializer:
    return serializers.ListSerializer(
        child=AmendedBySerializer(), required=required, help_text="Addenda that change it. They govern."
    )


def amended_by(amendments: Amendments, owner_id: str, links: Iterable[Link]) -> list[Row]:
    """Oldest first."""
    return [
        {
            "id": item.id,
            "addendum": item.addendum.name,
            "item": item.number,
            "action": item.action.value,
            "label": label,
            "text": item.text if len(item.text) <= _LONGEST_TEXT else shorten(item.text, _LONGEST_TEXT),
            "set": item.addendum.set if amendments.shows_history(owner_id) else None,
            "url": paragraph_url(item.addendum.spec_id, item.id, revision=item.addendum.earlier_revision),
        }
        for item, label in links
    ]


def amended_by_of_row(amendments: Amendments, spec_id: str, paragraph_id: str) -> list[Row]:
    """A report's row gives the paragraphs under its own too, and so it takes their items."""
    owner_id, section = amendments.of_spec(spec_id)
    return _with_others(amendments, owner_id, section.on.get(paragraph_id), section.below.get(paragraph_id))


def amended_by_of_hit(amendments: Amendments, hit: Hit) -> list[Row]:
    """A heading's snippet shows the first paragraph below it, and so it takes that one's items too."""
    section = amendments.of_revision(hit.spec.owner.id, hit.spec.id)
    if not section.on:
        return []
    own, below = section.on.get(hit.uuid), section.first_below.get(hit.uuid)
    return _with_others(amendments, hit.spec.owner.id, own, below)


def _with_others(
    amendments: Amendments, owner_id: str, own: list[Link] | None, others: list[Link] | None
) -> list[Row]:
    links = {link.item: link for link in [*(others or ()), *(own or ())]}
    return amended_by(amendments, owner_id, sorted(links.values(), key=lambda link: link.item.order))


def amended_by_text(items: Iterable[Row]) -> str:
    """For a spreadsheet's cell."""
    return "\n".join(f"{item_name(item['addendum'], item['item'])}: {item['text']}" for item in items)
