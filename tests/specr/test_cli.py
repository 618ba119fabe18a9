import re

from tests.support.installation import scratch_installation
from tests.support.paths import ROOT


def test_help_lists_the_commands_that_the_manual_describes():
    with scratch_installation() as installation:
        listed = set(re.findall(r"^  (\w+) +\w", installation.run("--help"), re.M))
    table = "".join(re.findall(r"^\| `specr .*", (ROOT / "docs/operations.md").read_text(), re.M))
    assert listed == set(re.findall(r"`specr (\w+)", table)) - {"changepassword"}
    assert "import" in listed
