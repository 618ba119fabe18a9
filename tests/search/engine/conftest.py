import pytest
from django.contrib.auth.models import User

from search.api.search import search
from search.models import GlossaryEntry


@pytest.fixture
def ask(db):
    """ask(q, **parameters) searches as a superuser, with an empty glossary."""
    GlossaryEntry.objects.all().delete()
    return lambda q, **parameters: search(User(is_superuser=True), {"q": q, **parameters})


@pytest.fixture
def found(ask):
    """The texts of the hits, in order."""
    return lambda q, **parameters: [hit["text"] for hit in ask(q, **parameters).data]


@pytest.fixture
def write(seed):
    """write(*texts) imports them as the paragraphs of one section with no headings."""

    def write(*texts, section="01 00 00", title="SAMPLE", **owner):
        return seed("\n".join(f"A. {text}" for text in texts), section, title, **owner)

    return write
