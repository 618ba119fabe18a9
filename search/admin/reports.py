"""The pages of the reports: each shows one operation's rows, and exports all of them."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse

from search.admin.amended_by import amendments_html
from search.admin.page import OWNER_PARAMETERS, AdminPage, address
from search.api.links import spec_url
from search.api.reports import get_references, get_register, list_standards, list_unedited
from search.extraction.submittals.types import SubmittalType
from search.models import Spec
from search.reports.registers import TYPE_FILTERS, period_in_words
from specr.api.operations import Operation
from specr.api.rest.envelope import download_response

ROWS = 50

_FLAGS = {
    "editions_disagree": "Editions disagree",
    "not_listed": "Cited, not listed",
    "not_cited": "Listed, not cited",
}
_REGISTERS = {
    "submittals": "Submittals",
    "warranty": "Warranties",
    "tests": "Tests",
    "mockups": "Mock-ups",
    "spares": "Spare materials",
    "training": "Training",
}


def standards(request: HttpRequest) -> HttpResponse:
    """Single citations are shown once a standard or a section is named."""
    page = AdminPage(request)
    summary = not page.only(["q", "section"])
    context = _report(page, "standards", list_standards, {"summary": summary})
    for standard in context.get("rows", ()):
        standard["flags"] = [_FLAGS[flag] for flag in standard["flags"]]
        standard["link"] = page.link(q=standard["designation"])
        for citation in standard.get("citations", ()):
            citation["flag"] = _FLAGS.get(citation["flag"])
    return page.render("standards", "Standards", summary=summary, flags=_FLAGS, **context)


def references(request: HttpRequest) -> HttpResponse:
    page = AdminPage(request)
    context = _report(page, "references", get_references)
    if "meta" in context:
        ways = ["inbound"] * bool(page.only(["section", "division"])) + ["outbound", "broken"]
        titles = {None: "All"} | {way: way.title() for way in ways}
        context["tabs"] = _tabs(page, "direction", titles, context["meta"]["counts"])
    return page.render("references", "Cross-references", **context)


def register(request: HttpRequest) -> HttpResponse:
    page = AdminPage(request)
    kind = page.arguments.setdefault("kind", "submittals")
    context = _report(page, "register", get_register, {"brief": False})
    meta = context.get("meta", {})
    for entry in context.get("rows", ()):
        entry["amendments"] = amendments_html(entry["amendedBy"], entry["label"])
        entry["type"] = "type" in entry and SubmittalType(entry["type"]).label
        for period in (entry, *entry.get("conflictsWith", ())):
            period["period"] = period_in_words(period.get("months", []))
    if kind == "submittals":
        context["types"] = [
            (
                name,
                name.title() if len(types) > 1 else types[0].label,
                sum(meta["types"].get(of, 0) for of in types),
            )
            for name, types in (TYPE_FILTERS if meta else {}).items()
        ]
        context["procore"] = page.export_link("register", "xlsx", layout="procore")
    scope = page.only([*OWNER_PARAMETERS, "set"])
    context["without_entries"] = [
        (number, address(reverse("admin:sections"), scope | {"section": number}))
        for number in meta.get("withoutEntries", ())
    ]
    tabs = _tabs(page, "kind", _REGISTERS, type=None)
    return page.render("register", "Registers", tabs=tabs, kind=kind, **context)


def unedited(request: HttpRequest) -> HttpResponse:
    """Single paragraphs are shown once a section is named."""
    page = AdminPage(request)
    summary = "section" not in page.arguments
    context = _report(page, "unedited", list_unedited, {"summary": summary})
    for section in context.get("rows", ()):
        section["link"] = page.link(section=section["section"])
    kinds = {None: "All", "options": "Options", "blanks": "Blanks", "notes": "Notes"}
    tabs = _tabs(page, "only", kinds, context.get("meta", {}).get("counts", {}))
    return page.render("unedited", "Unedited", summary=summary, tabs=tabs, **context)


def export(request: HttpRequest, operation: Operation) -> HttpResponseBase:
    """As a page, so that a session that has ended leads to the login, and a refusal is readable."""
    page = AdminPage(request)
    reply = page.ask(operation, page.arguments)
    return download_response(reply.data) if reply else page.render("refused", "Export")


def _report(
    page: AdminPage, name: str, operation: Operation, fixed: Mapping[str, Any] = {}
) -> dict[str, Any]:
    if not (reply := page.ask(operation, {**page.arguments, **fixed, "limit": ROWS})):
        return {}
    _label_namesakes(page, [*reply.data, *(one for row in reply.data for one in row.get("citations", ()))])
    near = reply.meta["notFound"]["near"] if reply.meta["notFound"] else []
    return {
        "near": [(number, page.link(section=number, division=None)) for number in near],
        "rows": reply.data,
        "meta": reply.meta,
        "pager": page.pager(reply.meta | {"limit": ROWS}),
        "export": page.export_link(name, summary=None),
        "workbook": page.export_link(name, "xlsx", summary=None),
        # Rows add their own ids to this: a url tag for each would double the page's time.
        "reader": spec_url("").removesuffix("/"),
    }


def _label_namesakes(page: AdminPage, rows: list[dict[str, Any]]) -> None:
    """A report's row has only the name of its library or project."""
    labels = {owner["id"]: owner["label"] for owner in page.owners}
    shared = {owner["name"] for owner in page.owners if owner["label"] != owner["name"]}
    unclear = [row for row in rows if row.get("ownerName") in shared]
    specs = Spec.objects.filter(uuid__in={row["specId"] for row in unclear})
    by_spec = {str(spec.uuid): labels.get(spec.owner_id) for spec in specs}
    for row in unclear:
        row["ownerName"] = by_spec.get(str(row["specId"])) or row["ownerName"]


def _tabs(
    page: AdminPage, parameter: str, titles: Mapping[Any, str], counts: Mapping[str, int] = {}, **reset: None
) -> list[dict[str, Any]]:
    return [
        {
            "title": title,
            "count": counts.get(value),
            "link": page.link(**{parameter: value}, **reset),
            "current": page.arguments.get(parameter) == value,
        }
        for value, title in titles.items()
    ]
