from django.contrib import admin
from unfold.admin import ModelAdmin

from search.models import GlossaryEntry


@admin.register(GlossaryEntry)
class GlossaryAdmin(ModelAdmin):
    list_display = ["terms", "finds"]
    search_fields = ["terms", "also_finds"]

    @admin.display(description="also finds", ordering="also_finds")
    def finds(self, entry: GlossaryEntry) -> str:
        return entry.also_finds or "each other"
