"""The real settings, with a data folder of their own: tests never touch a developer's data."""

import atexit
import os
import shutil
import tempfile

os.environ["SPECR_HOME"] = tempfile.mkdtemp(prefix="specr-test-")
# No test downloads the model unasked: see tests/support/embeddings.py.
os.environ["SPECR_EMBEDDINGS"] = "false"
atexit.register(shutil.rmtree, os.environ["SPECR_HOME"], ignore_errors=True)

from specr.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", *PASSWORD_HASHERS]  # noqa: F405
