import hashlib

import pytest
from django.core.management import call_command

from search.importing.derived import DERIVATIONS
from search.models import CrossReference, Paragraph, RegisterEntry, StandardCitation, UneditedParagraph
from search.models.revision import RevisionDigest
from specr.database import fetch_rows
from tests.search.extraction.addenda.samples import SAMPLES, as_text, load, read_items

# For each kind, its version and a digest of what that version makes of the samples.
PINNED = {
    "tags": (1, "46a90917d312"),
    "outline": (2, "752c7eb5be09"),
    "index": (1, "cb7c7c5070ae"),
    "digest": (1, "c49e61e6bcb5"),
    "standards": (2, "f130fe1bdf6a"),
    "references": (1, "5981f9057064"),
    "registers": (2, "1bd0e9af6fd0"),
    "amendments": (1, "60c86c5a69ea"),
    "unedited": (2, "0aa9a6ba9214"),
}
FINDINGS = {
    "standards": StandardCitation,
    "references": CrossReference,
    "registers": RegisterEntry,
    "unedited": UneditedParagraph,
}
PARAGRAPH_FIELDS = {"tags": ["tags"], "outline": ["label", "part", "path", "section_title", "article_kind"]}


def output(kind):
    if kind == "index":
        # The code rather than its result, since stems differ between versions of PostgreSQL.
        return fetch_rows("SELECT prosrc FROM pg_proc WHERE starts_with(proname, 'specr_')")
    if kind == "amendments":
        # The samples hold no addendum.
        return [item for path in SAMPLES for item in read_items(*as_text(load(path)[0]))]
    if kind == "digest":
        return RevisionDigest.objects.values_list("digest")
    if kind in PARAGRAPH_FIELDS:
        return Paragraph.objects.values_list("revision__spec__section", "position", *PARAGRAPH_FIELDS[kind])
    names = [field.name for field in FINDINGS[kind]._meta.concrete_fields]
    names = sorted(set(names) - {"revision", "paragraph_uuid"})
    return FINDINGS[kind].objects.values_list("revision__spec__section", *names)


@pytest.mark.django_db
def test_other_output_needs_another_version():
    call_command("samples")
    found = {}
    for kind, derivation in DERIVATIONS.items():
        rows = sorted(map(repr, output(kind)))
        assert rows, f"The samples give no {kind}."
        found[kind] = (derivation.version, hashlib.sha256("".join(rows).encode()).hexdigest()[:12])
    assert found == PINNED, (
        "Raise the kind's version in DERIVATIONS, so that stored sections follow, and then pin it here."
        " If only the samples or their reader changed, pin the new digest alone."
    )
