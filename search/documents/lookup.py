"""Finding the one spec or paragraph that an id, a section number or a citation names."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils.text import Truncator

from search.documents.heads import SectionHead, section_heads
from search.domain.citations import split_citation
from search.domain.section_numbers import canonical_section
from search.engine.places import find_places
from search.models import Paragraph, Revision
from search.models.namesakes import distinct_names
from search.scope import CHOICES_LISTED, as_uuid
from specr.errors import ChoiceNeeded, InvalidInput, NotFound, gone


def find_spec(revisions: QuerySet[Revision], id_or_number: str) -> SectionHead:
    uuid, number = as_uuid(id_or_number), canonical_section(id_or_number) or id_or_number
    heads = list(
        section_heads(
            revisions.filter(spec__uuid=uuid) if uuid else revisions.filter(spec__section=number)
        ).values()
    )
    if len(heads) > 1:
        raise ambiguous("id", number, heads)
    if not heads and uuid:
        raise NotFound("No spec has this id.", plain=gone("section"))
    if not heads:
        raise NotFound(_no_section(revisions, number))
    return heads[0]


def find_paragraph(revisions: QuerySet[Revision], id_or_citation: str) -> tuple[SectionHead, int]:
    """The spec, and the paragraph's position in it."""
    if uuid := as_uuid(id_or_citation):
        positions = dict(Paragraph.objects.filter(uuid=uuid).values_list("revision", "position"))
        for head in section_heads(revisions.filter(pk__in=positions)).values():
            return head, positions[head.pk]
        raise NotFound("No paragraph has this id.", plain=gone("paragraph"))
    labels = split_citation(id_or_citation)
    heads = section_heads(revisions.filter(spec__section__in=labels))
    if not heads:
        numbers = [number for number in labels if canonical_section(number)]
        if numbers:
            raise NotFound(_no_section(revisions, numbers[0]))
        example = "a citation such as 07 92 00 2.1.1"
        raise InvalidInput(f"Give a paragraph's id, or {example}.", "id", plain=f"Give {example}.")
    number = next(number for number in labels if any(head.number == number for head in heads.values()))
    found = [head for head in heads.values() if head.number == number]
    if len(found) > 1:
        raise ambiguous("id", number, found)
    return found[0], find_label(found[0], labels[number], "id")


def find_label(head: SectionHead, label: str, field: str) -> int:
    """The position of the paragraph that a label such as `1.03 C.1`, or a heading's words, name."""
    places = find_places({head.pk: head.title}, label)
    numbered = [place for place in places if place.is_numbered] or places[:1]
    if not numbered:
        raise NotFound(f"Section {head.number} has no paragraph {label}. Its outline lists the articles.")
    if len(numbered) > 1:
        alike = Paragraph.objects.filter(id__in=[place.id for place in numbered[:CHOICES_LISTED]])
        choices = {str(one.uuid): f"{one.label} {_start(one.text)}" for one in alike.order_by("position")}
        problem, advice = f"{head.number} has {label} more than once", "give get_paragraph one of the ids"
        raise ChoiceNeeded(problem, field, choices, advice=advice, unlisted=len(numbered) - len(choices))
    return numbered[0].position


def _start(text: str) -> str:
    return Truncator(text).chars(60)


def ambiguous(field: str, number: str, heads: Sequence[SectionHead]) -> ChoiceNeeded:
    problem, advice = f"Section {number} is in several places", "add libraryId or projectId"
    owners = distinct_names(head.owner for head in heads[:CHOICES_LISTED])
    return ChoiceNeeded(problem, field, owners, advice=advice, unlisted=len(heads) - len(owners))


def _no_section(revisions: QuerySet[Revision], number: str) -> str:
    alike = (
        revisions.filter(spec__section__startswith=number[:8])
        .order_by("spec__section")
        .values_list("spec__section", flat=True)
    )
    choices = ", ".join(alike.distinct()[:CHOICES_LISTED])
    return f"There is no section {number}." + (f" The nearest: {choices}." if choices else "")
