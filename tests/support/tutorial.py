"""The steps of docs/tutorial.md in a browser, for its test and for its pictures."""

from playwright.sync_api import expect

from tests.support.paths import ROOT

FILES = ROOT / "search/samples/tutorial"
PROJECT = "Harbor Library"
WARRANTY = "07 54 23 1.4.A"


def follow_tutorial(page):
    """Yields the name of each picture when the page shows it."""

    def click(name):
        page.get_by_role("link", name=name).or_(page.get_by_role("button", name=name)).first.click()

    def shows(text, where="main"):
        expect(page.locator(where)).to_contain_text(text, timeout=60_000)

    def fill_upload(into, into_set, file):
        page.locator("#sidebar").get_by_role("link", name="Upload").click()
        page.get_by_label("Into").select_option(label=into)
        page.get_by_label("Set (optional)").fill(into_set)
        page.locator("input[type=file]").set_input_files(FILES / file)

    def upload():
        click("Upload and import")
        shows("Search this project")

    fill_upload("New project…", "Bid Set", "bid-set.txt")
    page.get_by_label("Name of the new one").fill(PROJECT)
    yield "upload"
    upload()
    shows("3 new")

    click("Search this project")
    page.get_by_role("searchbox").fill("what warranty does the roofing need")
    page.keyboard.press("Enter")
    shows("15 years", ".hits > li:first-child")
    yield "question"

    click(WARRANTY)
    page.locator(":target").hover()
    page.locator(":target .cite").click()
    shows(f"Copied {WARRANTY}", "#copied")
    yield "cite"

    fill_upload(PROJECT, "Addendum 1", "addendum-1.txt")
    upload()
    click("Amendments")
    shows("5 items")
    yield "amendments"
    click(WARRANTY)
    shows('Change "15 years" to "20 years"', "article")
    yield "amended"

    fill_upload(PROJECT, "Construction Set", "construction-set.txt")
    upload()
    click("See the changes")
    click("ROOFING")
    shows("115 mph")
    yield "compare"

    click("Registers")
    page.get_by_label("Library or project").select_option(label=PROJECT)
    page.get_by_role("button", name="Show", exact=True).click()
    shows("15 entries in 3 sections")
    shows("Flood each drain area")
    yield "log"
    with page.expect_download() as download:
        click("Export Excel")
    assert download.value.suggested_filename.endswith(".xlsx")
