"""The processes of `specr serve`: kept alive together, and gone together."""

import ctypes
import gc
import logging
import multiprocessing
import os
import platform
import signal
import socket
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any

from django.conf import settings
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from specr.app_configs import site_apps
from specr.config import SetupError
from specr.postgres.cluster import private_cluster

logger = logging.getLogger(__name__)
_GRACE_SECONDS = 10
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


class _Gunicorn(BaseApplication):
    def __init__(self, options: Mapping[str, Any]) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from specr.api.mcp import tools
        from specr.wsgi import application

        # Loaded before the fork, all the code is shared, and no first request waits for it.
        get_resolver().url_patterns  # noqa: B018
        tools.definitions()
        for app in site_apps():
            app.preload()
        connections.close_all()
        gc.collect()
        gc.freeze()
        # A search makes some thousands of objects, and frees nearly all of them without the collector.
        gc.set_threshold(20_000)
        if _GLIBC:
            _GLIBC.malloc_trim(0)
        return application


def serve_web(listener: socket.socket) -> None:
    # glibc would give each thread a heap of its own, and keep a fifth more memory for no gain in speed.
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
    options = {
        "bind": f"fd://{listener.fileno()}",
        "worker_class": "gthread",
        "workers": settings.WEB_PROCESSES,
        "threads": settings.WEB_THREADS,
        "preload_app": True,
        "graceful_timeout": _GRACE_SECONDS,
        "keepalive": 30,
        "limit_request_line": 8190,
        "loglevel": "warning",
        "control_socket_disable": True,
    }
    _Gunicorn(options).run()


def supervise(services: Mapping[str, Callable[[], object]]) -> None:
    """Run each service in a process until told to stop. Any that dies is restarted, as is the database."""
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGINT:
            signal.signal(number, lambda *_: stopping.set())
    connections.close_all()
    cluster = private_cluster()
    running = {name: _start(service) for name, service in services.items()}
    try:
        while not stopping.wait(1):
            try:
                if cluster:
                    cluster.ensure_running()
            except (SetupError, OSError) as error:
                logger.error("%s", error)
            for name, process in running.items():
                if not process.is_alive():
                    logger.warning("The %s ended with code %s; starting it again", name, process.exitcode)
                    _kill_group(process)
                    running[name] = _start(services[name])
    finally:
        for process in running.values():
            process.terminate()
        for process in running.values():
            process.join(_GRACE_SECONDS + 2)
            _kill_group(process)
            process.join()


def _start(service: Callable[[], object]) -> BaseProcess:
    process = multiprocessing.get_context("fork").Process(target=_run, args=(service, os.getpid()))
    process.start()
    return process


def _run(service: Callable[[], object], supervisor: int) -> None:
    # A group of its own, so that whatever the service starts can be ended with it.
    os.setpgid(0, 0)
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    threading.Thread(target=_stop_when_orphaned, args=(supervisor,), daemon=True).start()
    service()


def _stop_when_orphaned(supervisor: int) -> None:
    while os.getppid() == supervisor:
        time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGTERM)


def _kill_group(process: BaseProcess) -> None:
    assert process.pid
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
