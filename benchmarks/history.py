"""What history costs a search of current text, and how long a comparison takes.

SPECR_CORPUS=... python -m benchmarks.history
"""

import json
import re
import tempfile
from pathlib import Path
from statistics import median

from tests.support.embeddings import MODEL_OFF
from tests.support.http_client import Client
from tests.support.installation import Installation, scratch_installation
from tests.support.paths import corpus
from tests.support.timing import milliseconds

SETS = 10
_SETTINGS = MODEL_OFF | {"SPECR_WEB_PROCESSES": "1"}
_SIZE = """
from specr.database import fetch_rows
print(*fetch_rows("SELECT count(*), pg_total_relation_size('search_paragraph') FROM search_paragraph")[0])
"""


def reissue(site: Installation, files: list[Path], number: int, *owner: str) -> None:
    """Import the files again with one requirement of each changed."""
    with tempfile.TemporaryDirectory() as folder:
        for file in files:
            changed = re.sub(rb"\bmust\b", b"must, within %d days," % number, file.read_bytes(), count=1)
            Path(folder, file.name).write_bytes(changed)
        site.run("import", folder, *owner, "--set", f"Addendum {number}")


def search_times(plain: Client, with_history: Client) -> tuple[float, float]:
    """By turns, each query once."""
    lines = (corpus() / "queries/specs.jsonl").read_text().splitlines()
    times: dict[Client, list[float]] = {plain: [], with_history: []}
    for place, line in enumerate(lines * 3):
        for client in list(times)[:: 1 if place % 2 else -1]:
            query = json.loads(line)["query"]
            times[client].append(milliseconds(lambda: client.get("/search", q=query)))  # noqa: B023
    return median(times[plain]), median(times[with_history])


def main() -> None:
    specs = corpus() / "specs"
    files = sorted((specs / "jes-sec").iterdir())
    with scratch_installation(**_SETTINGS) as plain, scratch_installation(**_SETTINGS) as site:
        for each in (plain, site):
            each.run("import", specs / "jes-sec", "--project", "Job", "--set", "Bid Set")
        before = site.python(_SIZE).split()
        for number in range(1, SETS + 1):
            reissue(site, files[number - 1 :: SETS], number, "--project", "Job")
        after = site.python(_SIZE).split()
        print(f"{SETS} sets, each a tenth: paragraphs x{int(after[0]) / int(before[0]):.2f},", end=" ")
        print(f"their storage x{int(after[1]) / int(before[1]):.2f}")

        with plain.serving("--no-worker") as one, site.serving("--no-worker") as other:
            client = other.client()
            search, with_history = search_times(one.client(), client)
            print(f"A search: {search:.1f} ms, and {with_history / search:.2f} times that with history")
            site.run("import", specs / "jes-pdf", "--library", "Printed")
            for title, sides in {
                "no section differs": {"from": "Job", "fromSet": f"Addendum {SETS}"},
                "a tenth differ": {"from": "Job", "fromSet": f"Addendum {SETS - 1}"},
                "all differ a little": {"from": "Job", "fromSet": "Bid Set"},
                "SEC against PDF": {"from": "Job", "to": "Printed"},
            }.items():
                first, again = (milliseconds(lambda: client.get("/compare", **sides)) for _ in range(2))  # noqa: B023
                size = len(client.get("/compare", **sides))
                print(f"Summary, {title}: {first:.0f} ms ({first / search:.1f} searches),", end=" ")
                print(f"{again:.0f} ms again, {size:,} bytes")


if __name__ == "__main__":
    main()
