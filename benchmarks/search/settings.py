"""SpecR's own settings, with the baselines' views beside its URLs."""

from specr.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.search.baselines"
