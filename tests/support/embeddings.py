"""Embedding models for tests: a stand-in that needs no files, and the real one from a lasting folder."""

import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import platformdirs

from specr.embeddings import files, model

# Outlasts a run, and holds the model and the vectors of the judged documents.
CACHE = Path(os.environ.get("SPECR_TEST_CACHE") or platformdirs.user_cache_dir("specr-tests"))
# Settings for an installation.
MODEL_OFF = {"SPECR_EMBEDDINGS": "false"}
MODEL_ON = {"SPECR_EMBEDDINGS": "true", "SPECR_MODEL_FOLDER": str(CACHE / "model")}


class WordModel:
    """Texts are alike as far as they share words. `synonyms` maps a word to the one that it counts as."""

    def __init__(self) -> None:
        self.synonyms: dict[str, str] = {}
        self.embedded: list[str] = []

    def embed(self, texts: Iterable[str]) -> model.Vectors:
        texts = list(texts)
        self.embedded += texts
        vectors = np.full((len(texts), model.DIMENSIONS), 1e-6, dtype=np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in re.findall(r"\w+", text.lower()):
                vector[zlib.crc32(self.synonyms.get(word, word).encode()) % model.DIMENSIONS] = 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@cache
def real_model() -> model.Model:
    with patch.multiple(files, ENABLED=True, FOLDER=MODEL_ON["SPECR_MODEL_FOLDER"]):
        files.download()
        files.check()
        return model.Model()


@contextmanager
def using(chosen: Any) -> Iterator[Any]:
    state = {"model": chosen, "reason": "", "_next_check": 0.0}
    with patch.object(files, "ENABLED", True), patch.multiple(model._loader, **state):
        yield chosen
