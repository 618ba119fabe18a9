from typing import Any
from uuid import UUID, uuid4

import pgtrigger
from django.db import models
from django.db.models import Case, Q, Value, When
from django.db.models.functions import Left
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from search.domain.section_numbers import NUMBERED
from search.models.owners import Library, Owner, Project
from search.models.triggers import new_cache_version
from search.models.turns import DeletedInTurn


class Spec(DeletedInTurn):
    """A section number in exactly one library or project. Its text is in its revisions."""

    id = models.AutoField(primary_key=True)
    uuid = models.UUIDField(default=uuid4, unique=True, editable=False)
    library = models.ForeignKey(
        Library, null=True, blank=True, on_delete=models.CASCADE, related_name="specs"
    )
    project = models.ForeignKey(
        Project, null=True, blank=True, on_delete=models.CASCADE, related_name="specs"
    )
    section = models.CharField(max_length=200, db_collation="C")
    division = models.GeneratedField(
        expression=Case(When(section__regex=NUMBERED, then=Left("section", 2)), default=Value("")),
        output_field=models.CharField(max_length=2),
        db_persist=True,
    )
    # Both follow from the set entries: see `search.importing.ledger.update_current`.
    current = models.OneToOneField(
        "search.Revision",
        null=True,
        editable=False,
        on_delete=models.DO_NOTHING,
        related_name="current_of",
        help_text="Null if the section is withdrawn, or if its imports are undone.",
    )
    title = models.TextField(help_text="Of the revision that is current, or that last was.")

    class Meta:
        verbose_name = "section"
        ordering = ["section", "id"]
        permissions = [("import_specs", "Can import specs")]
        constraints = [
            models.CheckConstraint(
                name="spec_has_one_owner", condition=Q(library__isnull=True) ^ Q(project__isnull=True)
            ),
            models.UniqueConstraint(name="spec_once_in_library", fields=["library", "section"]),
            models.UniqueConstraint(name="spec_once_in_project", fields=["project", "section"]),
        ]
        triggers = [new_cache_version("specs", pgtrigger.Update | pgtrigger.Delete)]

    def __str__(self) -> str:
        return f"{self.section} {self.title}"

    @property
    def owner(self) -> Owner:
        owner = self.library or self.project
        assert owner
        return owner

    @property
    def owner_id(self) -> UUID:
        owner_id = self.library_id or self.project_id
        assert owner_id
        return owner_id


@receiver(pre_delete, sender=Spec)
def _wait_for_writers(instance: Spec, **signal: Any) -> None:
    """Reindexing locks the spec before its rows. In the other order, a delete could deadlock."""
    Spec.objects.select_for_update().filter(pk=instance.pk).exists()
