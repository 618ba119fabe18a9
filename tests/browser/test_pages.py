"""Every page at phone width and in the dark, and the reader by keyboard."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.chromium import DESKTOP, PHONE, faults, log_in

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("samples")]


@pytest.fixture(scope="module")
def samples(installation, server):
    installation.run("samples")


def open_first_hit(page, query):
    page.goto(f"/admin/?q={query}")
    page.locator(".hits h2 a").first.click()
    page.wait_for_url("**/read/**")


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "dark"), (PHONE, "light")], ids=["dark", "phone"])
def test_no_page_has_a_serious_fault(page, viewport, scheme):
    page.set_viewport_size(viewport)
    page.emulate_media(color_scheme=scheme)
    menu = page.locator(".menu a[href^='/admin/']").evaluate_all("links => links.map(link => link.pathname)")
    assert len(menu) > 10
    open_first_hit(page, "sealant depth")
    others = [
        page.url,
        "/admin/?q=caulk+warranty+zebra&part=1",
        "/admin/?q=%22no+such+words%22",
        "/admin/citation/?id=07 92 00 2.1.1.a",
        "/admin/standards/?q=ASTM C920",
        "/admin/unedited/?section=07 92 00",
        "/admin/search/spec/",
        "/admin/search/library/add/",
        "/admin/auth/user/1/change/",
        "/admin/auth/user/add/",
        "/admin/auth/group/add/",
        "/admin/accounts/token/add/",
    ]
    found = {}
    for path in menu + others:
        page.goto(path)
        expect(page.locator("html")).to_have_class("dark" if scheme == "dark" else "")
        found[path] = faults(page)
    assert {path: faults for path, faults in found.items() if faults} == {}


def test_the_menu_opens_by_keyboard_on_a_phone(page):
    page.set_viewport_size(PHONE)
    standards = page.get_by_role("link", name="Standards")
    expect(standards).to_be_hidden()
    page.get_by_role("button", name="Menu").press("Enter")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="SpecR")).to_be_focused()
    expect(standards).to_be_visible()
    page.keyboard.press("Escape")
    expect(standards).to_be_hidden()


def test_a_citation_is_found_and_copied_by_keyboard_alone(page):
    page.context.grant_permissions(["clipboard-read"])
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("acrylic latex\n")
    page.wait_for_url("**/?q=acrylic+latex")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    hit = page.locator(".hits h2 a").first
    for _ in range(6):
        if not hit.evaluate("link => link === document.activeElement"):
            page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(":target")).to_be_in_viewport()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.evaluate("navigator.clipboard.readText()") == "07 92 00 2.1.2.a"


def test_notes_can_be_switched_off_but_a_linked_note_stays(page):
    open_first_hit(page, "silicone makers")
    other_note = page.get_by_text("It is not fit for use")
    expect(other_note).to_be_visible()
    page.get_by_label("Show notes").uncheck()
    page.reload()
    expect(other_note).to_be_hidden()
    expect(page.locator(".note:target")).to_contain_text("twenty years")
    expect(page.locator(".note:target")).to_be_in_viewport()


def test_find_steps_through_the_matches_of_a_section(page):
    open_first_hit(page, "acrylic latex")
    page.get_by_role("searchbox").fill("C920")
    page.keyboard.press("Enter")
    expect(page.locator("#match-count")).to_have_text("Match 1 of 3")
    page.get_by_role("button", name="Previous match").click()
    expect(page.locator("#match-count")).to_have_text("Match 3 of 3")
    expect(page.locator(":target")).to_contain_text("self-leveling urethane")
    expect(page.locator(":target")).to_be_in_viewport()


def test_a_link_to_a_paragraph_survives_the_login(page, server):
    open_first_hit(page, "hand-pull adhesion")
    link = page.url
    page.get_by_role("button", name="Log out").click()
    assert faults(page) == []
    page.goto("/admin/login/")
    assert faults(page) == []
    log_in(page, server, link)
    expect(page.locator(":target")).to_contain_text("hand-pull")
    expect(page.locator(":target")).to_be_in_viewport()


def test_a_link_to_a_paragraph_that_is_gone_says_so(page):
    open_first_hit(page, "acrylic latex")
    expect(page.get_by_text("is not in this text")).to_be_hidden()
    link = re.sub(r"\?.*", "#00000000-0000-4000-8000-000000000000", page.url)
    page.goto(link)
    expect(page.get_by_text("is not in this text")).to_be_visible()


def test_a_report_form_leaves_a_short_address(page):
    page.goto("/admin/registers/")
    page.get_by_label("Library or project").select_option(label="Samples")
    page.get_by_label("Division").fill("8")
    page.get_by_role("button", name="Show").click()
    page.wait_for_url(re.compile(r"/registers/\?division=8&kind=submittals&libraryId=[0-9a-f-]{36}$"))
    expect(page.get_by_role("rowheader")).to_have_text([re.compile("08 11 13")])
