"""Where the items of a library's or project's addenda apply.

That follows from the stored items, editors' choices and the sets' entries. It is worked out when first asked
for, and cached until one of those changes, so that no import, undo or delete can leave a link out of date.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from django.db.models import Q, TextField
from django.db.models.functions import Cast

from search.access import own_owners
from search.documents.amended_text import Anchor, Issued, find_anchors, find_paragraph, follow, read_text
from search.engine.index.cache import cached
from search.engine.index.selection import State, read_state
from search.extraction.addenda.actions import Action
from search.extraction.addenda.items import Item
from search.extraction.addenda.places import Place, places_from_json
from search.extraction.addenda.revised_items import with_earlier_places
from search.extraction.addenda.targets import Contents
from search.models import Amendment, AmendmentEdit, Library, SetEntry, Spec
from search.scope import select_revisions
from specr.accounts.caller import Caller

_LINK_BYTES = 150


class Status(StrEnum):
    ATTACHED = "attached"
    # The item adds a paragraph of this label, and is shown on the one above it.
    NEW = "new"
    UNRESOLVED = "unresolved"
    # A later re-issue has changed the paragraph, or withdrawn its section.
    SUPERSEDED = "superseded"


class Target(NamedTuple):
    section: str
    label: str
    status: Status = Status.UNRESOLVED
    spec_id: str | None = None
    paragraph_id: str | None = None


class Addendum(NamedTuple):
    name: str
    spec_id: str
    set: str
    order: int
    # Its revision, if that is no longer the current one.
    earlier_revision: int | None


@dataclass(slots=True, eq=False)
class LinkedItem:
    id: str
    addendum: Addendum
    number: str
    text: str
    action: Action
    is_edited: bool
    # Its place among the items of all addenda.
    order: int
    targets: list[Target] = field(default_factory=list)


def item_name(addendum: str, number: str) -> str:
    """ "Addendum 2, item 4.a"."""
    if not number:
        return addendum
    return f"{addendum}, {number}" if number.lower().startswith("item") else f"{addendum}, item {number}"


class Link(NamedTuple):
    """An item, on a paragraph that it cites or on one under that."""

    item: LinkedItem
    # Of the place that it cites: empty for the whole section.
    label: str


@dataclass(slots=True)
class SectionLinks:
    """By the paragraph's id."""

    on: dict[str, list[Link]] = field(default_factory=dict)
    # The items of the paragraphs under it.
    below: dict[str, list[Link]] = field(default_factory=dict)
    # For a heading: those of the first paragraph under it.
    first_below: dict[str, list[Link]] = field(default_factory=dict)


@dataclass(slots=True)
class OwnerLinks:
    items: list[LinkedItem] = field(default_factory=list)
    by_revision: dict[int, SectionLinks] = field(default_factory=dict)
    # The revision of each spec that stands.
    revisions: dict[str, int] = field(default_factory=dict)
    nbytes: int = 0


class Amendments:
    """Those that stand now, or that stood once `set` was in. Use it inside one `read_snapshot`.

    Ask it only about libraries and projects whose text the caller has already been given.
    """

    def __init__(self, caller: Caller, set: str | None = "", state: State | None = None) -> None:
        self._caller, self._set, self._state = caller, set or "", state or read_state(caller)
        self._kinds = _amended_owners(self._state.amendments) if self._state.amendments else {}
        self._links: dict[str, OwnerLinks] = {}
        self._spec_owners: dict[str, str] | None = None

    def of_owner(self, owner_id: str) -> OwnerLinks:
        if owner_id not in self._kinds:
            return _NO_ITEMS
        if owner_id not in self._links:
            self._links[owner_id] = _link(
                self._caller, self._state, self._kinds[owner_id], owner_id, self._set
            )
        return self._links[owner_id]

    def of_revision(self, owner_id: str, revision: int) -> SectionLinks:
        return self.of_owner(owner_id).by_revision.get(revision, _NO_LINKS)

    def of_spec(self, spec_id: str) -> tuple[str, SectionLinks]:
        """With its owner's id, for the rows of reports, which name neither that nor a revision."""
        if self._spec_owners is None:
            self._spec_owners = _owners_of_specs(self._state, tuple(self._kinds)) if self._kinds else {}
        owner_id = self._spec_owners.get(spec_id, "")
        return owner_id, self.of_revision(owner_id, self.of_owner(owner_id).revisions.get(spec_id, 0))

    def shows_history(self, owner_id: str) -> bool:
        """Making a library public opens what it says now, amendments included, but not its sets."""
        return self._kinds[owner_id] == "project" or owner_id in _own_libraries(self._caller, self._state)


