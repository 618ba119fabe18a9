"""The list in which specs are deleted. Nothing of a spec is edited: its source is the imported file."""

from typing import Any
from uuid import UUID

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.functional import SimpleLazyObject

from search.access import has_history_access, managed_owners, visible_owners, visible_specs
from search.admin.shares import owner_names
from search.admin.visible import VisibleAdmin
from search.domain.section_numbers import canonical_division, canonical_section
from search.models import Library, Project, Spec
from search.models.namesakes import distinct_names


class LibraryFilter(admin.SimpleListFilter):
    """Django's own filter would offer every library, the private ones too."""

    model: Any = Library
    title = "library"
    parameter_name = "libraryId"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(distinct_names(owner.ref for owner in visible_owners(request.user, self.model)).items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Spec]) -> QuerySet[Spec]:
        if not (chosen := self.value()):
            return queryset
        try:
            return queryset.filter(**{self.model._meta.model_name: UUID(chosen)})
        except ValueError as error:
            raise IncorrectLookupParameters(error) from error


class ProjectFilter(LibraryFilter):
    model = Project
    title = "project"
    parameter_name = "projectId"


class DivisionFilter(admin.SimpleListFilter):
    title = "division"
    parameter_name = "division"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        numbered = model_admin.get_queryset(request).exclude(division="").order_by("division")
        return list(numbered.values_list("division", "division").distinct())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Spec]) -> QuerySet[Spec]:
        return queryset.filter(division=canonical_division(chosen)) if (chosen := self.value()) else queryset


@admin.register(Spec)
class SpecAdmin(VisibleAdmin):
    # Unfold works out every column's sorting links again for each cell.
    sortable_by = ()
    list_filter = [LibraryFilter, ProjectFilter, DivisionFilter]
    search_fields = ["section", "title"]
    search_help_text = "Number or title"
    list_per_page = 25

    def get_queryset(self, request: HttpRequest) -> QuerySet[Spec]:
        # That a section was withdrawn is history.
        listed = Q(current__isnull=False) | has_history_access(request.user)
        return visible_specs(request.user).filter(listed).select_related("library", "project")

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        # Django asks for the columns several times, and may show none of them.
        names = SimpleLazyObject(lambda: owner_names(request.user))

        @admin.display(description="library or project")
        def owner(spec: Spec) -> str:
            return names[str(spec.owner_id)]

        return ["section", "title", owner]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Spec], search_term: str
    ) -> tuple[QuerySet[Spec], bool]:
        if number := canonical_section(search_term):
            return queryset.filter(section__startswith=number), False
        return super().get_search_results(request, queryset, search_term)

    def describe_deleted(self, obj: Any, names: dict[str, str]) -> str:
        return (
            f"{obj}, in the {obj.owner.kind} {names[str(obj.owner_id)]}, with all its revisions and history"
        )

    def managed(self, request: HttpRequest) -> QuerySet[Spec]:
        libraries, projects = managed_owners(request.user, Library), managed_owners(request.user, Project)
        return Spec.objects.filter(Q(library__in=libraries) | Q(project__in=projects))

    def specs_of(self, objects: list[Any]) -> QuerySet[Spec]:
        return Spec.objects.filter(pk__in=[spec.pk for spec in objects])

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:read", self.get_object(request, object_id).uuid)

    # Admin has no history of a spec. The reader lists its revisions.
    history_view = change_view
