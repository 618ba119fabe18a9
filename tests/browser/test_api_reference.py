""" "Try it out" on /docs, for every operation: what the page fills in by itself is never refused."""

import pytest

from specr.api.operations import all_operations
from tests.support.chromium import DESKTOP, log_in

pytestmark = pytest.mark.browser

SECTION = b"SECTION 07 92 00 - SEALANTS\nPART 1 GENERAL\n1.1 WARRANTY\nA. Five years.\nEND OF SECTION\n"
# No portal has this name, so none is called. It is looked up after the other parameters are accepted.
NO_PORTAL = "no such portal"
# What a person must type: the required boxes that the page leaves empty.
TYPED = {
    "server_url": NO_PORTAL,
    "endpoint_url": NO_PORTAL,
    **dict.fromkeys(["q", "query", "pattern"], "sealant"),
    **dict.fromkeys(["id", "resource_id"], "00000000-0000-4000-8000-000000000000"),
    "sql": "SELECT 1",
}
# The server cannot guess a portal, or what to compare.
LEFT_TO_THE_USER = {"server_url", "endpoint_url", "from"}


@pytest.fixture(scope="module")
def reference(browser, server):
    page = browser.new_context(base_url=server.url, viewport=DESKTOP).new_page()
    log_in(page, server)
    page.get_by_role("link", name="API reference").click()
    return page


@pytest.mark.parametrize("operation", all_operations(), ids=lambda each: f"{each.method} {each.path}")
def test_the_pages_defaults_are_accepted(reference, operation):
    name = operation.tool.name if operation.tool else operation.name
    block = reference.locator(f"[id^='operations-'][id$='-{name}']")
    block.locator(".opblock-summary-control").click()
    block.locator(".try-out__btn").click()
    execute = block.locator(".execute")
    execute.wait_for()
    for row in block.locator("tr[data-param-name]:has(.required):has(input[type=text])").all():
        if not row.locator("input").input_value():
            row.locator("input").fill(TYPED[row.get_attribute("data-param-name")])
    for chooser in block.locator("input[type=file]").all():
        chooser.set_input_files({"name": "07 92 00.txt", "mimeType": "text/plain", "buffer": SECTION})
    # The page takes in what was typed after a pause.
    reference.wait_for_timeout(400)
    with reference.expect_response(lambda response: "/static/" not in response.url, timeout=10_000) as sent:
        execute.click()
    response = sent.value
    block.locator(".opblock-summary-control").click()
    refused = response.json()["fields"].keys() if response.status == 400 else None
    assert response.status in (200, 202, 404) or (refused and refused <= LEFT_TO_THE_USER), response.text()