_NO_ITEMS, _NO_LINKS = OwnerLinks(), SectionLinks()


@cached(lambda version: version)
def _amended_owners(version: str) -> dict[str, str]:
    """The kind of each library and project that has an addendum, by its id."""
    addenda = Spec.objects.filter(revisions__in=Amendment.objects.values("revision")).order_by()
    owners = addenda.values_list("library", "project").distinct()
    return {str(library or project): "library" if library else "project" for library, project in owners}


@cached(lambda state, owner_ids: (state.specs, state.amendments))
def _owners_of_specs(state: State, owner_ids: tuple[str, ...]) -> dict[str, str]:
    specs = Spec.objects.filter(Q(library__in=owner_ids) | Q(project__in=owner_ids)).order_by()
    rows = specs.values_list("uuid", "library", "project")
    return {str(spec_id): str(library or project) for spec_id, library, project in rows}


@cached(lambda caller, state: state.visible_owners)
def _own_libraries(caller: Caller, state: State) -> frozenset[str]:
    return frozenset(map(str, own_owners(caller, Library).values_list("pk", flat=True)))


@cached(lambda caller, state, kind, owner_id, set: (state.specs, state.amendments, owner_id, set))
def _link(caller: Caller, state: State, kind: str, owner_id: str, set: str) -> OwnerLinks:
    scope: dict[str, Any] = {kind: owner_id, "set": set}
    standing = select_revisions(caller, **scope).values_list(Cast("spec__uuid", TextField()), "pk")
    return _Linker(kind, owner_id, dict(standing)).link(is_current=not set)


