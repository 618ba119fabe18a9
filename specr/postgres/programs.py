"""Finding the machine's PostgreSQL programs, which Debian and Homebrew keep off PATH."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

OLDEST_MAJOR = 15
INSTALL_COMMAND = (
    "brew install postgresql@17" if sys.platform == "darwin" else "sudo apt-get install postgresql"
)
_USUAL_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)


def _folders_with(program: str) -> Iterator[Path]:
    for pattern in _USUAL_FOLDERS:
        yield from (path.parent for path in Path("/").glob(f"{pattern}/{program}"))
    # Debian's links lead to a wrapper of another name.
    if (on_path := shutil.which(program)) and (real := Path(on_path).resolve()).name == program:
        yield real.parent


@cache
def installed(program: str) -> dict[int, Path]:
    """The folders that hold a recent enough `program`, by major version."""
    folders: dict[int, Path] = {}
    for folder in _folders_with(program):
        banner = subprocess.run([folder / program, "--version"], capture_output=True, text=True).stdout
        version = re.search(r"\(PostgreSQL\) (\d+)", banner)
        if version and int(version[1]) >= OLDEST_MAJOR:
            folders.setdefault(int(version[1]), folder)
    return folders


if __name__ == "__main__":
    sys.exit(0 if installed("initdb") else 1)
