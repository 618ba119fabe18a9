"""Undoing, cancelling and applying imports, deciding on held sections, and withdrawing a section.

Each takes the same rights as importing there.
"""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers

from search.access import may_write
from search.api.import_reports import find_job, job_summaries
from search.api.imports import ImportSerializer, SetInput
from search.domain.section_numbers import canonical_section
from search.importing.holds import decide
from search.importing.jobs import Options, cancel
from search.importing.undo import redo, undo
from search.importing.uploads import apply_dry_run
from search.importing.withdrawals import withdraw
from search.models import ImportJob, Owner
from search.models.imports import Decision
from search.scope import select_specs
from specr.accounts.caller import Caller
from specr.api.operations import Reply, operation
from specr.errors import NotFound, NotPermitted, gone


class JobInput(serializers.Serializer):
    id = serializers.UUIDField(source="job_id")


class DecisionInput(JobInput):
    decision = serializers.ChoiceField(Decision.values)
    section = serializers.CharField(required=False, max_length=200, help_text="By default all that are held.")
    file = serializers.CharField(required=False, help_text="Its name, if several files gave the section.")


class WithdrawalInput(SetInput):
    id = serializers.UUIDField(source="spec_id")


_WRITE: dict[str, Any] = {"method": "POST", "output": ImportSerializer(), "tool": None}
_UNDO_META = inline_serializer(
    "UndoMeta",
    {"sectionsChanged": serializers.IntegerField(help_text="Those with another current text now.")},
)


def _check_rights(caller: Caller, owner: Owner) -> None:
    if not may_write(caller, owner):
        raise NotPermitted(f"You may not import into this {owner.kind}.")


def _own_job(caller: Caller, job_id: UUID) -> ImportJob:
    job = find_job(caller, job_id)
    _check_rights(caller, job.owner)
    return job


def _reply(job: ImportJob, **meta: int) -> Reply:
    return Reply(job_summaries([job])[0], meta)


@operation(path="imports/{id}/undo", input=JobInput, meta=_UNDO_META, **_WRITE)
def undo_import(*, caller: Caller, job_id: UUID) -> Reply:
    """Take a finished import back, so that every set reads as if it had never run. Nothing is deleted."""
    job = _own_job(caller, job_id)
    return _reply(job, sectionsChanged=undo(job))


@operation(path="imports/{id}/redo", input=JobInput, meta=_UNDO_META, **_WRITE)
def redo_import(*, caller: Caller, job_id: UUID) -> Reply:
    """Put an undone import back in force."""
    job = _own_job(caller, job_id)
    return _reply(job, sectionsChanged=redo(job))


@operation(path="imports/{id}/cancel", input=JobInput, **_WRITE)
def cancel_import(*, caller: Caller, job_id: UUID) -> Reply:
    """Stop a waiting or running import. The sections that it has stored stay until it is undone."""
    job = _own_job(caller, job_id)
    cancel(job)
    return _reply(job)


@operation(path="imports/{id}/apply", input=JobInput, status=202, **_WRITE)
def apply_import(*, caller: Caller, job_id: UUID) -> Reply:
    """Import the files of a dry run, within a day of it. The reply is the new import."""
    return _reply(apply_dry_run(_own_job(caller, job_id), caller.pk))


@operation(path="imports/{id}/decide", input=DecisionInput, **_WRITE)
def decide_import(*, caller: Caller, job_id: UUID, decision: str, section: str = "", file: str = "") -> Reply:
    """Make a held section current, keep it beside the stored one as `NUMBER (2)`, or discard it."""
    job = _own_job(caller, job_id)
    decide(job, decision, section=canonical_section(section) or section, file=file)
    return _reply(job)


@operation(path="specs/{id}/withdraw", input=WithdrawalInput, **_WRITE)
def withdraw_section(*, caller: Caller, spec_id: UUID, **into: Any) -> Reply:
    """Withdraw a section from a set on. Its history stays. The reply is an import, which can be undone."""
    if not (spec := select_specs(caller).filter(uuid=spec_id).first()):
        raise NotFound("No spec has this id.", plain=gone("section"))
    _check_rights(caller, spec.owner)
    return _reply(withdraw(spec, Options(**into), caller.pk))