class _Linker:
    def __init__(self, kind: str, owner_id: str, standing: dict[str, int]) -> None:
        self._kind, self._owner_id = kind, owner_id
        self._links = OwnerLinks(revisions=standing)
        self._histories: dict[str, list[Issued]] = defaultdict(list)
        self._spec_ids: dict[str, str] = {}
        self._addenda: dict[int, Addendum] = {}
        self._contents = Contents(self._read_ledger())

    def _read_ledger(self) -> dict[str, str]:
        """Returns each section's title."""
        entries = SetEntry.objects.filter(**{f"set__{self._kind}": self._owner_id}).in_force()
        rows = entries.exclude(revision=None).values_list(
            "set__name",
            "spec__section",
            Cast("spec__uuid", TextField()),
            "revision",
            "revision__title",
            "revision__is_addendum",
            "revision__index__version",
            "spec__current",
        )
        orders: dict[str, int] = {}
        titles = {}
        for set_name, number, spec_id, revision, title, is_addendum, version, current in rows:
            order = orders.setdefault(set_name, len(orders))
            if not is_addendum:
                self._histories[number].append(Issued(order, revision, version))
                self._spec_ids[number], titles[number] = spec_id, title
            elif self._links.revisions.get(spec_id) == revision:
                # Imported again unchanged, it still belongs to the set that first had it.
                earlier = None if revision == current else revision
                self._addenda.setdefault(revision, Addendum(number, spec_id, set_name, order, earlier))
        return titles

    def link(self, *, is_current: bool) -> OwnerLinks:
        # Within a set, "Addendum 9" stands before "Addendum 10", whichever was written first.
        in_order = sorted(
            self._addenda.items(), key=lambda pair: (pair[1].order, len(pair[1].name), pair[1].name)
        )
        stored: dict[int, list[Amendment]] = {revision: [] for revision, _ in in_order}
        for row in Amendment.objects.filter(revision__in=stored).order_by("position"):
            stored[row.revision_id].append(row)
        items = with_earlier_places(
            {self._addenda[key].name: list(map(_item, rows)) for key, rows in stored.items()}
        )
        edited = AmendmentEdit.objects.filter(**{f"addendum__{self._kind}": self._owner_id})
        edits = {edit.item: edit for edit in edited}
        for revision, addendum in in_order:
            for row, item in zip(stored[revision], items[addendum.name], strict=True):
                edit = edits.get(row.paragraph_uuid)
                action = Action(edit.action) if edit else item.action
                linked = LinkedItem(
                    str(row.paragraph_uuid),
                    addendum,
                    item.number,
                    item.text,
                    action,
                    bool(edit),
                    len(self._links.items),
                )
                anchors = self._chosen(edit, addendum) if edit else self._cited(item, addendum)
                for number, anchor in dict.fromkeys(anchors):
                    linked.targets.append(self._attach(linked, number, anchor, is_current=is_current))
                # What it cites may prove to be no section's title, or an addendum that is not here.
                linked.action = action if linked.targets else Action.NONE
                self._links.items.append(linked)
                self._links.nbytes += len(item.text) + 5 * _LINK_BYTES
        return self._links

    def _cited(self, item: Item, addendum: Addendum) -> list[tuple[str, Anchor]]:
        anchors = []
        for place in item.places:
            if number := self._contents.find(place):
                found = find_anchors(self._histories[number], addendum.order, place.path, item.action)
                anchors += [(number, anchor) for anchor in found]
            elif place.section or place.path.label:
                anchors.append((place.section or place.title, Anchor(place.path.label)))
        return anchors

    def _chosen(self, edit: AmendmentEdit, addendum: Addendum) -> list[tuple[str, Anchor]]:
        return [
            (number, find_paragraph(self._histories.get(number, []), addendum.order, paragraph_id, label))
            for number, label, paragraph_id in edit.targets
        ]

    def _attach(self, item: LinkedItem, number: str, anchor: Anchor, *, is_current: bool) -> Target:
        spec_id = self._spec_ids.get(number)
        if not anchor.row:
            return Target(number, anchor.label, Status.UNRESOLVED, spec_id)
        history = self._histories[number]
        followed = follow(history, anchor, item.action)
        shown = dict(zip(history[anchor.at :], followed, strict=False))
        revisions = {issued.revision: (issued, ids) for issued, ids in shown.items()}
        if is_current and anchor.at + len(followed) < len(history):
            # Text that returns in a still later re-issue is issued afresh.
            revisions.pop(history[-1].revision, None)
        for issued, ids in revisions.values():
            self._show(Link(item, anchor.label), issued, ids)
        stands = self._links.revisions.get(spec_id or "") in revisions
        is_ahead = (
            spec_id not in self._links.revisions and not is_current and history[0].order > item.addendum.order
        )
        if anchor.is_parent:
            return Target(
                number, anchor.label, Status.NEW if stands or is_ahead else Status.SUPERSEDED, spec_id
            )
        status = Status.ATTACHED if stands or is_ahead else Status.SUPERSEDED
        return Target(number, anchor.label, status, spec_id, anchor.row.id)

    def _show(self, link: Link, issued: Issued, ids: list[str]) -> None:
        section, text = self._links.by_revision.setdefault(issued.revision, SectionLinks()), read_text(issued)
        for paragraph_id in ids:
            links = section.on.setdefault(paragraph_id, [])
            if not links or links[-1].item is not link.item:
                links.append(link)
        for ancestor, is_first in text.above(text.by_id[ids[0]]):
            section.below.setdefault(ancestor, []).append(link)
            if is_first:
                section.first_below.setdefault(ancestor, []).append(link)
        self._links.nbytes += _LINK_BYTES * len(ids)


def _item(row: Amendment) -> Item:
    places: list[Place] = places_from_json(row.places)
    revises = (row.revises[0], row.revises[1]) if row.revises else None
    return Item(row.position, row.number, row.text, Action(row.action), places, revises)
