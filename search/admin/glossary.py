from django import forms
from django.contrib import admin

from search.engine.query.glossary import why_unusable
from search.models import GlossaryEntry
from search.models.glossary import listed_terms
from specr.admin_models import ModelAdmin


class GlossaryEntryForm(forms.ModelForm):
    def clean_terms(self) -> str:
        return _usable(self.cleaned_data["terms"])

    def clean_also_finds(self) -> str:
        return _usable(self.cleaned_data["also_finds"])


def _usable(text: str) -> str:
    # The model explains a term with no letter or digit.
    terms = [term for term in listed_terms(text) if any(map(str.isalnum, term))]
    if reasons := list(filter(None, map(why_unusable, terms))):
        raise forms.ValidationError(reasons)
    return text


@admin.register(GlossaryEntry)
class GlossaryAdmin(ModelAdmin):
    form = GlossaryEntryForm
    list_display = ["terms", "finds"]
    search_fields = ["terms", "also_finds"]
    search_help_text = "Word or phrase"

    @admin.display(description="also finds", ordering="also_finds")
    def finds(self, entry: GlossaryEntry) -> str:
        return entry.also_finds or "each other"
