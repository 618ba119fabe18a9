"""Refreshes the stored sections whose derived data is out of date, each in a transaction of its own."""

import logging
from collections.abc import Callable, Collection
from concurrent.futures import wait
from contextlib import closing, suppress
from functools import partial
from itertools import groupby
from threading import Event
from typing import NamedTuple
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from psycopg.errors import QueryCanceled

from search.domain.rows import section_rows, section_tree
from search.domain.tree import Section, UnreadableFile
from search.extraction.article_kinds import article_kinds
from search.importing.bulk import is_outage, refresh_statistics
from search.importing.derived import DERIVATIONS, StoredSection, is_due, refresh, stored_versions
from search.importing.glossary import update_glossary
from search.importing.jobs import job_lock
from search.importing.paragraphs import rows_of, stored_issue
from search.importing.reader_process import ReaderProcess
from search.importing.run_job import Watcher
from search.importing.sanitize import sanitize
from search.importing.sources import stored_chunks
from search.models import DerivedVersions, Revision, Spec
from specr.database import long_statements

logger = logging.getLogger(__name__)

_WORKERS_LOCK = UUID("7265696e-6465-4800-8000-000000000000")
_SECONDS_BETWEEN_CHECKS = 60
_TAGS_LOST = (
    "Its source file no longer gives the stored text, so its standards, references and registers were kept"
    " as they were. Import the file again to refresh them."
)


class Reindexed(NamedTuple):
    refreshed: int
    # Why each section could not be brought up to date.
    failures: dict[Revision, str]


class _Stopped(Exception):
    pass


def out_of_date() -> QuerySet[Revision]:
    current = {f"versions__{name}__gte": derivation.version for name, derivation in DERIVATIONS.items()}
    return Revision.objects.filter(
        ~Exists(DerivedVersions.objects.filter(revision=OuterRef("pk"), **current))
    )


def reindex(watch: Watcher = lambda done, total: None, skip: Collection[Revision] = ()) -> Reindexed:
    """`watch` is told the sections done and their total, and may raise to stop between two of them."""
    revisions = list(
        out_of_date()
        .exclude(pk__in=[revision.pk for revision in skip])
        .select_related("source", "spec__library", "spec__project")
        .order_by("source", "pk")
    )
    done, rows_written, failures = 0, 0, {}
    with long_statements(), closing(ReaderProcess()) as reader:
        for _, of_one_file in groupby(revisions, lambda revision: revision.source_id):
            originals = None
            for revision in of_one_file:
                watch(done, len(revisions))
                if originals is None and is_due("tags", stored_versions(revision)):
                    originals = []
                    with suppress(UnreadableFile):
                        originals = read_source(revision, reader, partial(watch, done, len(revisions)))
                try:
                    rows, has_tags = _refresh_revision(revision, originals or [])
                except Exception as error:
                    # A section that always times out must not hold up those after it.
                    if is_outage(error) and not isinstance(error.__cause__, QueryCanceled):
                        raise
                    logger.exception("Section %r could not be reindexed", revision.spec.section)
                    failures[revision] = "It could not be reindexed. The server's log has the cause."
                else:
                    rows_written += rows
                    if not has_tags:
                        failures[revision] = _TAGS_LOST
                done += 1
        refresh_statistics(rows_written)
    return Reindexed(done - len(failures), failures)


def read_source(
    revision: Revision, reader: ReaderProcess, while_waiting: Callable[[], None]
) -> list[Section]:
    """The sections of its source file. Raises UnreadableFile, also if that is gone."""
    try:
        if not revision.source:
            raise FileNotFoundError
        content = b"".join(stored_chunks(revision.source))
    except FileNotFoundError:
        raise UnreadableFile("The file is no longer stored.") from None
    document = reader.submit(revision.source_name, content, revision.is_addendum)
    while not wait([document], timeout=0.2).done:
        while_waiting()
    sections = document.result().sections
    for section in sections:
        sanitize(section)
    return sections


@transaction.atomic
def _refresh_revision(revision: Revision, originals: list[Section]) -> tuple[int, bool]:
    """How many paragraphs it has, and whether their tags are known."""
    # While this waited for the lock, the section may have been deleted, imported or refreshed.
    if not Spec.objects.select_for_update(no_key=True).filter(pk=revision.spec_id).exists():
        return 0, True
    versions = stored_versions(revision)
    if not any(is_due(name, versions) for name in DERIVATIONS):
        return 0, True
    issue = stored_issue(revision)
    tree = section_tree(revision.spec.section, rows_of(issue))
    has_tags = not is_due("tags", versions) or any(_copy_tags(original, tree) for original in originals)
    rows = section_rows(tree, article_kinds(tree))
    refresh(StoredSection(revision, tree, issue), rows, versions, has_tags=has_tags)
    return len(issue), has_tags


def _copy_tags(original: Section, tree: Section) -> bool:
    """Tags are offsets, so they fit only the very same text."""
    if [node.text for node in original.walk()] != [node.text for node in tree.walk()]:
        return False
    for tagged, node in zip(original.walk(), tree.walk(), strict=True):
        node.tags = tagged.tags
    return True


def reindex_until(stop: Event) -> None:
    """For a worker's thread. One worker at a time does the work, and tries a failing section once."""

    def stop_if_asked(done: float, total: int) -> None:
        if stop.is_set():
            raise _Stopped

    failed: set[Revision] = set()
    glossary_is_current = False
    while not stop.is_set():
        try:
            if not glossary_is_current:
                update_glossary()
                glossary_is_current = True
            with job_lock(_WORKERS_LOCK) as taken:
                failures = reindex(stop_if_asked, failed).failures if taken else {}
            for revision, reason in failures.items():
                logger.warning(
                    "Section %r of %r: %s", revision.spec.section, revision.spec.owner.name, reason
                )
            failed.update(failures)
        except _Stopped:
            return
        except Exception as error:
            logger.warning("Reindexing will go on later after this error: %r", error)
        finally:
            connection.close()
        stop.wait(_SECONDS_BETWEEN_CHECKS)
