"""Benchmarks and checks run by hand, so a rename that breaks one would go unseen."""

from importlib import import_module
from pkgutil import walk_packages

import pytest

from tests.support.paths import ROOT

MODULES = [
    module.name
    for package in ("benchmarks", "checks")
    for module in walk_packages([str(ROOT / package)], f"{package}.")
]


@pytest.mark.parametrize("name", MODULES)
def test_it_can_be_imported(name):
    try:
        import_module(name)
    except ModuleNotFoundError as error:
        if error.name not in ("atheris", "psutil", "schemathesis"):
            raise
        pytest.skip(f"{error.name} comes with the extra `checks`.")
