"""Installations that hold copies of the SEC corpus. They take minutes to build, and are kept."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import gettempdir

from tests.support.embeddings import MODEL_OFF
from tests.support.installation import Installation
from tests.support.paths import ROOT, corpus

FOLDER = Path(os.environ.get("SPECR_BENCH_FOLDER") or Path(gettempdir(), f"specr-bench-{os.getuid()}"))
SEC_FOLDERS = ("jes-sec", "ufgs-2019-sec")
ONE_PROJECT = "jes-sec 1"
SMALL_PROJECTS = 2000

_SETTINGS = MODEL_OFF | {"PYTHONPATH": str(ROOT), "SPECR_WEB_PROCESSES": "1"}


def call(site: Installation, expression: str) -> None:
    site.python(f"from benchmarks.search.copying import *; {expression}")


def installation(copies: int, *, perturbed: bool = False) -> Installation:
    if copies == 1:
        return _built("copies-1", None, _import_corpus)
    name = f"{'perturbed' if perturbed else 'copies'}-{copies}"
    return _built(
        name, installation(1), lambda site: call(site, f"multiply({copies}, perturbed={perturbed})")
    )


def in_small_projects(source: Installation) -> Installation:
    return _built(f"{source.home.name}-spread", source, lambda site: call(site, f"spread({SMALL_PROJECTS})"))


def _import_corpus(site: Installation) -> None:
    for name in SEC_FOLDERS:
        site.run("import", corpus() / "specs" / name, "--project", f"{name} 1")


def _built(name: str, source: Installation | None, build: Callable[[Installation], None]) -> Installation:
    site = Installation(FOLDER / name, _SETTINGS)
    finished = site.home / "finished"
    if not finished.exists():
        print(f"Building {site.home}", file=sys.stderr)
        shutil.rmtree(site.home, ignore_errors=True)
        FOLDER.mkdir(parents=True, exist_ok=True)
        if source:
            # cp keeps the owner, which PostgreSQL checks.
            subprocess.run(["cp", "-a", source.home, site.home], check=True)
            finished.unlink()
        build(site)
        call(site, "execute('VACUUM ANALYZE')")
        finished.touch()
    else:
        site.run("migrate")
    return site
