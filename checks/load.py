"""32 clients search by REST and MCP: first alone, then during imports, embedding and a hanging portal."""

import argparse
import json
import os
import random
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPException
from itertools import count
from statistics import median

import psutil

from checks.portal import only_portal
from checks.system import connect, family
from checks.verdict import Verdict
from tests.support.embeddings import MODEL_ON, real_model
from tests.support.installation import Installation, Server, scratch_installation
from tests.support.paths import corpus
from tests.support.processes import eventually
from tests.support.timing import milliseconds, p50_p95
from tests.support.uploads import finished_job, issue, upload

CLIENTS = 32
PORTAL_CLIENTS = 8
MOST_SLOWDOWN = 3
# From the middle third of the run to the last; the first is for the caches to fill.
MOST_GROWTH = 1.15


@dataclass
class Run:
    server: Server
    over: threading.Event = field(default_factory=threading.Event)
    times: list[float] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    others: Counter[str] = field(default_factory=Counter)
    megabytes: list[float] = field(default_factory=list)
    connections: list[int] = field(default_factory=list)


def search(queries: Sequence[str], number: int, run: Run) -> None:
    client, draw = run.server.client(), random.Random(number)
    while not run.over.is_set():
        query = draw.choice(queries)
        by_rest = partial(client.get, "/search", q=query)
        try:
            run.times.append(
                milliseconds(by_rest if number % 2 else partial(client.tool, "search_library", query=query))
            )
        except (RuntimeError, OSError, HTTPException) as error:
            run.failures.append(repr(error))


def keep_importing(run: Run) -> None:
    """One project in two issues by turns, so that the data keeps changing and does not grow."""
    client, issues = run.server.client(), [issue(revised) for revised in (False, True)]
    for turn in count():
        job_id = upload(client, "Reissued", issues[turn % 2])[1]["data"]["id"]
        job = eventually(partial(finished_job, client, job_id), 300)
        run.others[f"imports {job['status']}"] += 1
        if run.over.is_set():
            return


def call_portal(portal: str, run: Run) -> None:
    client = run.server.client()
    while not run.over.wait(0.5):
        status, _ = client.send("GET", f"/ckan/package_search?server_url={portal}&q=air")
        run.others[f"portal calls answered {status}"] += 1


def watch(installation: Installation, run: Run) -> None:
    with connect(installation) as database:
        while not run.over.wait(1):
            with suppress(psutil.NoSuchProcess):
                processes = family(os.getpid())[1:]
                run.megabytes.append(sum(process.memory_info().rss for process in processes) / 2**20)
            run.connections.append(
                len(database.execute("SELECT FROM pg_stat_activity WHERE datname = 'specr'").fetchall())
            )


def count_vectors(installation: Installation) -> int:
    with connect(installation) as database:
        return database.execute("SELECT count(*) FROM search_embedding").fetchall()[0][0]


@contextmanager
def working(installation: Installation) -> Iterator[None]:
    worker = installation.start("worker", stderr=subprocess.DEVNULL)
    try:
        yield
    finally:
        worker.terminate()
        worker.wait()


def measure(
    title: str, server: Server, seconds: int, jobs: Sequence[Callable[[Run], None]], verdict: Verdict
) -> Run:
    run = Run(server)
    with ThreadPoolExecutor(len(jobs)) as pool:
        started = [pool.submit(job, run) for job in jobs]
        try:
            time.sleep(seconds)
        finally:
            run.over.set()
    for job in started:
        job.result()
    p50, p95 = p50_p95(run.times)
    print(f"{title}: {len(run.times):,} searches, {len(run.failures)} failed")
    print(f"  p50 {p50:.0f} ms, p95 {p95:.0f} ms")
    verdict.expect(not run.failures, f"searches failed: {run.failures[:3]}")
    for name, samples in (("megabytes", run.megabytes), ("connections", run.connections)):
        thirds = [median(samples[len(samples) * at // 3 : len(samples) * (at + 1) // 3]) for at in range(3)]
        print(f"  {name} in each third: {', '.join(f'{third:.0f}' for third in thirds)}")
        verdict.expect(thirds[2] <= thirds[1] * MOST_GROWTH, f"{name} grow")
    for name, number in run.others.items():
        print(f"  {number:,} {name}")
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--alone-seconds", type=int, default=60, help="of the run to compare with")
    options = parser.parse_args()
    queries = [
        json.loads(line)["query"] for line in (corpus() / "queries/specs.jsonl").read_text().splitlines()
    ]
    real_model()
    # These clients share one token, and never pause.
    with (
        Verdict() as verdict,
        scratch_installation(SPECR_RATE_LIMIT="1000000", **MODEL_ON) as installation,
        installation.serving("--no-worker") as server,
        only_portal(installation, hangs=True) as portal,
    ):
        installation.run("import", corpus() / "specs/jes-sec", "--library", "Masters")
        jobs = [
            partial(watch, installation),
            *(partial(search, queries, number) for number in range(CLIENTS)),
        ]
        # So that the figure to compare with owes nothing to cold caches.
        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(lambda query: server.client().get("/search", q=query), queries * 2))
        alone = measure("Alone", server, options.alone_seconds, jobs, verdict)
        jobs += [keep_importing, *[partial(call_portal, portal)] * PORTAL_CLIENTS]
        with working(installation):
            before = eventually(partial(count_vectors, installation), 120)
            disturbed = measure(
                "With imports, embedding and the portal", server, options.seconds, jobs, verdict
            )
            embedded = count_vectors(installation) - before
            print(f"  {embedded:,} passages embedded")
        slowdown = p50_p95(disturbed.times)[1] / p50_p95(alone.times)[1]
        print(f"p95 is {slowdown:.2f} times that of the searches alone")
        verdict.expect(slowdown <= MOST_SLOWDOWN, f"p95 is over {MOST_SLOWDOWN} times as high")
        verdict.expect(embedded, "nothing was embedded meanwhile")
        verdict.expect(not disturbed.others["imports failed"], "imports failed")
        verdict.expect(disturbed.others["portal calls answered 504"], "no call waited on the portal")


if __name__ == "__main__":
    main()
