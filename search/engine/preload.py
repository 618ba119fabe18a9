"""What a server reads before it answers, so that no first search waits for it."""

import logging

import numpy as np
from django.contrib.auth.models import User
from django.db import Error
from django.db.models.expressions import RawSQL

from search.engine.index.corpus import Corpus, open_corpus
from search.engine.index.lexemes import keep_analyses
from search.engine.index.selection import read_state
from search.engine.index.vocabulary import commonest_words
from search.engine.query.glossary import read_glossary
from search.engine.query.stop_words import STOP_WORDS
from search.engine.statements import array_literal
from search.models import Paragraph
from specr.database import has_id, long_statements, read_snapshot
from specr.embeddings.model import load_model

logger = logging.getLogger(__name__)

# Bounds the time and memory that stemming them at the start takes.
_MOST_WORDS = 20_000
# A page of a B-tree holds more keys than this.
_KEYS_IN_A_PAGE = 300


def preload() -> None:
    """The embedding model, and the index of all current text, which every caller's selection shares."""
    load_model()
    everyone = User(is_superuser=True)
    try:
        with long_statements(), read_snapshot():
            state = read_state(everyone)
            corpus = open_corpus(everyone, state, {})
            keep_analyses([*STOP_WORDS, *commonest_words(corpus, _MOST_WORDS)])
            read_glossary(state.glossary)
            _read_primary_key(corpus)
    except Error as error:
        logger.warning("The search index will be loaded by the first search: %s", error)


def _read_primary_key(corpus: Corpus) -> None:
    """Into the database's buffers, as every hit is fetched through it."""
    ids = array_literal(np.sort(corpus.ids)[::_KEYS_IN_A_PAGE].tolist())
    Paragraph.objects.filter(has_id(RawSQL("%s::bigint[]", [ids]))).count()
