"""What a server reads before it answers, so that no first search waits for it."""

import logging

from django.contrib.auth.models import User
from django.db import Error

from search.engine.index.corpus import open_corpus
from search.engine.index.lexemes import keep_analyses
from search.engine.index.selection import read_state
from search.engine.index.vocabulary import commonest_words
from search.engine.query.glossary import read_glossary
from search.engine.query.stop_words import STOP_WORDS
from specr.database import long_statements, read_snapshot
from specr.embeddings.model import load_model

logger = logging.getLogger(__name__)

# Bounds the time and memory that stemming them at the start takes.
_MOST_WORDS = 20_000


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
    except Error as error:
        logger.warning("The search index will be loaded by the first search: %s", error)
