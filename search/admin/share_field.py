"""A form field with Read and Edit boxes for each possible share of one library, project, user or group."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django import forms
from django.db.models import Model
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from search.models import Share

_SIDES = ("library", "project", "user", "group")


class ShareRow(NamedTuple):
    """The other side of a share: a user or group on a project's form, and the reverse."""

    side: str
    id: str
    name: str
    note: str = ""

    @property
    def key(self) -> str:
        return f"{self.side}:{self.id}"


def shares_of(subject: Model | None) -> dict[str, Share]:
    """By the key of the other side."""
    if subject is None:
        return {}
    own_side = str(subject._meta.model_name)
    return {
        f"{side}:{key}": share
        for share in Share.objects.filter(**{own_side: subject})
        for side in _SIDES
        if side != own_side and (key := getattr(share, f"{side}_id"))
    }


class ShareTable(forms.CheckboxSelectMultiple):
    rows: list[ShareRow]

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        ticked = set(value or ())
        rows = [
            row._asdict()
            | {"key": row.key}
            | {level: f"{row.key}:{level}" in ticked for level in ("read", "edit")}
            for row in self.rows
        ]
        rows.sort(key=lambda row: not (row["read"] or row["edit"]))
        return render_to_string("search/parts/share_table.html", {"name": name, "rows": rows})


class ShareField(forms.MultipleChoiceField):
    """Its values are `side:id:read` and `side:id:edit`. Edit includes Read."""

    widget = ShareTable

    def __init__(self, rows: Iterable[ShareRow], shares: Mapping[str, Share], **options: Any) -> None:
        self.rows = list(rows)
        choices = [(f"{row.key}:{level}", row.name) for row in self.rows for level in ("read", "edit")]
        initial = [
            f"{row.key}:{level}"
            for row in self.rows
            if row.key in shares
            for level in ("read", "edit")[: 1 + shares[row.key].may_edit]
        ]
        super().__init__(choices=choices, initial=initial, required=False, **options)
        self.error_messages["invalid_choice"] = "One that you chose is no longer there. Check the list."
        self.widget.rows = self.rows

    def save(self, subject: Model, values: Iterable[str]) -> list[Share]:
        """Only the rows on offer change. Returns the edit shares among them."""
        ticked, stored, edit_shares = set(values), shares_of(subject), []
        for row in self.rows:
            may_edit, share = f"{row.key}:edit" in ticked, stored.get(row.key)
            if may_edit or f"{row.key}:read" in ticked:
                if not share or share.may_edit != may_edit:
                    sides: dict[str, Any] = {str(subject._meta.model_name): subject, f"{row.side}_id": row.id}
                    share, _ = Share.objects.update_or_create(**sides, defaults={"may_edit": may_edit})
                edit_shares += [share] * may_edit
            elif share:
                share.delete()
        return edit_shares
