"""The official Python client signs in to the real `specr serve`."""

from urllib.parse import parse_qsl, urlsplit

import anyio
import httpx
import pytest
from lxml import html
from mcp import ClientSession
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import OAuthClientMetadata

from tests.support.installation import scratch_installation


@pytest.fixture(scope="module")
def server():
    with (
        scratch_installation(SPECR_WEB_PROCESSES="1") as installation,
        installation.serving("--samples", "--no-worker") as running,
    ):
        yield running


class Storage:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


class Person:
    """Logs in and allows the connector. The last redirect is read, not followed."""

    def __init__(self, server):
        self.server, self.answers = server, []

    async def open(self, address):
        def submit(page, **fields):
            form = html.fromstring(page.text).forms[0]
            return browser.post(page.url, data=dict(form.form_values()) | fields)

        with httpx.Client(base_url=self.server.url, trust_env=False, timeout=60) as browser:
            login = browser.get(browser.get(address).headers["Location"])
            logged_in = submit(login, username="admin", password=self.server.password)
            allowed = submit(browser.get(logged_in.headers["Location"]), allow="yes")
        self.answers.append(dict(parse_qsl(urlsplit(allowed.headers["Location"]).query)))

    async def answer(self):
        return self.answers[-1]["code"], self.answers[-1]["state"]


@pytest.mark.parametrize(
    ("path", "method"), [("/mcp", "none"), ("/mcp/signin?tools=specs", "client_secret_post")]
)
def test_it_signs_in_calls_a_tool_and_renews_its_token(server, path, method):
    storage, person = Storage(), Person(server)
    metadata = OAuthClientMetadata(
        client_name="Python", redirect_uris=[f"{server.url}/callback"], token_endpoint_auth_method=method
    )
    auth = OAuthClientProvider(server.url + path, metadata, storage, person.open, person.answer)

    async def converse():
        async with (
            httpx.AsyncClient(auth=auth, trust_env=False, timeout=60) as client,
            streamable_http_client(server.url + path, http_client=client) as streams,
            ClientSession(*streams[:2]) as session,
        ):
            await session.initialize()
            found = await session.call_tool("search_library", {"query": "sealant warranty", "brief": True})
            assert found.structuredContent["data"][0]["specSection"] == "07 92 00"
            first = storage.tokens
            auth.context.token_expiry_time = 1
            assert not (await session.call_tool("list_libraries")).isError
            assert storage.tokens.access_token != first.access_token
            assert len(person.answers) == 1

    anyio.run(converse)
