"""The unprivileged account under which root runs the private cluster: PostgreSQL refuses to run as root."""

import os
import pwd
import stat
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from specr.config import SetupError

_ACCOUNT_NAMES = ("specr", "postgres")
_OWN_FILES = ("postgres", "secret-key")


@dataclass(frozen=True)
class Account:
    entry: pwd.struct_passwd | None

    @classmethod
    def for_cluster(cls, folder: Path) -> "Account":
        if os.geteuid() != 0:
            return cls(None)
        if folder.exists() and folder.stat().st_uid != 0:
            return cls(pwd.getpwuid(folder.stat().st_uid))
        for name in _ACCOUNT_NAMES:
            try:
                return cls(pwd.getpwnam(name))
            except KeyError:
                continue
        raise SetupError("PostgreSQL cannot run as root. Make it an account: useradd --system specr")

    def run(self, *command: str | Path, input: str = "") -> subprocess.CompletedProcess[str]:
        options: dict[str, Any] = {}
        if self.entry:
            options = {"user": self.entry.pw_uid, "group": self.entry.pw_gid, "extra_groups": []}
        # PGPORT and the like are meant for the user's other databases.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
        return subprocess.run(
            command,
            cwd="/",
            env=environment | {"LC_ALL": "C"},
            input=input,
            capture_output=True,
            text=True,
            **options,
        )

    def make_private_folder(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        owner = self.entry.pw_uid if self.entry else os.geteuid()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid not in (owner, os.geteuid()):
            raise SetupError(f"{folder} belongs to another user. Remove it, or run SpecR as that user.")
        if self.entry:
            os.chown(folder, self.entry.pw_uid, self.entry.pw_gid)
        folder.chmod(0o700)

    def gain_entry(self, home: Path) -> None:
        """Let the account pass through the data folder, if that holds nothing of anyone else's."""
        if not self.entry:
            return
        if all(path.name.startswith(_OWN_FILES) for path in home.iterdir()):
            home.chmod(home.stat().st_mode | stat.S_IXGRP | stat.S_IXOTH)
        for folder in [*reversed(home.parents), home]:
            if self.run("test", "-x", folder).returncode:
                raise SetupError(
                    f"The database runs as the account {self.entry.pw_name}, which cannot enter {folder}. "
                    "Set SPECR_HOME to a folder outside it, such as /var/lib/specr."
                )
