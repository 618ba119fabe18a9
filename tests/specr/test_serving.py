"""The real program: `specr serve` and `specr stdio_server`, with the official MCP client."""

import json
import os
import signal
import subprocess

import anyio
import httpx
import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from specr.api.mcp import tools
from tests.support.http_client import Client
from tests.support.installation import Installation, scratch_installation
from tests.support.processes import eventually, postmaster, processes_of


@pytest.fixture(scope="module")
def site():
    with (
        scratch_installation(SPECR_WEB_PROCESSES="1") as installation,
        installation.serving("--samples") as server,
    ):
        yield installation, server


def over_http(installation, server):
    client = httpx.AsyncClient(
        headers={"Authorization": f"Bearer {server.token}"}, trust_env=False, timeout=60
    )
    return streamable_http_client(f"{server.url}/mcp", http_client=client)


def over_stdio(installation, server, *options):
    program, *arguments = installation.program
    environment = installation.environment | {"SPECR_TOKEN": server.token}
    parameters = StdioServerParameters(
        command=program, args=[*arguments, "stdio_server", *options], env=environment
    )
    return stdio_client(parameters, errlog=subprocess.DEVNULL)


@pytest.mark.parametrize("transport", [over_http, over_stdio])
def test_the_official_client_lists_and_calls_the_tools(site, transport):
    over_rest = json.loads(site[1].client().get("/search", q="sealant"))

    async def converse():
        async with transport(*site) as streams, ClientSession(*streams[:2]) as session:
            assert (await session.initialize()).serverInfo.name == "SpecR"
            assert [tool.name for tool in (await session.list_tools()).tools] == list(tools.published())
            found = await session.call_tool("search_library", {"query": "sealant"})
            assert found.structuredContent["data"] == json.loads(found.content[0].text) == over_rest["data"]
            hit = over_rest["data"][0]
            assert found.meta["specr/anchors"][0]["paragraphId"] == hit["paragraphId"]
            paragraph = await session.call_tool("get_paragraph", {"paragraphId": hit["paragraphId"]})
            assert paragraph.structuredContent["data"]["node"]["text"] == hit["text"]
            spec = await session.call_tool("get_spec", {"specId": hit["specId"]})
            assert spec.structuredContent["data"]["section"] == hit["specSection"]
            refused = await session.call_tool("search_library", {"query": "sealant", "limit": 101})
            assert refused.isError
            assert refused.content[0].text.startswith("limit:")

    anyio.run(converse)


def test_stdio_offers_one_group_of_tools(site):
    async def converse():
        async with over_stdio(*site, "--tools=ckan") as streams, ClientSession(*streams) as session:
            await session.initialize()
            return {tool.name.partition("_")[0] for tool in (await session.list_tools()).tools}

    assert anyio.run(converse) == {"ckan", "sparql"}


def test_a_get_on_mcp_ends_at_once(site):
    assert site[1].client().send("GET", "/mcp", accept="text/event-stream")[0] == 405


def test_stdio_needs_a_live_token(site):
    installation, _ = site
    assert "SPECR_TOKEN" in installation.attempt("stdio_server").stderr
    assert "revoked" in Installation(installation.home, {"SPECR_TOKEN": "old"}).attempt("stdio_server").stderr


def test_the_printed_password_logs_in(site):
    installation, server = site
    check = f"print(User.objects.get(username='admin').check_password({server.password!r}))"
    assert installation.python(check) == "True"


def test_static_files_are_served(site):
    assert Client(site[1].port, {}).send("GET", "/static/unfold/css/styles.css")[0] == 200


def test_a_taken_port_is_named(site):
    installation, server = site
    assert f"port {server.port}" in installation.attempt("serve", "--port", server.port).stderr


def test_searches_recover_when_the_database_is_killed(site):
    installation, server = site
    before = server.client().get("/search", q="sealant")
    killed = postmaster(installation)
    os.kill(killed, signal.SIGKILL)
    eventually(lambda: postmaster(installation) not in (killed, None))
    assert eventually(lambda: server.client().send("GET", "/search?q=sealant") == (200, before))


def test_sigterm_leaves_no_process_and_the_log_no_token(installation):
    with installation.serving() as server:
        server.client().get("/libraries")
        assert server.token not in server.log.read_text()
        database = postmaster(installation)
        server.process.terminate()
        assert server.process.wait(60) == 0
    assert database
    assert (processes_of(installation), postmaster(installation)) == ([], None)


def test_a_killed_server_leaves_no_process_either(installation):
    with installation.serving() as server:
        assert postmaster(installation)
        server.process.kill()
        eventually(lambda: (processes_of(installation), postmaster(installation)) == ([], None))


def test_the_deployment_check_is_clean_behind_tls(installation):
    behind_tls = Installation(installation.home, {"SPECR_PUBLIC_URL": "https://specs.example.com"})
    assert "no issues (1 silenced)" in behind_tls.run("check", "--deploy", "--fail-level=WARNING")
