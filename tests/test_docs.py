"""The manual names every setting and tool, and its links lead somewhere."""

import re
from importlib import import_module

import pytest

from specr.api.mcp import tools
from specr.config import declared
from tests.support.manual import PAGES, USER_PAGES, anchors, links
from tests.support.paths import ROOT


def test_the_settings_page_has_every_setting_and_no_other():
    for app in ("specr", "search", "ckan"):
        for file in (ROOT / app).rglob("*.py"):
            if "import setting" in file.read_text():
                import_module(".".join(file.relative_to(ROOT).with_suffix("").parts))
    rows = re.findall(r"^\| `(\w+)` \| `?(.*?)`? \| (.*) \|$", (ROOT / "docs/settings.md").read_text(), re.M)
    assert {name: (default.lower(), help) for name, default, help in rows} == {
        name: ("" if found.default == [] else str(found.default).lower(), found.help)
        for name, found in declared.items()
    }


def test_every_tool_is_described():
    manual = "".join(page.read_text() for page in USER_PAGES)
    assert [name for name in tools.published() if f"`{name.removeprefix('ckan_')}`" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    def leads_somewhere(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if "://" not in link and not leads_somewhere(link)] == []


def test_the_readme_lists_every_page():
    listed = {ROOT / link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert set(PAGES) - listed == {ROOT / "README.md"}
