"""The `specr` program, which `manage.py` is too."""

import gc
import os
import signal
import sys
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import OperationalError

from specr.config import SetupError

_WITHOUT_DATABASE = {"help", "--help", "-h", "version", "--version", "check", "spectacular"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "specr.settings"
    # Loading Django, reading a manual and searching make many objects and few cycles.
    gc.set_threshold(20_000)
    # Unwind on SIGTERM as on Ctrl-C, so that the last command out still stops the private database.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        import_module("specr.settings")
        if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
            print(_overview())
            return
        with _database(sys.argv[1:]):
            execute_from_command_line(sys.argv)
    except SetupError as error:
        sys.exit(f"specr: {error}")
    except OperationalError as error:
        sys.exit(f"specr: The database is not available: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    finally:
        # Python would spend a third of a second on collecting Django's classes before it exits.
        gc.freeze()


def _overview() -> str:
    """Django's own help would bury SpecR's commands among fifty others."""
    from specr.app_configs import site_apps

    django.setup()
    ours = {"specr", *(app.name for app in site_apps())}
    lines = [
        f"  {name:14}{load_command_class(app, name).help.partition('. ')[0].rstrip('.')}."
        for name, app in sorted(get_commands().items())
        if app in ours and name != "migrate"
    ]
    more = (
        "For a command's options, run specr COMMAND --help. To list Django's too, run specr help --commands."
    )
    return "\n".join(["Usage: specr COMMAND", "", *lines, "", more])


def _database(arguments: list[str]) -> AbstractContextManager[object]:
    from specr.postgres.cluster import private_cluster

    cluster = private_cluster()
    if not cluster or arguments[0] in _WITHOUT_DATABASE or {"--help", "-h"} & set(arguments):
        return nullcontext()
    return cluster.in_use()
