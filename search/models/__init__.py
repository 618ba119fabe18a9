from search.models.amendments import Amendment, AmendmentEdit
from search.models.embeddings import EmbeddedRevision, Embedding, ParagraphEmbedding
from search.models.findings import (
    CrossReference,
    RegisterEntry,
    StandardCitation,
    SubmittalCounter,
    UneditedParagraph,
)
from search.models.glossary import GlossaryEntry, ShippedGlossaryEntry
from search.models.imports import Change, ImportedFile, ImportedSection, ImportJob, Upload
from search.models.index import CacheVersion, RevisionIndex
from search.models.owners import Library, Owner, Project
from search.models.paragraph import Paragraph
from search.models.revision import Revision
from search.models.sets import DocumentSet, SetEntry
from search.models.shares import Share
from search.models.sources import SourceChunk, SourceFile
from search.models.spec import Spec
from search.models.versions import DerivedVersions

__all__ = ["DocumentSet", "Library", "Owner", "Paragraph", "Project", "Revision", "SetEntry", "Spec"]
__all__ += ["Amendment", "AmendmentEdit", "Share"]
__all__ += ["CrossReference", "RegisterEntry", "StandardCitation", "SubmittalCounter", "UneditedParagraph"]
__all__ += [
    "CacheVersion",
    "DerivedVersions",
    "GlossaryEntry",
    "RevisionIndex",
    "ShippedGlossaryEntry",
]
__all__ += [
    "Change",
    "ImportJob",
    "ImportedFile",
    "ImportedSection",
    "SourceChunk",
    "SourceFile",
    "Upload",
]
__all__ += ["EmbeddedRevision", "Embedding", "ParagraphEmbedding"]
