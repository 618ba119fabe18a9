from importlib import import_module

import pytest
from django.apps import apps

from search.models import GlossaryEntry

ADD = "/admin/search/glossaryentry/add/"


def test_an_entry_added_in_admin_is_used_by_the_next_search(admin_client, rest, seed):
    seed("A. Provide a scupper.")
    assert rest.call("search_library", q="gargoyle").data == []
    assert admin_client.post(ADD, {"terms": "gargoyle", "also_finds": "scupper"}).status_code == 302
    assert len(rest.call("search_library", q="gargoyle").data) == 1
    assert "gargoyle" in admin_client.get("/admin/search/glossaryentry/", {"q": "scupper"}).text


@pytest.mark.parametrize(
    ("terms", "error"), [("alone", "two or more terms"), ("mud, ?", "no letter or digit")]
)
def test_an_entry_that_could_do_nothing_is_refused(admin_client, terms, error):
    assert error in admin_client.post(ADD, {"terms": terms}).text


def test_the_shipped_glossary_is_valid_and_knows_the_trade(rest, seed):
    # A test that commits empties every table after it.
    GlossaryEntry.objects.all().delete()
    import_module("search.migrations.0004_shipped_glossary").add_shipped_entries(apps, None)
    for entry in GlossaryEntry.objects.all():
        entry.full_clean()
    meanings = {
        "drywall": "gypsum board",
        "rebar": "reinforcing steel",
        "O&M": "operation and maintenance",
        "VFD": "variable frequency drive",
        "CMU": "concrete masonry units",
    }
    seed("\n".join(meanings.values()))
    assert {word: rest.call("search_library", q=word).data[0]["text"] for word in meanings} == meanings
    # Endings are ignored, so a term such as `tanking` would stand for a commoner word too.
    seed("Waterproofing, formwork, lean concrete and raceway.", "02 00 00")
    assert rest.call("search_library", q="tank shutter blinds trunk").meta["substitutions"] == []
