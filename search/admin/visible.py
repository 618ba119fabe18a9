"""The access rule, as model admins apply it."""

from typing import Any

from django.db.models import Model, QuerySet
from django.http import HttpRequest

from search.admin.shares import owner_names
from search.models import Paragraph, Revision, Spec
from specr.admin_models import ModelAdmin
from specr.database import long_statements
from specr.errors import NotPermitted


class VisibleAdmin(ModelAdmin):
    """Staff read what `get_queryset` gives. Deleting takes the permission and a place in `managed`."""

    def managed(self, request: HttpRequest) -> QuerySet[Any]:
        raise NotImplementedError

    def specs_of(self, objects: list[Any]) -> QuerySet[Spec]:
        """The specs that go when these objects are deleted."""
        raise NotImplementedError

    def describe_deleted(self, obj: Any, names: dict[str, str]) -> str:
        """`names` are those of libraries and projects, by id."""
        raise NotImplementedError

    def is_among(self, request: HttpRequest, obj: Model | None, objects: QuerySet[Any]) -> bool:
        return obj is None or request.user.is_superuser or objects.filter(pk=obj.pk).exists()

    def has_module_permission(self, request: HttpRequest) -> bool:
        return True

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return True

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return super().has_delete_permission(request, obj) and self.is_among(
            request, obj, self.managed(request)
        )

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Counts, where Django would load and list every paragraph."""
        objects = list(objs)
        if self.managed(request).filter(pk__in=[obj.pk for obj in objects]).count() < len(objects):
            raise NotPermitted(
                "Nothing was deleted. Only its creator or an administrator can delete a library or project,"
                " or sections of it."
            )
        specs = self.specs_of(objects)
        counts = {
            str(self.opts.verbose_name_plural): len(objects),
            str(Spec._meta.verbose_name_plural): specs.count(),
            "revisions": Revision.objects.filter(spec__in=specs).count(),
            "paragraphs": Paragraph.objects.filter(revision__spec__in=specs).count(),
        }
        names = owner_names(request.user)
        return [self.describe_deleted(obj, names) for obj in objects], counts, set(), []

    def delete_model(self, request: HttpRequest, obj: Model) -> None:
        self.delete_queryset(request, self.model.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        with long_statements():
            queryset.delete()
