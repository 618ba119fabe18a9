import re

import pgtrigger
from django.core.exceptions import ValidationError
from django.db import models

from search.models.triggers import new_cache_version

_ANY_WRITE = pgtrigger.Insert | pgtrigger.Update | pgtrigger.Delete | pgtrigger.Truncate
# The comma of 4,000 separates nothing.
_SEPARATOR = re.compile(r"[;\n]|,(?!(?<=\d,)\d{3}\b)")


class GlossaryEntry(models.Model):
    """Trade words, applied to queries. The index holds none of this, so an edit needs no rebuild."""

    terms = models.CharField(
        max_length=500,
        help_text="The words that people type, separated by commas, such as: drywall, sheetrock. "
        "If you leave the next field empty, each of them finds the others.",
    )
    also_finds = models.CharField(
        max_length=500,
        blank=True,
        help_text="The words that specifications use, separated by commas, such as: gypsum board. "
        "A search for one of the terms above also finds these, but not the other way round.",
    )

    class Meta:
        ordering = ["terms", "id"]
        verbose_name_plural = "glossary entries"
        triggers = [new_cache_version("glossary", _ANY_WRITE)]

    def __str__(self) -> str:
        return f"{self.terms} → {self.also_finds}" if self.also_finds else self.terms

    def clean(self) -> None:
        for field in ("terms", "also_finds"):
            for term in listed_terms(getattr(self, field)):
                if not any(map(str.isalnum, term)):
                    raise ValidationError({field: f"{term!r} has no letter or digit to search for."})
        if self.terms and not self.pairs():
            raise ValidationError({"terms": "Give two or more terms here, or say below what this one finds."})

    def pairs(self) -> list[tuple[str, str]]:
        """Each term with each other term that it finds."""
        terms = listed_terms(self.terms)
        found = listed_terms(self.also_finds) or terms
        return [(term, other) for term in terms for other in found if other != term]


class ShippedGlossaryEntry(models.Model):
    """An entry as SpecR shipped it. If no glossary entry equals it, a user has edited or deleted it."""

    terms = models.TextField()
    also_finds = models.TextField(blank=True)
    installed = models.BooleanField(default=True, help_text="False if a user's entry or edit stood instead.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.terms


def listed_terms(text: str) -> list[str]:
    return [term.strip() for term in _SEPARATOR.split(text) if term.strip()]
