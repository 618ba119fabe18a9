"""What every page of our own needs: its arguments, an operation's answer, links to itself, and the frame."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlencode

from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from search.api.history import list_sets
from search.api.owners import list_libraries, list_projects
from search.api.paging import MAX_LISTED, next_offset
from search.models.namesakes import distinct_names
from search.models.owners import OwnerRef
from search.scope import as_uuid, select_sets
from specr.accounts.caller import Caller
from specr.api.failures import Failure, describe
from specr.api.operations import Reply

Answer = TypeVar("Answer")
OWNER_PARAMETERS = ("libraryId", "projectId")
NOT_FOUND = "(not found)"
# What forms and links call the parameters that they send. Any other was typed into the address.
_CAPTIONS = {
    **dict.fromkeys(("libraryId", "projectId", "from", "to"), "Library or project"),
    **dict.fromkeys(("set", "fromSet", "toSet"), "Set"),
    **dict.fromkeys(("section", "toSection"), "Section"),
    **dict.fromkeys(("id", "specId", "importId", "copiesOf", "revision"), "Link"),
    "q": "Search",
    "division": "Division",
    "date": "Date",
    "files": "Files",
    "targets": "Citations",
}


def address(path: str, arguments: Mapping[str, Any]) -> str:
    given = {name: value for name, value in arguments.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


def label_owners(owners: Iterable[dict[str, Any]]) -> None:
    """Give each `owner` of a reply a `label`: its name, told apart from the others."""
    listed = list(owners)
    names = distinct_names(OwnerRef(owner["type"], str(owner["id"]), owner["name"]) for owner in listed)
    for owner in listed:
        owner["label"] = names[str(owner["id"])]


class AdminPage:
    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.arguments = {name: str(value) for name, value in request.GET.items() if value}
        self.failure: Failure | None = None

    def ask(
        self, operation: Callable[[Caller, Mapping[str, Any]], Answer], arguments: Mapping[str, Any]
    ) -> Answer | None:
        """The reply; or None, and the page shows the failure with its status."""
        try:
            return operation(self.request.user, arguments)
        except Exception as error:
            self.failure = describe(error)
            return None

    @property
    def problem(self) -> str:
        """The failure, for someone who used a form or a link."""
        if not (failure := self.failure):
            return ""
        sentences = (
            f"{_CAPTIONS.get(name, name)}: {' '.join(said)}" for name, said in failure.fields.items()
        )
        return failure.plain or " ".join(sentences) or failure.error

    def only(self, names: Iterable[str]) -> dict[str, str]:
        return {name: self.arguments[name] for name in names if name in self.arguments}

    def link(self, **changes: Any) -> str:
        """This page with other arguments, from its first row on. None removes one."""
        return address(self.request.path, self.arguments | {"offset": None} | changes)

    def export_link(self, report: str, suffix: str = "csv", **changes: Any) -> str:
        arguments = self.arguments | {"offset": None, "limit": None} | changes
        return address(reverse(f"admin:export_{suffix}"), {"report": report} | arguments)

    def listing(self, reply: Reply | None) -> dict[str, Any]:
        if not reply:
            return {}
        if isinstance(reply.data, list):
            label_owners(row["owner"] for row in reply.data if "owner" in row)
        return {"data": reply.data, "total": reply.meta["total"], "pager": self.pager(reply.meta)}

    def pager(self, meta: Mapping[str, Any]) -> dict[str, Any] | None:
        total, offset, limit = meta["total"], meta["offset"], meta["limit"]
        paginator = Paginator(range(total), limit)
        if paginator.num_pages == 1 and not offset:
            return None
        current = min(offset // limit + 1, paginator.num_pages)
        return {
            "previous": offset and self.link(offset=max(min(offset, total) - limit, 0) or None),
            "next": (following := next_offset(total, offset, limit)) and self.link(offset=following),
            "pages": [
                (number, isinstance(number, int) and self.link(offset=(number - 1) * limit or None))
                for number in paginator.get_elided_page_range(current, on_each_side=1, on_ends=1)
            ],
            "current": current,
        }

    @cached_property
    def owners(self) -> list[dict[str, Any]]:
        """Libraries, then projects, each with the parameter that selects it."""
        owners = [
            owner | {"kind": kind, "parameter": f"{kind}Id", "chosen": self._names(f"{kind}Id", owner)}
            for kind, operation in (("library", list_libraries), ("project", list_projects))
            for owner in operation(self.request.user, {}).data
        ]
        names = distinct_names(OwnerRef(owner["kind"], str(owner["id"]), owner["name"]) for owner in owners)
        return [owner | {"label": names[str(owner["id"])]} for owner in owners]

    @cached_property
    def owner(self) -> dict[str, Any] | None:
        owners = self.owners if self.only(OWNER_PARAMETERS) else []
        return next((owner for owner in owners if owner["chosen"]), None)

    def sets_of(self, owner: Mapping[str, Any]) -> list[dict[str, Any]]:
        return list_sets(self.request.user, {owner["parameter"]: str(owner["id"]), "limit": MAX_LISTED}).data

    @cached_property
    def sets(self) -> list[dict[str, Any]]:
        return self.sets_of(self.owner) if self.owner else []

    @cached_property
    def as_of(self) -> str:
        """The query string that keeps a link in the set that this page shows."""
        return address("", self.only(["set"]))

    @cached_property
    def earlier_set(self) -> dict[str, str] | None:
        """The set that this page shows instead of the current text, with a link to that."""
        if self.failure or not (given := self.arguments.get("set")):
            return None
        return {"name": self.set_name(given), "current": self.link(set=None)}

    def set_name(self, id_or_name: str) -> str:
        if not (key := as_uuid(id_or_name)):
            return id_or_name
        found = select_sets(self.request.user).filter(pk=key).first()
        return found.name if found else NOT_FOUND

    @cached_property
    def choices(self) -> list[tuple[str, str]]:
        """Each library, project or paragraph that a refusal offers, with a link that selects it."""
        if not self.failure or not (offered := self.failure.choices):
            return []
        # Compare has a parameter for each side.
        side = next((name for name in ("from", "to") if name in self.failure.fields), None)
        cleared = dict.fromkeys(OWNER_PARAMETERS)
        owners = [
            (owner["label"], self.link(**cleared | {side or owner["parameter"]: owner["id"]}))
            for owner in self.owners
            if str(owner["id"]) in offered
        ]
        if owners or "id" not in self.failure.fields:
            return owners
        return [(name, self.link(id=id)) for id, name in offered.items()]

    def _names(self, parameter: str, owner: Mapping[str, Any]) -> bool:
        return self.arguments.get(parameter, "").lower() in (str(owner["id"]), owner["name"].lower())

    def render(self, template: str, title: str, **context: Any) -> HttpResponse:
        return render(
            self.request,
            f"search/{template}.html",
            admin.site.each_context(self.request) | {"title": title, "page": self} | context,
            status=self.failure.status if self.failure else 200,
        )
