"""Paragraphs found by asking their table, where the postings cannot tell."""

import re

import numpy as np
from django.db.models import Aggregate, BinaryField, Q
from django.db.models.expressions import RawSQL

from search.engine.corpus import Corpus, Numbers
from search.engine.notation import Citation
from search.engine.statements import array_literal, has_id
from search.models import Paragraph


class _PackedIds(Aggregate):
    """One value for all the ids: a row for each would cost more than the query."""

    template = "string_agg(int8send(%(expressions)s), ''::bytea)"
    output_field = BinaryField()


def paragraphs_where(corpus: Corpus, condition: Q) -> Numbers:
    return _among_specs(corpus, corpus.sorted_spec_ids.tolist(), condition)


def _among_specs(corpus: Corpus, spec_ids: list[int], condition: Q) -> Numbers:
    in_specs = has_id(RawSQL("%s::integer[]", [array_literal(spec_ids)]), "spec")
    packed = Paragraph.objects.filter(condition, in_specs).aggregate(ids=_PackedIds("id"))["ids"]
    return corpus.numbers_of(np.frombuffer(packed or b"", ">i8").astype(np.int64))


def cited_paragraphs(corpus: Corpus, citation: Citation) -> Numbers:
    """The place that a citation names, in each library and project that has it."""
    places = [place for place, spec in enumerate(corpus.specs) if spec.section == citation.section]
    if not citation.label or not places:
        return corpus.starts[places]
    spec_ids = [corpus.specs[place].id for place in places]
    wanted = _ordinals(citation.label)
    # Unnumbered text shares its parent's label, and is not the place itself.
    numbered = Paragraph.objects.filter(spec__in=spec_ids, label__istartswith=citation.label[0]).exclude(
        marker=""
    )
    ids = [id for id, label in numbered.values_list("id", "label") if _ordinals(label) == wanted]
    return corpus.numbers_of(np.array(ids, dtype=np.int64))


def _ordinals(label: str) -> list[str]:
    """`1.03 a` and `1.3.A` cite the same place."""
    return [ordinal.lstrip("0") for ordinal in re.findall(r"\w+", label.lower())]
