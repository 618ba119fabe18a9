"""Reading a whole section, or one requirement."""

from collections.abc import Mapping
from functools import partial
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.html import format_html_join

from search.access import may_write
from search.admin.document import SectionRenderer, outline
from search.admin.page import AdminPage, address
from search.api.history import list_revisions
from search.api.reading import get_paragraph, get_spec
from search.api.search import SearchCriteria
from search.api.sources import download_source
from search.documents.sources import why_withheld
from search.domain.wording import Span
from search.engine.search import highlight_section
from search.models import Paragraph, Revision
from search.scope import select_revisions
from specr.accounts.caller import Caller
from specr.api.arguments import validate
from specr.api.rest.envelope import download_response
from specr.errors import NotFound


def read(request: HttpRequest, spec_id: UUID) -> HttpResponse:
    page = AdminPage(request)
    issues = _issues(page, spec_id)
    as_of: dict[str, Any] = page.only(["set", "revision"])
    if (
        not as_of
        and (issued := [issue for issue in issues if issue["revision"]])
        and not issued[-1]["current"]
    ):
        # A withdrawn section is shown as it last stood.
        as_of = {"revision": issued[-1]["revision"]}
    if not (reply := page.ask(get_spec, {"id": str(spec_id), **as_of})):
        return page.render("refused", "Section")
    spec = reply.data
    # The title is a paragraph too, which hits link to.
    rows = Paragraph.objects.select_related("revision__spec__library", "revision__spec__project")
    shown = select_revisions(request.user, **as_of).filter(spec__uuid=spec_id)
    title_row = get_object_or_404(rows, revision__in=shown, position=0)
    revision = title_row.revision
    withheld = revision.source_id and why_withheld(request.user, revision)
    has_source = revision.source_id and not withheld
    source_url = address(reverse("admin:source", args=[spec_id]), as_of) if has_source else ""
    sought = page.only(["q", "match"])
    highlights = (page.ask(partial(_highlights, revision), sought) if "q" in sought else None) or {}
    document = SectionRenderer(highlights, source_url if revision.is_pdf else "")
    return page.render(
        "reader",
        f"{spec['section']} {spec['title']}",
        spec=spec,
        may_withdraw=spec["current"] and may_write(request.user, revision.spec.owner),
        title_id=title_row.uuid,
        scope=_scope(spec, page),
        revision=revision,
        issues=issues,
        shown_issue=next((issue for issue in issues if issue["revision"] == revision.pk), None),
        kept=page.only(["set", "revision"]),
        source_url=source_url,
        withheld=withheld,
        outline=format_html_join(
            "",
            '<li class="depth{}"><a class="entry" href="#{}"><span>{}</span> <span>{}</span></a></li>',
            (
                (depth, node["id"], node.get("marker", ""), node["text"])
                for depth, node in outline(spec["parts"])
            ),
        ),
        document=document.html(spec["parts"], spec),
    )


def source(request: HttpRequest, spec_id: UUID) -> HttpResponseBase:
    """As a page, so that a session that has ended leads to the login, and a refusal is readable."""
    page = AdminPage(request)
    reply = page.ask(download_source, page.arguments | {"id": str(spec_id)})
    return download_response(reply.data) if reply else page.render("refused", "Source file")


def requirement(request: HttpRequest) -> HttpResponse:
    page = AdminPage(request)
    if "id" not in page.arguments or not (reply := page.ask(get_paragraph, page.arguments)):
        return page.render("requirement", "Citation")
    found, lead_in = reply.data, reply.data["leadIn"]
    # The form shows the citation also when an id was given, and the next one is looked up in the same place.
    page.arguments = {"id": found["citation"], **_owner_argument(found), **page.only(["set"])}
    body = [found["node"], *found["introduces"]]
    if lead_in and lead_in not in found["ancestors"]:
        body.insert(0, lead_in)
    for ancestor in reversed(found["ancestors"]):
        body = [ancestor | {"children": body}]
    neighbours = [
        (name, found[key], page.link(id=found[key]["id"]))
        for name, key in (("Before it", "previous"), ("After it", "next"))
        if found[key]
    ]
    document = SectionRenderer({found["node"]["id"]: []}).html(body)
    return page.render("requirement", "Citation", found=found, document=document, neighbours=neighbours)


def _issues(page: AdminPage, spec_id: UUID) -> list[dict[str, Any]]:
    """Empty for a caller with only public access."""
    try:
        return list_revisions(page.request.user, {"id": str(spec_id)}).data
    except NotFound:
        return []


def _highlights(revision: Revision, caller: Caller, arguments: Mapping[str, Any]) -> dict[str, list[Span]]:
    criteria = validate(SearchCriteria, arguments)
    marked = highlight_section(caller, revision, criteria["q"], criteria["match"])
    return {str(paragraph_id): marks for paragraph_id, marks in marked.items()}


def _owner_argument(found: dict[str, Any]) -> dict[str, str]:
    return {f"{found['owner']['type']}Id": str(found["owner"]["id"])}


def _scope(spec: dict[str, Any], page: AdminPage) -> dict[str, str]:
    """Query strings that select the spec's owner, and the spec itself."""
    owner, section = _owner_argument(spec) | page.only(["set"]), {"section": spec["section"]}
    compared = {"from": spec["owner"]["id"], "fromSet": page.arguments.get("set"), **section}
    return {
        "owner": address("", owner),
        "section": address("", owner | section),
        "compare": address("", compared),
    }
