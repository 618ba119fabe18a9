"""Any report or search as CSV or a workbook to download, and as CSV in pages for agents."""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import urlencode

from django.conf import settings
from django.urls import reverse
from rest_framework import serializers
from rest_framework.fields import empty

from search.api import reports, sheets, tables
from search.api.compare import CompareCriteria, Comparison
from search.api.export_pages import check_same_revisions
from search.api.links import ExportLinks
from search.api.paging import BUDGET, BudgetInput, Window
from search.api.report_serializers import ReportMetaSerializer
from search.api.search import SearchCriteria
from search.documents.amendments import Amendments
from search.engine.search import Criteria, Match, SearchResult, run_search
from search.reports.references import ReferencesReport
from search.reports.registers import Register
from search.reports.standards import StandardsReport
from search.reports.unedited import UneditedReport
from search.reports.workbook import MOST_ROWS, write_workbook
from specr.accounts.caller import Caller
from specr.api.arguments import prepared, validate
from specr.api.operations import Download, Reply, Tool, ToolResult, operation
from specr.database import read_snapshot
from specr.encoding import to_json
from specr.errors import InvalidInput, NotFound

_KEPT_IN_MEMORY = 8 * 1024 * 1024
_CHUNK = 256 * 1024
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class SearchListCriteria(SearchCriteria):
    # A list of every joist must not turn into a list of joints.
    correct = serializers.BooleanField(default=False)


def _search(caller: Caller, *, match: str, **criteria: Any) -> SearchResult:
    """A list of every place must not turn into a list of places with any one of the words."""
    return run_search(caller, Criteria(match=Match.ALL if match == Match.AUTO else match, **criteria))


_REPORTS: dict[
    str, tuple[type[serializers.Serializer], Callable[..., Any], Callable[[Any], tables.Table]]
] = {
    "search": (SearchListCriteria, _search, tables.hits_table),
    "standards": (reports.StandardsCriteria, StandardsReport, tables.standards_table),
    "references": (reports.ReferencesCriteria, ReferencesReport, tables.references_table),
    "register": (reports.RegisterCriteria, Register, tables.register_table),
    "unedited": (reports.UneditedCriteria, UneditedReport, tables.unedited_table),
    "compare": (CompareCriteria, Comparison, tables.comparison_table),
}


class ExportInput(serializers.Serializer):
    report = serializers.ChoiceField(
        list(_REPORTS), initial="standards", help_text="The other parameters are this report's own."
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        """Every report's filters, each optional: the chosen report then validates its own."""
        fields = super().get_fields()
        for criteria, _, _ in _REPORTS.values():
            for name, field in prepared(criteria).fields.items():
                fields.setdefault(name, _optional(field))
        return fields


def _optional(field: serializers.Field) -> serializers.Field:
    optional = deepcopy(field)
    optional.required, optional.default, optional.source, optional.help_text = False, empty, None, None
    return optional


class PagedExportInput(BudgetInput, ExportInput):
    pass


class WorkbookInput(ExportInput):
    layout = serializers.ChoiceField(
        ["specr", "procore"], default="specr", help_text="procore: the submittals in its import template."
    )
    manager = serializers.EmailField(
        required=False, help_text="The Submittal Manager that Procore requires. By default, the caller."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["layout"] == "procore" and attrs.get("kind") != "submittals":
            raise serializers.ValidationError({"layout": "Only the submittals have a Procore layout."})
        return attrs


class ExportSerializer(serializers.Serializer):
    filename = serializers.CharField()
    csv = serializers.CharField(help_text="Pages joined in order make the file.")
    url = serializers.CharField(help_text="The whole file, with the same token.")


def _run(caller: Caller, report: str, filters: Mapping[str, Any]) -> tuple[Any, tables.Table]:
    criteria, make_report, make_table = _REPORTS[report]
    result = make_report(caller, **validate(criteria, filters))
    as_of = filters.get("set", "")
    # A comparison is of issued text.
    amendments = None if report == "compare" else Amendments(caller, as_of)
    return result, replace(make_table(result), links=ExportLinks(as_of), amendments=amendments)


def _name(report: str, filters: Mapping[str, Any]) -> str:
    return filters["kind"] if report == "register" else report


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK):
            yield chunk


def _present_csv(reply: Reply, options: Mapping[str, Any]) -> ToolResult:
    rest = reply.meta | {"url": reply.data["url"]}
    return ToolResult([reply.data["csv"], to_json(rest).decode()], {"data": reply.data, "meta": reply.meta})


@operation(path="export.csv", input=ExportInput, output=None, tool=None, public=True)
@read_snapshot()
def download_csv(*, caller: Caller, report: str, **filters: Any) -> Reply:
    """Download a whole report or search as CSV. A search needs all its words, unless match is any."""
    _, table = _run(caller, report, filters)
    # Written before it is sent: a failure is then an error rather than a short file, and no slow client
    # holds the snapshot open.
    file = SpooledTemporaryFile(_KEPT_IN_MEMORY)  # noqa: SIM115
    file.write(table.header.encode())
    for record in table.records():
        file.write(record.encode())
    return Reply(Download(f"{_name(report, filters)}.csv", "text/csv; charset=utf-8", _chunks(file)))


@operation(path="export.xlsx", input=WorkbookInput, output=None, tool=None, public=True)
@read_snapshot()
def download_workbook(
    *, caller: Caller, report: str, layout: str, manager: str = "", **filters: Any
) -> Reply:
    """Download a whole report or search as an Excel workbook, or the submittal log in Procore's columns."""
    result, table = _run(caller, report, filters)
    if table.not_found and not table.total:
        raise NotFound(table.not_found.message)
    if table.total > MOST_ROWS:
        raise InvalidInput(
            f"This report has {table.total:,} rows, and a workbook holds {MOST_ROWS:,}. "
            "Choose a library or project, or download it as CSV."
        )
    name = _name(report, filters)
    if layout == "procore":
        name, chosen = (
            f"{name}-procore",
            [sheets.procore_sheet(result, table, manager or getattr(caller, "email", ""))],
        )
    else:
        chosen = [sheets.table_sheet(name, table)]
        chosen += [sheets.without_entries_sheet(result, table.links)] if report == "register" else []
    file = SpooledTemporaryFile(_KEPT_IN_MEMORY)  # noqa: SIM115
    write_workbook(file, chosen)
    return Reply(Download(f"{name}.xlsx", _XLSX, _chunks(file)))


@operation(
    path="export",
    input=PagedExportInput,
    output=ExportSerializer(),
    meta=ReportMetaSerializer(),
    tool=Tool("export_csv", defaults=BUDGET, present=_present_csv),
    public=True,
)
def export_csv(*, caller: Caller, report: str, window: Window, **filters: Any) -> Reply:
    """Give a whole report, or every hit of a search (q), as CSV that is safe to open in Excel.

    A search needs all its words, unless match is any.
    """
    with read_snapshot():
        _, table = _run(caller, report, filters)
        window.check(table.total)
        records = window.fill(table.records(window.offset), len)
    check_same_revisions(caller, {"report": report, **filters}, table, window.offset, len(records))
    address = f"{settings.PUBLIC_URL}{reverse(download_csv.name)}?{urlencode({'report': report, **filters})}"
    data = {
        "filename": f"{_name(report, filters)}.csv",
        "csv": ("" if window.offset else table.header) + "".join(records),
        "url": address,
    }
    meta = window.meta(table.total, len(records), "rows", "download all of it from the url")
    return Reply(data, meta | reports.not_found_meta(table.not_found))
