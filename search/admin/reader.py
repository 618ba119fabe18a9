"""Reading a whole section, or one requirement."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html_join

from search.admin.document import Document, outline
from search.admin.page import Page, address
from search.api.reading import get_paragraph, get_spec
from search.models import Origin


def read(request: HttpRequest, spec_id: UUID) -> HttpResponse:
    page = Page(request)
    if not (reply := page.ask(get_spec, {"id": str(spec_id)})):
        return page.render("refused", "Section")
    spec = reply.data
    origin = Origin.objects.filter(spec__uuid=spec_id).first()
    source_url = reverse("download_source", args=[spec_id]) if origin else ""
    highlights: dict[str, str] = {}
    return page.render(
        "reader",
        f"{spec['section']} {spec['title']}",
        spec=spec,
        scope=_scope(spec),
        origin=origin,
        source_url=source_url,
        matches=len(highlights),
        outline=format_html_join(
            "",
            '<li class="depth{}"><a class="entry" href="#{}"><span>{}</span> <span>{}</span></a></li>',
            (
                (depth, node["id"], node.get("marker", ""), node["text"])
                for depth, node in outline(spec["parts"])
            ),
        ),
        document=Document(highlights, source_url if origin and origin.is_pdf else "").html(spec["parts"]),
    )


def requirement(request: HttpRequest) -> HttpResponse:
    page = Page(request)
    if "id" not in page.arguments or not (reply := page.ask(get_paragraph, page.arguments)):
        return page.render("requirement", "Citation")
    found, lead_in = reply.data, reply.data["leadIn"]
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
    document = Document({found["node"]["id"]: ""}).html(body)
    return page.render("requirement", "Citation", found=found, document=document, neighbours=neighbours)


def _scope(spec: dict[str, Any]) -> dict[str, str]:
    """Query strings that select the spec's owner, and the spec itself."""
    owner = {f"{spec['owner']['type']}Id": spec["owner"]["id"]}
    return {"owner": address("", owner), "section": address("", owner | {"section": spec["section"]})}
