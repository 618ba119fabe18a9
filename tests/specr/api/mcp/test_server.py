from importlib.metadata import version

import pytest

from specr.api.mcp import tools

CKAN = [name for name in tools.published() if name.startswith(("ckan_", "sparql_"))]
SPECS = [name for name in tools.published() if name not in CKAN]


def send(mcp, method, params=None, query="", **headers):
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
    headers = {"Accept": "application/json, text/event-stream", **headers}
    return mcp.client.post(f"/mcp{query}", message, content_type="application/json", headers=headers)


def initialize(mcp, revision="2025-11-25", query=""):
    hello = {"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    return send(mcp, "initialize", hello, query).json()["result"]


def test_it_reports_its_own_version_and_offers_only_tools(mcp):
    result = initialize(mcp)
    assert result["serverInfo"] == {"name": "SpecR", "version": version("specr")}
    assert [name for name, offered in result["capabilities"].items() if offered] == ["tools"]
    assert mcp.post("prompts/list").json()["error"]["message"] == "Method not found"


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
def test_each_documented_revision_works(mcp, revision):
    assert initialize(mcp, revision)["protocolVersion"] == revision
    called = mcp.post("tools/call", {"name": "list_projects"}, **{"MCP-Protocol-Version": revision})
    assert called.json()["result"]["isError"] is False


def test_a_newer_client_is_offered_the_latest_that_works(mcp):
    assert initialize(mcp, "2026-07-28")["protocolVersion"] == "2025-11-25"
    assert mcp.post("tools/list", **{"MCP-Protocol-Version": "2026-07-28"}).status_code == 400


@pytest.mark.parametrize(
    ("group", "offered", "left_out"),
    [("specs", SPECS, "ckan_find_relevant_datasets"), ("ckan", CKAN, "search_library")],
)
def test_a_group_leaves_the_other_tools_out(mcp, group, offered, left_out):
    query = f"?tools={group}"
    assert [
        tool["name"] for tool in send(mcp, "tools/list", query=query).json()["result"]["tools"]
    ] == offered
    refused = send(mcp, "tools/call", {"name": left_out}, query).json()["result"]
    assert refused["content"][0]["text"] == f"No tool is named {left_out!r}."
    assert left_out in initialize(mcp)["instructions"]
    assert left_out not in initialize(mcp, query=query)["instructions"]


@pytest.mark.parametrize("query", ["?tools=spec", "?tools=specs&tools=ckan"])
def test_an_unknown_group_is_refused(mcp, query):
    response = send(mcp, "tools/list", query=query)
    assert response.status_code == 400
    assert "either specs or ckan" in response.json()["error"]
