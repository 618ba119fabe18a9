"""Uploading files, following the job, and reading what it changed."""

from typing import Any
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from search.api import import_reports
from search.api.owners import OwnerInput, OwnerSerializer, ScopeInput
from search.api.paging import MAX_LISTED, PageInput, PageMetaSerializer, page_meta
from search.domain.tree import NoticeKind, UnreadableFile
from search.importing.inputs import printable
from search.importing.jobs import Options
from search.importing.sources import Source
from search.importing.uploads import queue_import
from search.models import Change, ImportedFile, ImportJob, Library, Project, SetEntry
from search.models.imports import ChangeType, Decision, Outcome
from search.readers import check_size
from search.scope import find_owner, find_sets, owner_to_write, select_specs
from specr.accounts.caller import Caller
from specr.api.operations import Reply, Tool, operation
from specr.database import read_snapshot


class SetInput(serializers.Serializer):
    set = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=200,
        help_text="Such as Addendum 2; made if the name is new. By default a new set, named after its date.",
    )
    date = serializers.DateField(required=False, allow_null=True, help_text="Of a new set; by default today.")


class UploadInput(OwnerInput, SetInput):
    projectId = serializers.CharField(
        source="project", required=False, max_length=200, initial="Trial", help_text="Its id or name."
    )
    dryRun = serializers.BooleanField(
        source="dry_run", default=False, help_text="Only report what would change."
    )
    replace = serializers.BooleanField(default=False, help_text="Hold no section that looks partial.")
    addendum = serializers.BooleanField(default=False, help_text="Read every file as an addendum.")
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        min_length=1,
        help_text="SEC, Word, PDF or text files, or ZIPs of them.",
    )


class ImportsInput(OwnerInput, PageInput):
    pass


class ImportInput(PageInput):
    id = serializers.UUIDField(source="job_id")


class ChangesInput(ScopeInput, PageInput):
    set = serializers.CharField(required=False, max_length=200, help_text="Only this set's changes.")
    importId = serializers.UUIDField(source="job_id", required=False, help_text="One import's changes.")
    specId = serializers.UUIDField(source="spec_id", required=False)
    kind = serializers.ChoiceField(ChangeType.values, required=False)


def _counts(name: str, *keys: str) -> serializers.Serializer:
    return inline_serializer(name, {key: serializers.IntegerField() for key in keys})


class ImportSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField()
    owner = OwnerSerializer()
    status = serializers.ChoiceField(
        ImportJob.Status.values,
        help_text="`failed` if a file failed, a section was held, or it was cancelled.",
    )
    progress = serializers.FloatField(help_text="From 0 to 1.")
    error = serializers.CharField(allow_null=True, help_text="Why the job as a whole stopped.")
    createdAt = serializers.DateTimeField()
    finishedAt = serializers.DateTimeField(allow_null=True)
    set = serializers.CharField(help_text="The name of its set.")
    date = serializers.DateField(help_text="The date of its set.")
    dryRun = serializers.BooleanField()
    cancelled = serializers.BooleanField()
    undoneAt = serializers.DateTimeField(allow_null=True)
    undecided = serializers.IntegerField(help_text="Held sections on which nothing has been decided.")
    superseded = serializers.IntegerField(help_text="Sections for which a later set stayed current.")
    fileCounts = _counts("FileCounts", "total", "done", "failed", "skipped")
    sectionCounts = _counts("SectionCounts", *Outcome.values)
    paragraphCounts = _counts("ParagraphCounts", "total", *ChangeType.values)


class ImportNoticeSerializer(serializers.Serializer):
    kind = serializers.ChoiceField([kind.value for kind in NoticeKind])
    message = serializers.CharField()


class ImportedSectionSerializer(serializers.Serializer):
    specId = serializers.UUIDField(allow_null=True, help_text="Null for a new section in a dry run.")
    section = serializers.CharField()
    title = serializers.CharField()
    outcome = serializers.ChoiceField(Outcome.values)
    paragraphs = serializers.IntegerField()
    added = serializers.IntegerField()
    changed = serializers.IntegerField()
    removed = serializers.IntegerField()
    url = serializers.CharField(allow_null=True)
    reason = serializers.CharField(allow_null=True, help_text="Why it was held, set aside or withdrawn.")
    decision = serializers.ChoiceField(Decision.values, allow_null=True)
    keptAs = serializers.CharField(allow_null=True, help_text="Its number, if both were kept.")
    superseded = serializers.BooleanField(help_text="A later set had the section, and stayed current.")


class ImportedFileSerializer(serializers.Serializer):
    name = serializers.CharField()
    status = serializers.ChoiceField(ImportedFile.Status.values)
    error = serializers.CharField(allow_null=True, help_text="Why it failed or was skipped.")
    notices = ImportNoticeSerializer(many=True)
    sections = ImportedSectionSerializer(many=True)


class ImportReportSerializer(ImportSerializer):
    files = ImportedFileSerializer(
        many=True, help_text="Those that failed or were held come first, skipped ones last."
    )


