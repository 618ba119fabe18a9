"""Refusing a stale form: one that was opened before someone else changed what it edits."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.crypto import salted_hmac

from specr.errors import InvalidInput

VERSION_FIELD = "form_version"


def form_version(values: Any) -> str:
    """A form sends back this digest of the values that it showed."""
    return salted_hmac(VERSION_FIELD, repr(values), algorithm="sha256").hexdigest()


def refuse_stale(sent: Mapping[str, Any] | QueryDict, version: str) -> None:
    if sent.get(VERSION_FIELD) != version:
        raise InvalidInput(
            "This was changed after you opened the page, so nothing was saved."
            " Open the page again and repeat your change."
        )


class VersionedForm(forms.ModelForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        shown = {
            name: field.prepare_value(self.get_initial_for_field(field, name))
            for name, field in self.fields.items()
            if not field.disabled
        }
        self.current_version = form_version(
            {name: sorted(value) if isinstance(value, list) else value for name, value in shown.items()}
        )
        # A form that comes back with an error still shows the old values, so it keeps its old version.
        self.version = self.data.get(VERSION_FIELD, "") if self.is_bound else self.current_version
        self.is_stale = self.version != self.current_version

    def clean(self) -> dict[str, Any] | None:
        try:
            refuse_stale(self.data, self.current_version)
        except InvalidInput as refusal:
            self.add_error(None, str(refusal))
        return super().clean()
