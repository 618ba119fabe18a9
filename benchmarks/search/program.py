"""The `specr` program, with the baselines' views beside its own."""

from specr import settings
from specr.cli import main

if __name__ == "__main__":
    settings.ROOT_URLCONF = "benchmarks.search.baselines"
    main()
