import re

import pytest

from tests.support.chromium import PHONE, faults
from tests.support.connector import CHALLENGE

pytestmark = pytest.mark.browser


def test_a_visitor_logs_in_reads_the_consent_page_and_allows(visitor, server):
    name = "<b>Estimator</b> " + "W" * 80
    # A page that names its icon, or Chromium would ask for /favicon.ico and log a 404.
    metadata = {"client_name": name, "redirect_uris": [f"{server.url}/docs"]}
    client = visitor.request.post("/oauth/register", data=metadata).json()["client_id"]
    pkce = f"code_challenge={CHALLENGE}&code_challenge_method=S256"
    visitor.goto(f"/oauth/authorize?response_type=code&client_id={client}&{pkce}")
    visitor.get_by_label("Username").fill("admin")
    visitor.get_by_label("Password").fill(server.password)
    visitor.keyboard.press("Enter")
    visitor.get_by_role("heading", name=f"Let “{name}” read SpecR as you?").wait_for()
    assert faults(visitor) == []
    visitor.set_viewport_size(PHONE)
    assert faults(visitor) == []
    visitor.get_by_role("button", name="Allow").click()
    visitor.wait_for_url(re.compile(r"/docs\?code="))
    visitor.wait_for_load_state("networkidle")


def test_a_token_is_made_once_and_revoked_on_its_page(page):
    page.goto("/admin/accounts/token/add/")
    page.get_by_label("Name").fill("Estimating script")
    page.get_by_role("button", name="Save", exact=True).click()
    page.locator("#secret").wait_for()
    page.reload()
    page.get_by_text("has already made a token").wait_for()
    assert faults(page) == []
    page.get_by_label("Name").fill("Renamed")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Renamed").last.click()
    assert page.get_by_text("active", exact=True).is_visible()
    page.get_by_role("button", name="Revoke").click()
    page.get_by_text("Tokens revoked: 1.").wait_for()
    assert page.get_by_role("cell", name="revoked").count() == 1
