from search.models.findings import CrossReference, RegisterEntry, StandardCitation, UneditedParagraph
from search.models.owners import Library, Owner, Project
from search.models.paragraph import Paragraph
from search.models.spec import Spec

__all__ = ["Library", "Owner", "Paragraph", "Project", "Spec"]
__all__ += ["CrossReference", "RegisterEntry", "StandardCitation", "UneditedParagraph"]
