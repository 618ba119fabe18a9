from search.models.owners import Library, Owner, Project
from search.models.paragraph import Paragraph
from search.models.spec import Spec

__all__ = ["Library", "Owner", "Paragraph", "Project", "Spec"]
