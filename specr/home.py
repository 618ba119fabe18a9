"""The data folder, and the secret kept in it."""

import os
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

from specr.config import SetupError, setting

_CHOSEN = setting(
    "SPECR_HOME", "", "The data folder: by default the user's own data folder, or `/var/lib/specr` for root."
)


@cache
def home() -> Path:
    default = "/var/lib/specr" if os.geteuid() == 0 else platformdirs.user_data_dir("specr")
    folder = Path(_CHOSEN or default).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"Cannot make the data folder {folder}: {error.strerror}. Set SPECR_HOME.") from None
    if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        raise SetupError(f"The data folder {folder} is not writable by this user. Set SPECR_HOME.")
    return folder


def stored_secret_key() -> str:
    path = home() / "secret-key"
    if not path.exists():
        # Linked into place whole, so that commands started together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=home(), prefix="secret-key") as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text()
