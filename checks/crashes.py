"""kill -9 of the importer, the worker, the web server, PostgreSQL and `specr serve`, during imports."""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from http.client import HTTPException
from pathlib import Path

import psutil

from checks.system import family, kill, living, once_it_answers
from checks.trial import ISSUES, Trial
from checks.verdict import Verdict
from tests.support.embeddings import MODEL_OFF
from tests.support.installation import scratch_installation
from tests.support.processes import eventually, postmaster
from tests.support.timing import milliseconds
from tests.support.uploads import upload


def importer(trial: Trial, project: str, name: str) -> None:
    with trial.start_command(project, name) as command:
        stored = trial.await_moment(project, name)
        processes = family(command.pid)
        command.kill()
    trial.expect_whole(project, name, stored)
    _expect_gone(trial, project, processes)
    trial.expect_finished(project, name, None)


def worker(trial: Trial, project: str, name: str) -> None:
    _, victim = _services(trial)
    job_id = trial.start_upload(project, name)
    stored = trial.await_moment(project, name)
    processes = family(victim.pid)
    victim.kill()
    trial.expect_whole(project, name, stored)
    _expect_gone(trial, project, processes)
    trial.expect_finished(project, name, job_id)


def web_server(trial: Trial, project: str, name: str) -> None:
    """Its part in an import is the upload: the blow falls in that, or just after the answer."""
    web, _ = _services(trial)
    # With no name the upload is refused, but only once it has been read.
    seconds = milliseconds(lambda: upload(trial.server.client(), "", ISSUES[name])) / 1000
    job_id = None
    with ThreadPoolExecutor(1) as pool:
        sent = pool.submit(upload, trial.server.client(), project, ISSUES[name])
        time.sleep(seconds * 2 ** random.uniform(-1, 4))
        kill(random.choice([[web], web.children(), family(web.pid)]))
        with suppress(OSError, HTTPException):
            job_id = sent.result()[1]["data"]["id"]
    trial.figures["uploads cut off"] += not job_id
    trial.expect_whole(project, name, set())
    trial.expect_finished(project, name, job_id or trial.start_upload(project, name))


def postgresql(trial: Trial, project: str, name: str) -> None:
    job_id = trial.start_upload(project, name)
    stored = trial.await_moment(project, name)
    processes = family(postmaster(trial.installation))
    kill(random.choice([processes[:1], processes[-1:], processes]))
    trial.expect_whole(project, name, stored)
    trial.expect_finished(project, name, job_id)


def postgresql_in_undo(trial: Trial, undo: Callable[[], int]) -> int:
    """An undo is one transaction, so whichever process dies, it is PostgreSQL that decides its fate."""
    processes = family(postmaster(trial.installation))
    with ThreadPoolExecutor(1) as pool:
        sent = pool.submit(undo)
        time.sleep(0.01 * 2 ** random.uniform(0, 5))
        kill(processes)
        return sent.result()


def serve(stack: ExitStack, trial: Trial, project: str, name: str) -> None:
    job_id = trial.start_upload(project, name)
    stored = trial.await_moment(project, name)
    processes = family(trial.server.process.pid) + family(postmaster(trial.installation))
    trial.server.process.kill()
    _expect_gone(trial, project, processes)
    trial.server = stack.enter_context(trial.installation.serving())
    trial.expect_whole(project, name, stored)
    trial.expect_finished(project, name, job_id)


def _services(trial: Trial) -> tuple[psutil.Process, psutil.Process]:
    """The web server and the worker. Between imports, only the first has children."""

    def both() -> tuple[psutil.Process, psutil.Process] | None:
        serve = psutil.Process(trial.server.process.pid)
        services = [child for child in living(serve.children()) if child.cmdline() == serve.cmdline()]
        web = [service for service in services if service.children()]
        others = [service for service in services if service not in web]
        return (web[0], others[0]) if len(web) == len(others) == 1 else None

    return once_it_answers(both)


def _expect_gone(trial: Trial, project: str, processes: list[psutil.Process]) -> None:
    with suppress(AssertionError):
        eventually(lambda: not living(processes), 30)
    left = sorted({process.name() for process in living(processes)})
    trial.verdict.expect(not left, f"{project}: left behind: {left}")


def main() -> None:
    stack = ExitStack()
    strikes = {strike.__name__: strike for strike in (importer, worker, web_server, postgresql)}
    strikes["serve"] = partial(serve, stack)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("victims", nargs="*", help=f"by default all: {', '.join(strikes)}")
    parser.add_argument("--rounds", type=int, default=10, help="each is an import, a re-import and its undo")
    options = parser.parse_args()
    with Verdict() as verdict, stack:
        files = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        installation = stack.enter_context(scratch_installation(**MODEL_OFF))
        trial = Trial(installation, stack.enter_context(installation.serving()), files, verdict)
        for victim in options.victims or strikes:
            trial.repeat(victim, options.rounds, strikes[victim], postgresql_in_undo)


if __name__ == "__main__":
    main()
