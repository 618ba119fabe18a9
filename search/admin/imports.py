"""Uploading files, following an import, acting on its report, and withdrawing a section."""

from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.conf import settings
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from search.access import may_write, writable_owners
from search.admin.page import OWNER_PARAMETERS, AdminPage, address
from search.api.import_actions import (
    apply_import,
    cancel_import,
    decide_import,
    redo_import,
    undo_import,
    withdraw_section,
)
from search.api.import_reports import find_job
from search.api.imports import get_import, list_imports, start_import
from search.api.links import spec_url
from search.api.reading import get_spec
from search.domain.section_numbers import canonical_section
from search.models import ImportedFile, Library, Project
from search.models.imports import Outcome
from search.readers import READABLE_SUFFIXES
from specr.api.failures import Failure
from specr.api.operations import Reply
from specr.limits import MAX_UPLOAD_BYTES

_FILES_ON_A_PAGE = 200
_ACTIONS = {"undo": undo_import, "redo": redo_import, "cancel": cancel_import, "apply": apply_import}


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest) -> HttpResponse:
    page = AdminPage(request)
    user = page.request.user
    if not may_write(user):
        page.failure = Failure(403, "Only editors can upload. Ask an administrator for that role.", {})
        return page.render("imports/upload", "Upload")
    if request.method == "POST" and (reply := _start(page)):
        return redirect("admin:search_import", reply.data["id"])
    writable = {owner.pk for owner in (*writable_owners(user, Library), *writable_owners(user, Project))}
    chosen = page.owner and f"{page.owner['parameter']}:{page.owner['id']}"
    return page.render(
        "imports/upload",
        "Upload",
        allowed=True,
        destinations=[
            owner | {"value": f"{owner['parameter']}:{owner['id']}"}
            for owner in page.owners
            if owner["id"] in writable
        ],
        chosen=request.POST.get("destination", chosen),
        accept=",".join([*READABLE_SUFFIXES, ".zip"]),
        most_bytes=MAX_UPLOAD_BYTES,
        most_files=settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    )


def _start(page: AdminPage) -> Reply | None:
    """The destination is `libraryId:ID` or, for a new one, `libraryId:`; likewise for a project."""
    form = page.request.POST
    parameter, _, owner_id = form.get("destination", "").partition(":")
    name = form.get("name", "").strip()
    taken = {(owner["parameter"], owner["name"].lower()) for owner in page.owners}
    if parameter not in OWNER_PARAMETERS or not (owner_id or name):
        page.failure = Failure(400, "Choose a library or project, or name a new one.", {})
    elif not owner_id and (parameter, name.lower()) in taken:
        page.failure = Failure(
            400, f"{name} exists already. Choose it from the list, or take another name.", {}
        )
    else:
        options = _given(page, "set", "date", "dryRun", "addendum")
        files = page.request.FILES.getlist("files")
        return page.ask(start_import, {parameter: owner_id or name, "files": files, **options})
    return None


@require_safe
def imports(request: HttpRequest) -> HttpResponse:
    page = AdminPage(request)
    return page.render("imports/list", "Imports", **page.listing(page.ask(list_imports, page.arguments)))


@require_http_methods(["GET", "HEAD", "POST"])
def report(request: HttpRequest, job_id: UUID) -> HttpResponse:
    page = AdminPage(request)
    if request.method == "POST" and (done := _act(page, job_id)):
        return redirect("admin:search_import", done.data["id"])
    if not (reply := page.ask(get_import, {"limit": _FILES_ON_A_PAGE, **page.arguments, "id": job_id})):
        return page.render("imports/report", "Import")
    job, files = find_job(page.request.user, job_id), reply.data["files"]
    sections = [section for file in files for section in file["sections"]]
    # A dry run has no revisions to compare, and nor has an import from before SpecR kept them.
    has_entries = job.entries.exists()
    changes = address(
        reverse("admin:compare" if has_entries else "admin:search_changes"), {"importId": job_id}
    )
    # The reader shows the current text, which a section that is withdrawn or undone does not have.
    lines = job.sections.filter(spec__isnull=False, spec__current=None)
    not_current = dict(lines.values_list("spec_uuid", Coalesce("after", "before")))
    for section in sections:
        if section["specId"]:
            section["url"] = spec_url(section["specId"], revision=not_current.get(section["specId"]))
            section["difference"] = f"{changes}&{urlencode({'section': section['section']})}"
        # An excerpt of the stored text is no document of its own.
        section["may_keep_both"] = (
            section["outcome"] != Outcome.HELD
            or 2 * section["added"] > section["paragraphs"]
            or not canonical_section(section["section"])
        )
    writes = may_write(page.request.user, job.owner)
    return page.render(
        "imports/report",
        "Import",
        has_sections=bool(sections),
        skipped=[file for file in files if file["status"] == ImportedFile.Status.SKIPPED],
        changes_url=changes,
        may_write=writes,
        may_undo=writes and has_entries,
        may_decide=writes and has_entries and job.finished_at and not job.undone_at,
        may_apply=writes and job.dry_run and sections and job.uploads.exists(),
        **page.listing(reply),
    )


def _act(page: AdminPage, job_id: UUID) -> Reply | None:
    action = page.request.POST.get("action", "")
    if action in _ACTIONS:
        return page.ask(_ACTIONS[action], {"id": job_id})
    return page.ask(decide_import, {"id": job_id, "decision": action, **_given(page, "section", "file")})


def _given(page: AdminPage, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := page.request.POST.get(name))}


@require_http_methods(["GET", "HEAD", "POST"])
def withdraw(request: HttpRequest, spec_id: UUID) -> HttpResponse:
    page = AdminPage(request)
    arguments = {"id": spec_id, **_given(page, "set", "date")}
    if request.method == "POST" and (done := page.ask(withdraw_section, arguments)):
        return redirect("admin:search_import", done.data["id"])
    reply = page.ask(get_spec, {"id": str(spec_id)})
    return page.render("imports/withdraw", "Withdraw a section", spec=reply and reply.data)