class ChangedParagraphSerializer(serializers.Serializer):
    paragraphId = serializers.UUIDField()
    label = serializers.CharField()  # type: ignore[assignment]
    text = serializers.CharField()


class ChangeSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(ChangeType.values)
    importId = serializers.UUIDField()
    importedAt = serializers.DateTimeField()
    specId = serializers.UUIDField()
    section = serializers.CharField()
    title = serializers.CharField()
    before = ChangedParagraphSerializer(allow_null=True)
    after = ChangedParagraphSerializer(allow_null=True)
    url = serializers.CharField()


@operation(path="imports", method="POST", status=202, input=UploadInput, output=ImportSerializer(), tool=None)
def start_import(
    *, caller: Caller, files: list[UploadedFile], library: str = "", project: str = "", **options: Any
) -> Reply:
    """Upload files into one library or project, which is made if its name is new.

    Poll `/imports/{id}` until `finishedAt` is set. A section that is already there gets a new revision,
    unless the file looks partial: then it is held.
    """
    if bool(library) == bool(project):
        raise ValidationError(
            {name: ["Give exactly one of libraryId and projectId."] for name in ("libraryId", "projectId")}
        )
    sources = [Source(printable(file.name or ""), file) for file in files]
    for source in sources:
        try:
            check_size(source.size)
        except UnreadableFile as error:
            raise ValidationError({"files": [f"{source.name}: {error}"]}) from None
    with transaction.atomic():
        owner = (
            owner_to_write(caller, Library, library) if library else owner_to_write(caller, Project, project)
        )
        job = queue_import(owner, sources, Options(**options), caller.pk)
        return Reply(import_reports.job_summaries([job])[0])


@operation(
    path="imports",
    input=ImportsInput,
    output=serializers.ListField(child=ImportSerializer(), max_length=MAX_LISTED),
    meta=PageMetaSerializer(),
    tool=Tool("list_imports"),
    public=True,
)
@read_snapshot()
def list_imports(*, caller: Caller, limit: int, offset: int, library: str = "", project: str = "") -> Reply:
    """List imports, newest first, with how many sections and paragraphs each added or changed."""
    jobs = import_reports.visible_jobs(caller).filter(dry_run=False)
    if library:
        jobs = jobs.filter(library=find_owner(caller, Library, library))
    if project:
        jobs = jobs.filter(project=find_owner(caller, Project, project))
    return Reply(
        import_reports.job_summaries(jobs[offset : offset + limit]), page_meta(jobs.count(), offset, limit)
    )


@operation(
    path="imports/{id}",
    input=ImportInput,
    output=ImportReportSerializer(),
    meta=PageMetaSerializer(),
    tool=Tool("get_import"),
    public=True,
)
@read_snapshot()
def get_import(*, caller: Caller, job_id: UUID, limit: int, offset: int) -> Reply:
    """Get an import's progress and report: each file's sections, and what could not be read.

    `limit` and `offset` page the files.
    """
    job = import_reports.find_job(caller, job_id)
    files = import_reports.troubled_first(job)
    report = import_reports.job_summaries([job])[0] | {
        "files": import_reports.file_reports(files[offset : offset + limit])
    }
    return Reply(report, page_meta(files.count(), offset, limit))


@operation(
    path="changes",
    input=ChangesInput,
    output=serializers.ListField(child=ChangeSerializer(), max_length=MAX_LISTED),
    meta=PageMetaSerializer(),
    tool=Tool("list_changes"),
    public=True,
)
@read_snapshot()
def list_changes(
    *,
    caller: Caller,
    limit: int,
    offset: int,
    job_id: UUID | None = None,
    spec_id: UUID | None = None,
    kind: str = "",
    set: str = "",
    **scope: Any,
) -> Reply:
    """List the paragraphs that re-issues and addenda added, changed and removed, newest import first.

    A section's first import lists none. Held and undone changes are listed only by `importId`.
    """
    specs = select_specs(caller, **scope)
    changes = Change.objects.filter(
        imported_section__spec__in=specs.filter(uuid=spec_id) if spec_id else specs,
        imported_section__job__in=import_reports.visible_jobs(caller),
    )
    if job_id:
        changes = changes.filter(imported_section__job=import_reports.find_job(caller, job_id))
    else:
        # Imports from before SpecR kept history have no entries.
        changes = changes.filter(
            Q(imported_section__entry__state=SetEntry.State.IN_FORCE)
            | Q(imported_section__entry=None, imported_section__job__dry_run=False)
        )
    if set:
        owner = {name: scope[name] for name in ("library", "project") if name in scope}
        changes = changes.filter(imported_section__job__set__in=find_sets(caller, set, **owner))
    if kind:
        changes = changes.filter(kind=kind)
    page = changes.order_by("-imported_section__job__created_at", "imported_section__spec__section", "pk")[
        offset : offset + limit
    ]
    return Reply(import_reports.change_reports(page), page_meta(changes.count(), offset, limit))
