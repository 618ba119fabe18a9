"""The base of every model's admin pages."""

from typing import Any

from django import forms
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from unfold import admin

from specr.admin_forms import VersionedForm
from specr.database import take_lock
from specr.errors import InvalidInput, NotFound, gone


class ModelAdmin(admin.ModelAdmin):
    """Refuses a stale form. A `Refusal` that any hook raises undoes the request and is shown as a page."""

    change_form_before_template = "admin/form_version.html"

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **options: Any
    ) -> type[forms.ModelForm]:
        form = super().get_form(request, obj, change=change, **options)
        return type(form.__name__, (VersionedForm, form), {}) if obj else form

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        found = super().get_object(request, object_id, from_field)
        if found and request.method == "POST" and transaction.get_connection().in_atomic_block:
            # Of two forms that are saved at once, the second must be compared with what the first wrote.
            take_lock(f"{self.opts.label} {found.pk}")
            found = super().get_object(request, object_id, from_field)
        if not found:
            # Django's own message shows the id.
            raise NotFound(gone(str(self.opts.verbose_name)))
        return found

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.method != "POST":
            return super().changelist_view(request, extra_context)
        try:
            for key in request.POST.getlist(ACTION_CHECKBOX_NAME):
                self.opts.pk.to_python(key)
        except ValidationError:
            raise InvalidInput("The selection cannot be read. Open the list and select again.") from None
        with transaction.atomic():
            return super().changelist_view(request, extra_context)

    def formfield_for_dbfield(self, db_field: models.Field, request: HttpRequest, **options: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **options)
        if field and isinstance(db_field, models.DateTimeField):
            field.help_text = f"{field.help_text} The time zone is {timezone.get_current_timezone_name()}."
        return field
