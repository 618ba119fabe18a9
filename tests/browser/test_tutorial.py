import re

import pytest

from tests.support.paths import ROOT
from tests.support.tutorial import follow_tutorial

pytestmark = pytest.mark.browser


def test_the_tutorial_reaches_each_of_its_pictures(page):
    pictures = re.findall(r"\(images/(\w+)\.webp\)", (ROOT / "docs/tutorial.md").read_text())
    assert list(follow_tutorial(page)) == pictures
