"""The private PostgreSQL cluster that runs from the data folder while any command needs it."""

import fcntl
import hashlib
import os
import shlex
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from psycopg.conninfo import make_conninfo
from psycopg.pq import PGconn, Ping

from specr.config import SetupError, setting
from specr.home import home
from specr.postgres import programs
from specr.postgres.account import Account

DATABASE_URL = setting(
    "DATABASE_URL",
    "",
    "A PostgreSQL server, as `postgres://user:password@host/name`, instead of the private one.",
)
_ROLE = _DATABASE = "specr"
_PORT = 5432
# A socket's whole path is at most 103 bytes on macOS, and 107 on Linux.
_LONGEST_SOCKET_FOLDER = 103 - len(f"/.s.PGSQL.{_PORT}")
_START_SECONDS = 120
_TUNING = """
listen_addresses = ''
unix_socket_permissions = 0700
max_connections = 200
shared_buffers = 512MB
work_mem = 32MB
maintenance_work_mem = 256MB
max_wal_size = 2GB
random_page_cost = 1.1
# Statements hold the text of specs and queries.
log_min_error_statement = panic
log_checkpoints = off
"""


@dataclass(frozen=True)
class Cluster:
    home: Path

    @property
    def folder(self) -> Path:
        return self.home / "postgres"

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def socket_folder(self) -> Path:
        name = os.fsencode(self.folder)
        if len(name) <= _LONGEST_SOCKET_FOLDER and not set(name) & set(b",\"'"):
            return self.folder
        return Path("/tmp", f"specr-{hashlib.sha256(name).hexdigest()[:16]}")

    @property
    def django_settings(self) -> dict[str, Any]:
        return {
            "ENGINE": "django.db.backends.postgresql",
            "HOST": str(self.socket_folder),
            "PORT": _PORT,
            "USER": _ROLE,
            "NAME": _DATABASE,
        }

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Hold a shared lock while the cluster runs. The last holder to leave stops it."""
        with self._open_lock("users") as users:
            with self._control():
                fcntl.flock(users, fcntl.LOCK_SH)
            try:
                self.ensure_running()
                yield
            finally:
                fcntl.flock(users, fcntl.LOCK_UN)
                self.stop_if_unused()

    def stop_if_unused(self) -> None:
        with self._control(), self._open_lock("users") as users:
            try:
                fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return
            self._stop()

    def ensure_running(self) -> None:
        with self._control():
            if self.socket_folder != self.folder:
                self._account.make_private_folder(self.socket_folder)
            if self._ping() == Ping.OK:
                return
            self._account.gain_entry(self.home)
            self._account.make_private_folder(self.folder)
            if not self.data.exists():
                self._create()
            self._start()

    def _create(self) -> None:
        # Built beside its place, so that a crash never leaves half a cluster.
        draft = self.folder / f"draft-{os.getpid()}"
        for abandoned in self.folder.glob("draft-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        # Only the folder's owner can reach the socket, so the socket is the credential.
        access = ["--username", _ROLE, "--auth-local=trust", "--auth-host=reject"]
        locale = "en_US.UTF-8" if os.uname().sysname == "Darwin" else "C.UTF-8"
        self._run("initdb", "-D", draft, *access, "--encoding=UTF8", f"--locale={locale}")
        with (draft / "postgresql.conf").open("a") as configuration:
            configuration.write(_TUNING)
        self._run("postgres", "--single", "-D", draft, "postgres", script=f"CREATE DATABASE {_DATABASE}\n")
        draft.rename(self.data)

    def _start(self) -> None:
        log = self.folder / "server.log"
        options = f"-p {_PORT} -k {shlex.quote(str(self.socket_folder))}"
        deadline = time.monotonic() + _START_SECONDS
        # After a crash the old server's children take a moment to go, and recovery takes longer.
        attempts = 20
        while (state := self._ping()) != Ping.OK:
            if not attempts or time.monotonic() > deadline:
                cause = "\n".join(log.read_text(errors="replace").splitlines()[-4:]) if log.exists() else ""
                raise SetupError(f"The private PostgreSQL did not start. {log} ends:\n{cause}")
            if state == Ping.NO_RESPONSE:
                self._forget_dead_server()
                start = ["start", "--wait", "-D", str(self.data), "-l", str(log), "-o", options]
                if not self._account.run(self._programs / "pg_ctl", *start).returncode:
                    return
                attempts -= 1
            time.sleep(0.25)

    def _forget_dead_server(self) -> None:
        """PostgreSQL takes a killed server that nobody has reaped, or its reused id, for a live one."""
        lock = self.data / "postmaster.pid"
        lines = lock.read_text().splitlines() if lock.exists() else []
        if not lines or not Path("/proc/self").exists():
            return
        try:
            command = Path("/proc", lines[0], "cmdline").read_bytes()
        except OSError:
            return
        if os.fsencode(self.data) not in command:
            # The other lines stay: by them PostgreSQL checks that the old server's children are gone.
            lock.write_text("\n".join([str(2**31 - 1), *lines[1:], ""]))
            (self.socket_folder / f".s.PGSQL.{_PORT}.lock").unlink(missing_ok=True)

    def _stop(self) -> None:
        if self._ping() != Ping.NO_RESPONSE:
            self._run("pg_ctl", "stop", "--wait", "--mode=fast", "-D", self.data)
        if self.socket_folder != self.folder:
            shutil.rmtree(self.socket_folder, ignore_errors=True)

    def _ping(self) -> int:
        address = make_conninfo(host=str(self.socket_folder), port=_PORT, user=_ROLE, dbname=_DATABASE)
        return PGconn.ping(address.encode())

    def _run(self, program: str, *arguments: str | Path, script: str = "") -> None:
        result = self._account.run(self._programs / program, *arguments, input=script)
        if result.returncode:
            raise SetupError(f"{program} failed: {result.stderr.strip()}")

    @cached_property
    def _account(self) -> Account:
        return Account.for_cluster(self.folder)

    @cached_property
    def _programs(self) -> Path:
        installed = programs.installed("initdb")
        if not installed:
            raise SetupError(
                f"PostgreSQL {programs.OLDEST_MAJOR} or later is not installed. "
                f"Run `{programs.INSTALL_COMMAND}`, or set DATABASE_URL to a server."
            )
        if not self.data.exists():
            return installed[max(installed)]
        major = int((self.data / "PG_VERSION").read_text().split(".")[0])
        if major not in installed:
            raise SetupError(
                f"{self.home} holds a PostgreSQL {major} database, and this machine has {max(installed)}. "
                f"With PostgreSQL {major} installed, run `specr backup FILE`; "
                "then set SPECR_HOME to a new folder and run `specr restore FILE`."
            )
        return installed[major]

    @contextmanager
    def _control(self) -> Iterator[None]:
        with self._open_lock("control") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    @contextmanager
    def _open_lock(self, name: str) -> Iterator[int]:
        lock = os.open(self.home / f"postgres-{name}.lock", os.O_CREAT | os.O_RDWR, 0o600)
        try:
            yield lock
        finally:
            os.close(lock)


def private_cluster() -> Cluster | None:
    return None if DATABASE_URL else Cluster(home())
