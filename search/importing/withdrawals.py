"""Withdrawing a section in a set. Its revisions stay, and earlier sets still have it."""

import re
from collections import defaultdict
from collections.abc import Collection

from django.db import transaction

from search.importing.jobs import Options, create_job, finish, set_of
from search.importing.ledger import enter, standing_at
from search.models import ImportedFile, ImportedSection, ImportJob, Revision, Spec
from search.models.imports import Outcome
from search.models.turns import take_turn
from specr.database import long_statements
from specr.errors import InvalidInput

LEFT_OVER = "It was a second copy of a section that the new file has only once."
_COPY = r" \(\d+\)$"


def withdraw(spec: Spec, options: Options, user_id: int | None) -> ImportJob:
    """It is recorded as an import, so it is listed with them and can be undone."""
    with long_statements(), transaction.atomic():
        take_turn([spec.owner_id])
        job = create_job(spec.owner, [f"Withdrawal of {spec.section}"], options, user_id)
        if not (revision := standing_at(spec, set_of(job))):
            raise InvalidInput(f"Section {spec.section} is not part of the set {job.set_name}.")
        file = job.files.create(position=0, name=job.name, status=ImportedFile.Status.DONE)
        record_withdrawal(file, revision)
        finish(job)
    return job


def record_withdrawal(file: ImportedFile, revision: Revision, reason: str = "") -> None:
    job, spec, into = file.job, revision.spec, set_of(file.job)
    ImportedSection.objects.create(
        job=job,
        file=file,
        spec=spec,
        spec_uuid=spec.uuid,
        section=spec.section,
        title=revision.title,
        before=revision,
        entry=None if job.dry_run else enter(into, job, spec, None),
        outcome=Outcome.WITHDRAWN,
        reason=reason,
        superseded=spec.entries.in_force().after(into).exists(),
        paragraphs=0,
        removed=revision.paragraphs.filter(position__gt=0).count(),
    )


class Copies:
    """Sections such as `07 92 00 (2)`, which a file gave because it had that number twice."""

    def __init__(self, job: ImportJob) -> None:
        lines = ImportedSection.objects.filter(
            spec__in=job.owner.specs.filter(section__regex=_COPY), job__dry_run=False, paragraphs__gt=0
        )
        self._with_their_files = [
            (line.spec, set(map(_number, line.file.sections.values_list("section", flat=True))))
            for line in lines.exclude(job=job).order_by("spec_id", "-pk").distinct("spec_id")
            if line.spec
        ]

    def left_over(self, numbers: Collection[str]) -> dict[str, list[Spec]]:
        """By number, those that a file lacks though it has most of what their own file had."""
        found = defaultdict(list)
        for copy, earlier in self._with_their_files:
            if copy.section not in numbers and 2 * len(earlier.intersection(numbers)) > len(earlier):
                found[_number(copy.section)].append(copy)
        return found


def _number(section: str) -> str:
    return re.sub(_COPY, "", section)
