"""Every operation on specifications through REST, MCP and admin, on a small project and a large one.

The small one is the tutorial's, alone on its server. The large one is a manual of 94 sections with four
addenda and a re-issue, among a million other paragraphs. `benchmarks.portals` times the portal tools.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple
from urllib.parse import quote

import yaml

from benchmarks.search.libraries import installation
from tests.support.embeddings import MODEL_OFF
from tests.support.http_client import Client
from tests.support.installation import Installation, scratch_installation
from tests.support.paths import ROOT, corpus
from tests.support.processes import eventually
from tests.support.timing import milliseconds
from tests.support.uploads import finished_job, upload

ROUNDS = 7
PROJECT = "Timed"
INTERFACES = ("REST", "MCP", "admin")
# A tool's own names for a parameter in the path or the query.
_TOOL_NAMES = {
    "search_library": {"q": "query"},
    "get_paragraph": {"id": "paragraphId"},
    "get_spec": {"id": "specId"},
    "list_revisions": {"id": "specId"},
}

# Case -> interface -> milliseconds.
Times = dict[str, dict[str, list[float]]]


class Job(NamedTuple):
    """A project's files, in the order of their sets."""

    first: bytes
    addenda: list[Path]
    second: bytes


class Case(NamedTuple):
    name: str
    path: str
    tool: str | None
    page: str | None
    arguments: dict[str, Any]

    def calls(self, api: Client, staff: Client) -> Iterator[tuple[str, Callable[[], bytes]]]:
        in_path = {name: quote(str(value)) for name, value in self.arguments.items()}

        def get(client: Client, path: str) -> bytes:
            rest = {name: value for name, value in self.arguments.items() if f"{{{name}}}" not in path}
            return client.get(path.format(**in_path), **rest)

        yield "REST", partial(get, api, self.path)
        if self.tool:
            names = _TOOL_NAMES.get(self.tool, {})
            yield (
                "MCP",
                partial(api.tool, self.tool, **{names.get(k, k): v for k, v in self.arguments.items()}),
            )
        if self.page is not None:
            yield "admin", partial(get, staff, f"/admin/{self.page}")


def data(client: Client, path: str, **parameters: Any) -> Any:
    return json.loads(client.get(path, **parameters))["data"]


def reads(api: Client) -> list[Case]:
    project = {"projectId": PROJECT}
    sections = [each for each in data(api, "/specs", **project) if each["section"][0].isdigit()]
    largest = max(sections, key=lambda each: len(api.get(f"/specs/{each['specId']}")))
    spec, section = {"id": largest["specId"]}, {"section": largest["section"]} | project
    job = {"id": data(api, "/imports", **project)[0]["id"]}
    sides = {"from": PROJECT, "fromSet": "First"}
    log = {"report": "register", "kind": "submittals"} | project
    return [
        Case(*row)
        for row in [
            ("Search", "/search", "search_library", "", {"q": "door hardware warranty"} | project),
            ("Search as of a set", "/search", "search_library", "", {"q": "door", "set": "First"} | project),
            ("Libraries", "/libraries", "list_libraries", "search/library/", {}),
            ("Projects", "/projects", "list_projects", "search/project/", {}),
            ("Sets", "/sets", "list_sets", None, project),
            ("Sections", "/specs", "list_sections", "sections/", project),
            ("The longest section", "/specs/{id}", "get_spec", "read/{id}/", spec),
            ("Its revisions", "/specs/{id}/revisions", "list_revisions", None, spec),
            ("Its source file", "/specs/{id}/source", None, "source/{id}/", spec),
            (
                "A citation",
                "/paragraphs/{id}",
                "get_paragraph",
                "citation/",
                {"id": f"{largest['section']} 1.1"} | project,
            ),
            ("Amendments", "/amendments", "list_amendments", "amendments/", project),
            ("Compare two sets", "/compare", "compare_specs", "compare/", sides),
            (
                "Compare a section",
                "/compare",
                "compare_specs",
                "compare/",
                sides | {"section": section["section"]},
            ),
            ("Recorded changes", "/changes", "list_changes", "changes/", project),
            ("Imports", "/imports", "list_imports", "imports/", project),
            ("An import's report", "/imports/{id}", "get_import", "imports/{id}/", job),
            ("Standards", "/standards", "list_standards", "standards/", project),
            ("Cross-references", "/references", "get_references", "references/", section),
            (
                "Submittal log",
                "/registers/{kind}",
                "get_register",
                "registers/",
                {"kind": "submittals"} | project,
            ),
            ("Unedited text", "/unedited", "list_unedited", "unedited/", project),
            ("The log as a page of CSV", "/export", "export_csv", None, log),
            ("The log as a CSV file", "/export.csv", None, "export.csv", log),
            ("The log as a workbook", "/export.xlsx", None, "export.xlsx", log),
        ]
    ]


