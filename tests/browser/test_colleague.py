"""From an empty start, an administrator adds a colleague, who can then do just what was shared."""

import pytest
from playwright.sync_api import expect

from tests.support.chromium import faults
from tests.support.paths import ROOT

pytestmark = pytest.mark.browser
PASSWORD = "a long enough pass phrase"


def upload(page, sample):
    page.locator("input[type=file]").set_input_files(ROOT / "search/samples" / sample)
    page.get_by_role("button", name="Upload and import").click()
    expect(page.get_by_role("link", name="Search this project")).to_be_visible(timeout=60_000)


def click(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def offered(page):
    """The page's own buttons and links that look like them."""
    return {text.strip() for text in page.locator("main :is(.btn, button):visible").all_inner_texts()}


def test_one_project_to_read_and_one_to_edit(page):
    samples = {"Clinic": "07_92_00.sec", "Depot": "08_11_13.sec", "Embassy": "03_30_00.sec"}
    reports = {}
    for name, sample in samples.items():
        page.goto("/admin/upload/")
        page.get_by_label("Into").select_option(label="New project…")
        page.get_by_label("Name of the new one").fill(name)
        upload(page, sample)
        reports[name] = page.url

    click(page, "Users")
    click(page, "Add user")
    page.get_by_label("Username").fill("ana")
    for field in page.locator("input[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("radio", name="Editor").check()
    page.get_by_label("Read: Clinic").check()
    page.get_by_label("Edit: Depot").check()
    expect(page.get_by_label("Read: Depot")).to_be_checked()
    assert faults(page) == []
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("row", name="ana")).to_contain_text("Editor")

    page.get_by_role("button", name="Log out").click()
    assert faults(page) == []
    click(page, "Log in again")
    page.get_by_label("Username").fill("ana")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator(".cards strong")).to_have_text(["Clinic", "Depot"])
    expect(page.get_by_role("link", name="Users")).to_have_count(0)
    assert page.request.get(reports["Embassy"]).status == 404

    click(page, "Clinic")
    assert not offered(page) & {"Upload", "Delete sections…"}
    click(page, "Sharing and settings")
    expect(page.locator("main")).to_contain_text("ana: read")
    assert "Save" not in offered(page)
    page.goto(reports["Clinic"])
    assert not offered(page) & {"Undo", "Upload more"}
    page.goto("/admin/?q=sealant")
    click(page, "07 92 00")
    expect(page.locator("article > header")).to_contain_text("JOINT SEALANTS")
    assert "Withdraw…" not in offered(page)

    page.goto("/admin/")
    click(page, "Depot")
    assert "Delete sections…" not in offered(page)
    page.locator("main").get_by_role("link", name="Upload").click()
    expect(page.locator("optgroup option")).to_have_text(["Depot"])
    upload(page, "07_84_00.sec")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("main")).to_contain_text("This import was undone")
    click(page, "Projects")
    click(page, "Depot")
    expect(page.locator(".shares, a[href$='/delete/']")).to_have_count(0)
    page.get_by_label("Name").fill("Depot East")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("row", name="Depot East")).to_contain_text("ana: edit")
