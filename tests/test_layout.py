"""The boundaries that docs/architecture.md draws."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def imported_packages(folder):
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("specr", {"search", "ckan"}),
        ("search", {"ckan"}),
        ("ckan", {"search"}),
        ("search/readers", {"django", "rest_framework"}),
    ],
)
def test_imports_respect_the_boundaries(folder, forbidden):
    imported = set(imported_packages(folder))
    assert imported
    assert not imported & forbidden
