"""Downloading the file that a spec was read from."""

from typing import Any
from uuid import UUID

from rest_framework import serializers

from search.api.owners import revision_field, set_field
from search.documents.sources import why_withheld
from search.importing.sources import stored_chunks
from search.scope import select_revisions
from specr.accounts.caller import Caller
from specr.api.operations import Download, Reply, operation
from specr.errors import NotFound, NotPermitted, gone


class SourceInput(serializers.Serializer):
    id = serializers.UUIDField(source="spec_id")
    set = set_field()
    revision = revision_field()


@operation(path="specs/{id}/source", input=SourceInput, output=None, tool=None, public=True)
def download_source(*, caller: Caller, spec_id: UUID, **as_of: Any) -> Reply:
    """Download the file that a section's text was read from. A PDF opens in the browser: add `#page=N`."""
    revision = select_revisions(caller, **as_of).filter(spec__uuid=spec_id).select_related("source").first()
    if not (revision and revision.source):
        raise NotFound("No spec with a source file has this id.", plain=gone("source file"))
    if reason := why_withheld(caller, revision):
        raise NotPermitted(reason)
    # Anything but a PDF is only saved: a browser would run the scripts in uploaded XML or HTML.
    content_type = "application/pdf" if revision.is_pdf else "application/octet-stream"
    return Reply(
        Download(revision.source_name, content_type, stored_chunks(revision.source), inline=revision.is_pdf)
    )
