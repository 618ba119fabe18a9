"""The manual's examples, read from its Markdown, work on the samples and the tutorial's project."""

import json
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.support import manual
from tests.support.http_client import Client
from tests.support.installation import Installation, Server, scratch_installation
from tests.support.paths import ROOT

TUTORIAL = ROOT / "docs/tutorial.md"
CITATION = r"\d\d \d\d \d\d \d+\.\d+[.\w]*"
PLACEHOLDER = r"\{|\.\.\.|…|[A-Z]_ID\b|/NAME\b"


@dataclass
class Site:
    installation: Installation
    server: Server
    folder: Path
    staff: Client

    def run(self, commands):
        # Whatever host an example names, curl reaches only this server.
        curl = f"curl -sS --fail --noproxy '*' --connect-to ::127.0.0.1:{self.server.port}"
        script = (
            f'specr() {{ {shlex.join(self.installation.program)} "$@"; }}\n'
            f'curl() {{ command {curl} "$@"; }}\n{commands}'
        )
        result = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.installation.environment | {"TOKEN": self.server.token},
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def search(self, query):
        return json.loads(self.server.client().get("/search", q=query, limit=100))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with (
        scratch_installation(SPECR_WEB_PROCESSES="1", SPECR_EMBEDDINGS="false") as installation,
        installation.serving("--samples") as server,
    ):
        site = Site(
            installation, server, tmp_path_factory.mktemp("reader"), installation.staff_client(server)
        )
        for commands in manual.shell_blocks(TUTORIAL):
            site.run(commands)
        yield site


def examples(find):
    """One case for each thing that `find` gives on each page."""
    cases = [
        pytest.param(found, id=f"{page.stem}: {str(found)[:50].strip()}")
        for page in manual.USER_PAGES
        for found in find(page)
    ]
    assert cases, "The manual has no example of this kind. Has its form changed?"
    return pytest.mark.parametrize("example", cases)


def spans(pattern):
    def find(page):
        found = dict.fromkeys(manual.code_spans(page))
        return [span for span in found if re.fullmatch(pattern, span) and not re.search(PLACEHOLDER, span)]

    return find


def full_matches(reply):
    return {hit["paragraphId"] for hit in reply["data"] if not hit["missing"]}


@examples(manual.query_rows)
def test_a_listed_query_finds_something(site, example):
    heading, queries = example
    found = {query: full_matches(site.search(query)) for query in queries}
    assert [query for query in queries if not found[query]] == []
    if "spellings" in heading:
        assert set.intersection(*found.values())


@examples(manual.claims)
def test_a_query_finds_the_text_that_is_quoted(site, example):
    query, text = example
    hits = site.search(query)["data"]
    assert [hit for hit in hits if text.lower() in hit["text"].lower() and not hit["missing"]]


@examples(spans(CITATION))
def test_a_citation_exists(site, example):
    first = site.search(example)["data"][0]
    assert f"{first['specSection']} {first['label']}" == example


# A bare path often only names an operation, so it is sent only if it has arguments.
@examples(spans(r"GET /.*[? ].*"))
def test_a_request_gives_something(site, example):
    status, body = site.server.client().send("GET", quote(example.removeprefix("GET "), safe="/?&=+%"))
    assert status == 200, body
    assert not body.startswith(b'{"success":true,"data":[]')


@examples(spans(r"/admin/.*"))
def test_an_admin_address_opens(site, example):
    status, body = site.staff.send("GET", quote(example, safe="/?&=+%"))
    assert status == 200
    assert b'<p class="notice error" role="alert">' not in body


@examples(lambda page: [] if page == TUTORIAL else manual.shell_blocks(page))
def test_commands_run(site, example):
    assert not re.search("server_url|endpoint_url", example), "This would call a portal. Mark it as not run."
    output = site.run(example)
    assert not re.search(r'"data":\[\]|"isError":true|No hits', output)
