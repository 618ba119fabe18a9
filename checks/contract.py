"""schemathesis over all of OpenAPI, and each input through MCP too: no 5xx, no reply outside its schema."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from checks.portal import only_portal
from checks.verdict import Verdict
from tests.support.http_client import Client
from tests.support.installation import Installation, scratch_installation
from tests.support.paths import ROOT
from tests.support.processes import eventually
from tests.support.uploads import finished_job, upload

TUTORIAL = ROOT / "search/samples/tutorial"
_CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
_TOOLS = """
import json
from specr.api.mcp.tools import definitions, published
schemas = {tool["name"]: tool["outputSchema"] for tool in definitions()}
print(json.dumps({
    f"{operation.method} /{operation.path}": [name, tool.renames, schemas[name]]
    for name, (tool, operation) in published().items()
}))
"""


def pin_portal(schema: dict[str, Any], portal: str) -> dict[str, dict[str, str]]:
    """Take whatever chooses a host out of the schema, and return the arguments that stand in for it."""
    pinned = {}
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            parameters = operation.get("parameters", [])
            for name in {parameter["name"] for parameter in parameters} & {"server_url", "endpoint_url"}:
                pinned[f"{method.upper()} {path}"] = {
                    name: portal if name == "server_url" else f"{portal}/sparql"
                }
            parameters[:] = [
                it
                for it in parameters
                if it["name"] not in ("server_url", "endpoint_url", "check_source_portal")
            ]
    return pinned


def prepare(installation: Installation, client: Client) -> dict[str, dict[str, Any]]:
    """For operations and for the first steps of paths, arguments that no generated value would hit upon."""

    def uploaded(content: bytes, **options: str) -> str:
        job_id = upload(client, "Harbor", {"set.txt": content}, **options)[1]["data"]["id"]
        eventually(partial(finished_job, client, job_id))
        return job_id

    def first(path: str, **parameters: str) -> dict[str, Any]:
        return json.loads(client.get(path, **parameters))["data"][0]

    bid_set = (TUTORIAL / "bid-set.txt").read_bytes()
    job = uploaded(bid_set)
    installation.run("import", TUTORIAL / "addendum-1.txt", "--project", "Harbor")
    hit, item = first("/search", q="sealant", libraryId="Samples"), first("/amendments")["id"]
    return {
        "specs": {"path": {"id": hit["specId"]}},
        "paragraphs": {"path": {"id": hit["paragraphId"]}},
        "imports": {"path": {"id": job}},
        "amendments": {"path": {"id": item}},
        "POST /amendments/{id}/attach": {"path": {"id": item}, "body": {"targets": ["07 54 23 1.4.A"]}},
        "POST /imports/{id}/apply": {"path": {"id": uploaded(bid_set, dryRun="true")}},
        "POST /imports/{id}/decide": {
            "path": {"id": uploaded(bid_set.partition(b"PART 2")[0])},
            "body": {"decision": "discard"},
        },
        "POST /imports/{id}/undo": {"path": {"id": uploaded(bid_set.replace(b"15 years", b"16 years"))}},
        "POST /imports/{id}/redo": {"path": {"id": _undone(client, uploaded(bid_set.replace(b"90", b"95")))}},
        "POST /specs/{id}/withdraw": {
            "path": {"id": first("/specs", projectId="Harbor", division="09")["specId"]},
            "body": {},
        },
        # By its revision, since a generated request may have withdrawn the section.
        "GET /specs/{id}/source": {
            "path": {"id": hit["specId"]},
            "query": {"revision": first(f"/specs/{hit['specId']}/revisions")["revision"]},
        },
        "GET /compare": {"query": {"from": "Samples", "to": "Harbor"}},
        "GET /ckan/query_resource": {"query": {"resource_id": "r"}},
        "GET /ckan/sparql_query": {"query": {"query": "SELECT ?s WHERE { ?s ?p ?o }"}},
        **{f"GET /export{suffix}": {"query": {"report": "standards"}} for suffix in ("", ".csv", ".xlsx")},
    }


def _undone(client: Client, job_id: str) -> str:
    client.send("POST", f"/imports/{job_id}/undo")
    return job_id


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=100, help="random inputs for each operation")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with (
        Verdict() as verdict,
        tempfile.TemporaryDirectory() as folder,
        scratch_installation() as installation,
        installation.serving("--samples") as server,
        only_portal(installation) as portal,
    ):
        schema = yaml.safe_load(server.client().get("/openapi.yaml"))
        tools = json.loads(installation.python(_TOOLS))
        facts = {
            "pinned": pin_portal(schema, portal),
            "tools": tools,
            "valid": prepare(installation, server.client()),
        }
        Path(folder, "openapi.json").write_text(json.dumps(schema))
        Path(folder, "facts.json").write_text(
            json.dumps(facts | {"port": server.port, "token": server.token})
        )
        run = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli", "run", "openapi.json", f"--url={server.url}"),
                *(f"--header=Authorization: Bearer {server.token}", f"--checks={_CHECKS},same_through_mcp"),
                *("--phases=examples,coverage,fuzzing", "--mode=all", "--continue-on-failure", "--no-shrink"),
                *(
                    "--max-redirects=0",
                    "--suppress-health-check=all",
                    "--request-timeout=60",
                    "--warnings=off",
                ),
                *(f"--max-examples={options.examples}", f"--seed={options.seed}"),
            ],
            cwd=folder,
            env=os.environ | {"SCHEMATHESIS_HOOKS": "checks.contract_hooks", "PYTHONPATH": str(ROOT)},
        )
        verdict.expect(run.returncode == 0, "schemathesis failed")
        calls = Counter(Path(folder, "calls").read_text().splitlines())
        for interface, labels in (("REST", _labels(schema)), ("MCP", tools)):
            answered, refused = (
                sum(calls[f"{interface} {it} {ok}"] for it in labels) for ok in (True, False)
            )
            print(f"{interface}: {len(labels)} operations, {answered:,} inputs answered, {refused:,} refused")
            for label in labels:
                verdict.expect(calls[f"{interface} {label} True"], f"{interface} {label} never answered")
        log = server.log.read_text()
        verdict.expect("Traceback" not in log, f"The server logged: {log.partition('Traceback')[2][:6000]}")


def _labels(schema: dict[str, Any]) -> list[str]:
    return [f"{method.upper()} {path}" for path, methods in schema["paths"].items() for method in methods]


if __name__ == "__main__":
    main()
