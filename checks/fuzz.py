"""Coverage-guided fuzzing (atheris) of each parser, one after another."""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

import atheris
import django

from checks.verdict import Verdict

# atheris names each module that it instruments.
with redirect_stderr(StringIO()), atheris.instrument_imports(include=["search", "ckan"]):
    # The query parser imports models. These settings have a temporary data folder.
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from checks.fuzz_targets import TARGETS

# Of CPU time, for an input of a few kilobytes: only backtracking or the like gets there.
SLOW_SECONDS = 1


def fuzz(name: str, seconds: int, folder: Path) -> None:
    """Keep one input for each place that fails and go on, where libFuzzer would stop at the first."""
    target, seeds, longest = TARGETS[name]

    def keep(fault: str, data: bytes) -> None:
        file = folder / f"fault-{fault}"
        if not file.exists() or len(data) < file.stat().st_size:
            file.write_bytes(data)

    def attempt(data: bytes) -> None:
        started = time.process_time()
        try:
            target(data)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            keep(f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}", data)
        if time.process_time() - started > SLOW_SECONDS:
            keep("slow", data)

    for number, seed in enumerate(seeds):
        content = seed.encode() if isinstance(seed, str) else seed
        (folder / "inputs" / str(number)).write_bytes(content)
        attempt(content)
    # What the first calls imported or compiled is no input's fault.
    (folder / "fault-slow").unlink(missing_ok=True)
    options = {"max_total_time": seconds, "max_len": longest, "timeout": 120, "print_final_stats": 1}
    flags = [f"-{option}={value}" for option, value in options.items()]
    atheris.Setup([name, *flags, f"-artifact_prefix={folder}/fault-", str(folder / "inputs")], attempt)
    atheris.Fuzz()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parsers", nargs="*", help=f"by default all: {', '.join(TARGETS)}")
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--folder", type=Path, help="keeps the inputs, so that a later run goes on from them")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        fuzz(options.parsers[0], options.seconds, options.folder)
        return
    root = options.folder or Path(tempfile.mkdtemp(prefix="specr-fuzz-"))
    with Verdict() as verdict:
        for name in options.parsers or TARGETS:
            folder = root / name
            (folder / "inputs").mkdir(parents=True, exist_ok=True)
            before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
            # libFuzzer ends the process that it runs in.
            command = [
                "-m",
                "checks.fuzz",
                name,
                "--here",
                f"--seconds={options.seconds}",
                f"--folder={folder}",
            ]
            run = subprocess.run([sys.executable, *command], capture_output=True, text=True, errors="replace")
            spent = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
            if done := re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", run.stderr):
                print(
                    f"{name}: {int(done[1]):,} inputs, {int(done[2]):,} edges, {spent:.0f} s of CPU",
                    flush=True,
                )
            verdict.expect(done, f"{name} stopped early: {run.stderr[-1000:]}")
            for file in sorted(folder.glob("fault-*")):
                verdict.fault(str(file))


if __name__ == "__main__":
    main()
