"""`specr import` against a bare COPY of the same rows into a table with a vector and a GIN index.

Run `python -m benchmarks.importing`. The rounds alternate, and every import time is the whole command's.
"""

import re
import shutil
from pathlib import Path
from statistics import median

from tests.support.embeddings import MODEL_OFF
from tests.support.installation import Installation, scratch_installation
from tests.support.paths import corpus
from tests.support.timing import milliseconds

ROUNDS = 3
BARE_COPY = """
import time
from django.db import connection
from search.domain.rows import Row
columns = ", ".join(["uuid", "revision_id", *Row._fields])
rows = f"SELECT {columns} FROM search_paragraph WHERE revision_id IN (%s)" % ", ".join(
    map(str, Spec.objects.filter(library__name=LIBRARY).values_list("current", flat=True)))
with connection.cursor() as cursor:
    cursor.execute("SET statement_timeout = 0")
    with cursor.copy(f"COPY ({rows}) TO STDOUT") as copy:
        data = b"".join(copy)
    cursor.execute(f"CREATE TABLE bare AS {rows} WITH NO DATA")
    cursor.execute("ALTER TABLE bare ADD vector tsvector"
                   " GENERATED ALWAYS AS (to_tsvector('english', text)) STORED")
    cursor.execute("CREATE INDEX ON bare USING gin (vector)")
    started = time.perf_counter()
    with cursor.copy(f"COPY bare ({columns}) FROM STDIN") as copy:
        copy.write(data)
    print(time.perf_counter() - started, data.count(b"\\n"))
    cursor.execute("DROP TABLE bare")
"""


def seconds_to_import(installation: Installation, folder: Path, library: str) -> float:
    return milliseconds(lambda: installation.run("import", folder, "--library", library)) / 1000


def reissue(folder: Path, into: Path) -> Path:
    """The same sections with one common word changed throughout."""
    copy = shutil.copytree(folder, into / "reissue", copy_function=shutil.copyfile)
    for file in copy.iterdir():
        file.write_bytes(re.sub(rb"\bProvide\b", b"Furnish", file.read_bytes()))
    return copy


def main() -> None:
    folder = corpus() / "specs/jes-sec"
    times: dict[str, list[float]] = {}
    with scratch_installation(**MODEL_OFF) as installation, installation.serving("--no-worker"):
        steps = {
            "first import": folder,
            "the same again": folder,
            "re-issue": reissue(folder, installation.home),
        }
        for library in map("Round {}".format, range(ROUNDS)):
            for name, files in steps.items():
                times.setdefault(name, []).append(seconds_to_import(installation, files, library))
            bare, rows = installation.python(f"LIBRARY = {library!r}{BARE_COPY}").split()
            times.setdefault("bare COPY", []).append(float(bare))
    print(f"{int(rows):,} rows; the median of {ROUNDS} rounds")
    for name, taken in times.items():
        print(f"{name:15} {median(taken):6.2f} s {median(taken) / median(times['bare COPY']):5.1f} x")


if __name__ == "__main__":
    main()
