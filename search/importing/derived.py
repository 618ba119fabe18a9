"""The kinds of data that are derived from a section's text, each with a version.

Raise a kind's version whenever the same text would give other data, and stored sections are refreshed.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import Model

from search.domain.rows import Row
from search.domain.tree import Node, Section
from search.extraction.cross_references import find_references
from search.extraction.registers import find_register_items
from search.extraction.standards import find_standards
from search.extraction.unedited import find_leftovers
from search.importing.amendments import write_items
from search.importing.bulk import copy_into
from search.importing.paragraphs import Issue, rows_of, write_paragraphs
from search.importing.submittal_numbers import number_submittals
from search.models import (
    CrossReference,
    DerivedVersions,
    RegisterEntry,
    Revision,
    StandardCitation,
    UneditedParagraph,
)
from search.models.revision import RevisionDigest
from specr.encoding import to_json


class StoredSection(NamedTuple):
    revision: Revision
    tree: Section
    issue: Issue
    # It has just been stored, so nothing derived from it is there to replace.
    is_new: bool = False


@dataclass(frozen=True)
class Derivation:
    version: int
    # Replaces the section's data of this kind. None for what is written with the paragraphs themselves.
    write: Callable[[StoredSection], None] | None = None
    needs_tags: bool = False


def findings(
    model: type[Model],
    extract: Callable[[Sequence[Node], Sequence[str]], Sequence[Any]],
    complete: Callable[[Revision, Issue, Sequence[Any]], None] | None = None,
) -> Callable[[StoredSection], None]:
    """A writer for an extractor whose results have the fields of the model, apart from the paragraph's.

    `complete` fills in the fields that depend on what is already stored.
    """
    copied = ["revision", "paragraph_uuid", "label", "hidden"]
    own = [field.name for field in model._meta.concrete_fields if field.name not in copied]
    values = attrgetter(*own)

    def write(section: StoredSection) -> None:
        kinds = [row.article_kind for row in rows_of(section.issue)[1:]]
        results = extract(list(section.tree.walk()), kinds)
        if complete:
            complete(section.revision, section.issue, results)
        rows, key = [], section.revision.pk
        for found in results:
            row, uuid = section.issue[found.position]
            rows.append((key, uuid, row.label, row.hidden, *values(found)))
        if not section.is_new:
            model._default_manager.filter(revision=section.revision).delete()
        if rows:
            copy_into(model, [*copied, *own], rows)

    return write


def _digest(section: StoredSection) -> None:
    # Pages are left out, since a paragraph that slid onto the next one has not changed.
    text = [(row if row.page is None else row._replace(page=None)).content for row in rows_of(section.issue)]
    record = RevisionDigest(revision=section.revision, digest=sha256(to_json(text)).hexdigest())
    RevisionDigest.objects.bulk_create(
        [record], update_conflicts=True, unique_fields=["revision"], update_fields=["digest"]
    )


DERIVATIONS = {
    # Version 0.1.0 stored no tags; they come from the source file.
    "tags": Derivation(1, needs_tags=True),
    # Labels, PARTs, heading paths and article kinds.
    "outline": Derivation(2),
    # The search vectors and all that the triggers make of them.
    "index": Derivation(1),
    "digest": Derivation(1, _digest),
    "standards": Derivation(2, findings(StandardCitation, find_standards), needs_tags=True),
    "references": Derivation(1, findings(CrossReference, find_references), needs_tags=True),
    "registers": Derivation(
        2, findings(RegisterEntry, find_register_items, number_submittals), needs_tags=True
    ),
    # The items of an addendum. Where they apply is worked out when they are read.
    "amendments": Derivation(1, lambda section: write_items(section.revision, section.tree, section.issue)),
    "unedited": Derivation(2, findings(UneditedParagraph, lambda nodes, kinds: find_leftovers(nodes))),
}


def stored_versions(revision: Revision) -> dict[str, int]:
    return DerivedVersions.objects.filter(revision=revision).values_list("versions", flat=True).first() or {}


def is_due(name: str, versions: Mapping[str, int]) -> bool:
    """A later version is left alone, so that hosts do not undo each other's work during an upgrade."""
    return versions.get(name, 0) < DERIVATIONS[name].version


def derive(section: StoredSection, versions: Mapping[str, int], *, has_tags: bool = True) -> None:
    """Make what is missing or old in `versions`. Without tags, whatever needs them stays as it is."""
    made = {}
    for name, derivation in DERIVATIONS.items():
        if is_due(name, versions) and (has_tags or not derivation.needs_tags):
            if derivation.write:
                derivation.write(section)
            made[name] = derivation.version
    if made:
        record = DerivedVersions(revision=section.revision, versions={**versions, **made})
        DerivedVersions.objects.bulk_create(
            [record], update_conflicts=True, unique_fields=["revision"], update_fields=["versions"]
        )


def refresh(
    section: StoredSection, rows: list[Row], versions: Mapping[str, int], *, has_tags: bool = True
) -> None:
    """Bring up to date a section whose text stays as it is, given its tree's rows. Hold the spec's lock."""
    revision, tree, stored = section.revision, section.tree, section.issue
    issue = {row.position: (row, stored[row.position][1]) for row in rows}
    if issue != stored or is_due("index", versions):
        write_paragraphs(revision, issue, replace=True)
    # Everything else is made from these rows.
    derive(StoredSection(revision, tree, issue), versions if issue == stored else {}, has_tags=has_tags)
