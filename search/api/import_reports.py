"""Jobs, their reports and their changes as JSON, within what the caller may see."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db.models import Case, Count, Exists, OuterRef, Prefetch, Q, QuerySet, Sum, When

from search.access import has_history_access
from search.api.links import paragraph_url, spec_url
from search.api.owners import owner_json
from search.importing.jobs import CANCELLED
from search.models import Change, ImportedFile, ImportedSection, ImportJob
from search.models.imports import ChangeType, Outcome
from specr.accounts.caller import Caller
from specr.errors import NotFound, gone

_SECTION_TOTALS = {
    **{outcome.value: Count("pk", filter=Q(outcome=outcome)) for outcome in Outcome},
    **{f"{name}_sum": Sum(name) for name in ("paragraphs", *ChangeType.values)},
    "undecided": Count("pk", filter=Q(outcome=Outcome.HELD, decision="")),
    "superseded_count": Count("pk", filter=Q(superseded=True)),
}


def visible_jobs(caller: Caller) -> QuerySet[ImportJob]:
    return ImportJob.objects.filter(has_history_access(caller)).select_related("library", "project")


def find_job(caller: Caller, job_id: UUID) -> ImportJob:
    if job := visible_jobs(caller).filter(pk=job_id).first():
        return job
    raise NotFound("No import has this id.", plain=gone("import"))


def job_summaries(jobs: Iterable[ImportJob]) -> list[dict[str, Any]]:
    jobs = list(jobs)
    statuses = ImportedFile.objects.filter(job__in=jobs).values_list("job", "status").annotate(Count("pk"))
    files = {(job, status): count for job, status, count in statuses.order_by()}
    sections = ImportedSection.objects.filter(job__in=jobs).values("job").annotate(**_SECTION_TOTALS)
    totals = {row["job"]: row for row in sections}
    under_way = ImportedFile.objects.filter(job__in=jobs, status=ImportedFile.Status.RUNNING)
    fractions = {
        file.job_id: max(min(file.written / max(file.section_count, 1), 1), file.fraction_read)
        for file in under_way.annotate(written=Count("sections"))
    }

    summaries = []
    for job in jobs:
        total: Any = totals.get(job.pk, {})
        settled = {status: files.get((job.pk, status), 0) for status in ("done", "failed", "skipped")}
        progress = (sum(settled.values()) + fractions.get(job.pk, 0)) / max(job.file_count, 1)
        summaries.append(
            {
                "id": job.pk,
                "name": job.name,
                "owner": owner_json(job.owner.ref),
                "status": job.status,
                "progress": 1.0 if job.finished_at else round(progress, 3),
                "error": job.error or None,
                "createdAt": job.created_at,
                "finishedAt": job.finished_at,
                "set": job.set_name,
                "date": job.set_date,
                "dryRun": job.dry_run,
                "cancelled": job.error == CANCELLED,
                "undoneAt": job.undone_at,
                "undecided": total.get("undecided", 0),
                "superseded": total.get("superseded_count", 0),
                "fileCounts": {"total": job.file_count, **settled},
                "sectionCounts": {outcome: total.get(outcome, 0) for outcome in Outcome.values},
                "paragraphCounts": {
                    "total": total.get("paragraphs_sum", 0),
                    **{kind: total.get(f"{kind}_sum", 0) for kind in ChangeType.values},
                },
            }
        )
    return summaries


def troubled_first(job: ImportJob) -> QuerySet[ImportedFile]:
    """Failures and holds, then files with notices, so that the first page of a long report shows them."""
    held = Exists(ImportedSection.objects.filter(file=OuterRef("pk")).exclude(reason=""))
    trouble = Case(
        When(Q(status=ImportedFile.Status.FAILED) | Q(held), then=0),
        When(~Q(notices=[]), then=1),
        When(status=ImportedFile.Status.SKIPPED, then=3),
        default=2,
    )
    return job.files.order_by(trouble, "position")


def file_reports(files: QuerySet[ImportedFile]) -> list[dict[str, Any]]:
    sections = Prefetch("sections", ImportedSection.objects.order_by("section"))
    return [
        {
            "name": file.name,
            "status": file.status,
            "error": file.error or None,
            "notices": file.notices,
            "sections": [_section_report(imported) for imported in file.sections.all()],
        }
        for file in files.prefetch_related(sections)
    ]


def change_reports(changes: QuerySet[Change]) -> list[dict[str, Any]]:
    reports = []
    for change in changes.select_related("imported_section__job"):
        line, job = change.imported_section, change.imported_section.job
        assert line.spec_uuid
        before = {"paragraphId": change.old_uuid, "label": change.old_label, "text": change.old_text}
        after = {"paragraphId": change.uuid, "label": change.label, "text": change.text}
        reports.append(
            {
                "kind": change.kind,
                "importId": job.pk,
                "importedAt": job.created_at,
                "specId": line.spec_uuid,
                "section": line.section,
                "title": line.title,
                "before": before if change.old_uuid else None,
                "after": after if change.uuid else None,
                "url": paragraph_url(line.spec_uuid, change.uuid)
                if change.uuid
                else spec_url(line.spec_uuid),
            }
        )
    return reports


def _section_report(imported: ImportedSection) -> dict[str, Any]:
    return {
        "specId": imported.spec_uuid,
        "section": imported.section,
        "title": imported.title,
        "outcome": imported.outcome,
        "paragraphs": imported.paragraphs,
        "added": imported.added,
        "changed": imported.changed,
        "removed": imported.removed,
        "url": imported.spec_uuid and spec_url(imported.spec_uuid),
        "reason": imported.reason or None,
        "decision": imported.decision or None,
        "keptAs": imported.kept_as or None,
        "superseded": imported.superseded,
    }