def post(api: Client, path: str, **body: Any) -> Any:
    status, reply = api.send("POST", path, json.dumps(body).encode(), content_type="application/json")
    if status >= 300:
        raise RuntimeError(f"POST {path} gave {status}: {reply[:300]!r}")
    return json.loads(reply)["data"]


def time_writes(api: Client, job: Job, times: Times) -> None:
    """Admin's buttons call these same operations, and MCP has none."""

    def timed(name: str, path: str, **body: Any) -> Any:
        replies = []
        times[name]["REST"].append(milliseconds(lambda: replies.append(post(api, path, **body))))
        return replies[0]

    def import_again() -> None:
        job_id = upload(api, PROJECT, {"second.txt": job.second})[1]["data"]["id"]
        eventually(partial(finished_job, api, job_id), 300)

    latest = data(api, "/imports", projectId=PROJECT)[0]["id"]
    item = data(api, "/amendments", projectId=PROJECT)[0]["id"]
    spec = data(api, "/specs", projectId=PROJECT)[0]
    for _ in range(3):
        timed("Undo the re-issue", f"/imports/{latest}/undo")
        timed("Redo it", f"/imports/{latest}/redo")
        timed("Attach an item", f"/amendments/{item}/attach", targets=[spec["section"]])
        timed("Detach it", f"/amendments/{item}/detach")
        timed("Reset it", f"/amendments/{item}/reset")
        withdrawal = timed("Withdraw a section", f"/specs/{spec['specId']}/withdraw")
        post(api, f"/imports/{withdrawal['id']}/undo")
    times["Upload the manual unchanged, until done"]["REST"].append(milliseconds(import_again))


def measure(site: Installation, job: Job) -> Times:
    times: Times = defaultdict(lambda: defaultdict(list))
    with site.serving() as server:
        try:
            for name, content in (("First", job.first), ("Second", job.second)):
                (path := site.home / f"{name}.txt").write_bytes(content)
                site.run("import", path, "--project", PROJECT, "--set", name)
                for addendum in job.addenda if name == "First" else ():
                    site.run("import", addendum, "--project", PROJECT)
            api, staff = server.client(), site.staff_client(server)
            cases = reads(api)
            check_that_all_are_timed(api, cases)
            for _ in range(ROUNDS):
                for case in cases:
                    for interface, call in case.calls(api, staff):
                        times[case.name][interface].append(milliseconds(call))
            time_writes(api, job, times)
        finally:
            site.python(f"Project.objects.filter(name={PROJECT!r}).delete()")
    return times


def check_that_all_are_timed(api: Client, cases: list[Case]) -> None:
    paths = yaml.safe_load(api.get("/openapi.yaml"))["paths"]
    readable = {path for path, methods in paths.items() if "get" in methods and not path.startswith("/ckan/")}
    if untimed := readable - {case.path for case in cases}:
        sys.exit(f"No case times {', '.join(sorted(untimed))}.")


def main() -> None:
    tutorial = ROOT / "search/samples/tutorial"
    bid_set, later = ((tutorial / f"{name}-set.txt").read_bytes() for name in ("bid", "construction"))
    with scratch_installation(**MODEL_OFF) as site:
        small = measure(site, Job(bid_set, [tutorial / "addendum-1.txt"], later))
    manual = (corpus() / "specs/manuals/va-clinic.txt").read_bytes()
    addenda = sorted((corpus() / "addenda").glob("*.txt"))
    large = measure(installation(16), Job(manual, addenda, re.sub(rb"\bapproved\b", b"accepted", manual)))
    print("| p50 in ms, small / large | " + " | ".join(INTERFACES) + " |\n" + "| --- " * 4 + "|")
    for name, by_interface in large.items():
        cells = (
            f"{median(small[name][each]):,.0f} / {median(by_interface[each]):,.0f}"
            if each in by_interface
            else ""
            for each in INTERFACES
        )
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
