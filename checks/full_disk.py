"""The data folder's disk fills up during imports, and is then freed. Run it as root: it mounts a tmpfs."""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from checks.trial import Trial
from checks.verdict import Verdict
from tests.support.embeddings import MODEL_OFF
from tests.support.installation import Installation
from tests.support.uploads import upload


@contextmanager
def small_disk() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="specr-disk-") as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1g,mode=755", "tmpfs", folder], check=True)
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk: Path, ballast: Path) -> Iterator[None]:
    with ballast.open("ab", buffering=0) as file:
        while free := shutil.disk_usage(disk).free:
            # PostgreSQL may take some of it first.
            with suppress(OSError):
                os.posix_fallocate(file.fileno(), ballast.stat().st_size, free)
    try:
        yield
    finally:
        ballast.unlink()


def fill_disk(trial: Trial, project: str, name: str) -> None:
    """Uploads and commands take turns."""
    disk = trial.installation.home.parent
    by_upload = int(project.split()[-1]) % 2
    # Most of the filling is done beforehand, so that the rest is quick.
    with (disk / "ballast").open("wb") as file:
        os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(disk).free - 64 * 2**20)
    job_id = trial.start_upload(project, name) if by_upload else None
    command = None if by_upload else trial.start_command(project, name)
    stored = trial.await_moment(project, name)
    with filled(disk, disk / "ballast"):
        if command:
            message = command.communicate(timeout=120)[1]
            trial.verdict.expect("Traceback" not in message, f"{project}: the command said {message[-2000:]}")
            trial.figures["commands stopped"] += bool(command.returncode)
        else:
            time.sleep(3)
        # New content, so that it needs room.
        status, reply = upload(trial.server.client(), "Late", {"late.txt": os.urandom(4_000_000)})
        trial.verdict.expect(status in (202, 503, 507), f"{project}: an upload got {status} {reply}")
        trial.figures[f"further uploads answered {status}"] += 1
        status, _ = trial.server.client().send("GET", "/search?q=sealant")
        trial.verdict.expect(status in (200, 503, 507), f"{project}: a search got {status}")
        trial.figures[f"searches answered {status}"] += 1
    trial.expect_whole(project, name, stored)
    trial.expect_finished(project, name, job_id)


def fill_disk_in_undo(trial: Trial, undo: Callable[[], int]) -> int:
    disk = trial.installation.home.parent
    with filled(disk, disk / "ballast"):
        return undo()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10, help="each is an import, a re-import and its undo")
    options = parser.parse_args()
    with Verdict() as verdict, small_disk() as disk, tempfile.TemporaryDirectory() as files:
        installation = Installation(disk / "home", MODEL_OFF)
        with installation.serving() as server:
            trial = Trial(installation, server, Path(files), verdict)
            trial.repeat("full disk", options.rounds, fill_disk, fill_disk_in_undo)
            verdict.expect(trial.figures["seen half done"], "the full disk never stopped an import")


if __name__ == "__main__":
    main()
