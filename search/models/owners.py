import uuid
from typing import TYPE_CHECKING, NamedTuple

from django.conf import settings
from django.db import models
from django.db.models.functions import Cast, Coalesce

from search.models.turns import DeletedInTurn

if TYPE_CHECKING:
    from search.models.shares import Share
    from search.models.spec import Spec


class OwnerRef(NamedTuple):
    """A library or project, as results name it."""

    kind: str
    id: str
    name: str


# What `OwnerRef` takes, for `values_list` on revisions.
OWNER_COLUMNS = (
    models.Case(
        models.When(spec__library=None, then=models.Value("project")), default=models.Value("library")
    ),
    Cast(Coalesce("spec__library", "spec__project"), models.TextField()),
    Coalesce("spec__library__name", "spec__project__name"),
)


class Owner(DeletedInTurn):
    """A collection of specs, and the unit that is shared."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    groups = models.ManyToManyField("auth.Group", through="search.Share", blank=True)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, blank=True, editable=False, on_delete=models.SET_NULL
    )
    created_at = models.DateTimeField(auto_now_add=True)
    shares: "models.Manager[Share]"
    specs: "models.Manager[Spec]"

    class Meta:
        abstract = True
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def kind(self) -> str:
        """`library` or `project`: also the name of the field by which a spec points here."""
        return str(self._meta.model_name)

    @property
    def owner_id(self) -> uuid.UUID:
        return self.pk

    @property
    def ref(self) -> OwnerRef:
        return OwnerRef(self.kind, str(self.pk), self.name)


class Library(Owner):
    public = models.BooleanField(
        default=False,
        help_text="Anyone who can reach this server may read its current text, without logging in.",
    )

    class Meta(Owner.Meta):
        verbose_name_plural = "libraries"


class Project(Owner):
    pass
