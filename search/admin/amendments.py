"""The items of addenda, with the forms that attach, move and detach them."""

import re
from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from search.access import writable_owners
from search.admin.page import AdminPage, address, label_owners
from search.api.amendments import attach_amendment, detach_amendment, list_amendments, reset_amendment
from search.documents.amendments import Status, item_name
from search.extraction.addenda.actions import Action
from search.models import Library, Project
from specr.accounts.caller import Caller
from specr.admin_forms import form_version, refuse_stale
from specr.api.operations import Reply
from specr.database import take_lock

ROWS = 100

_EDITS = {"attach": attach_amendment, "detach": detach_amendment, "reset": reset_amendment}
_TABS = {None: "All", "attached": "Attached", "unresolved": "Unresolved", "superseded": "Superseded"}


def amendments(request: HttpRequest) -> HttpResponse:
    page = AdminPage(request)
    if request.method == "POST" and (edited := _edit(page)):
        messages.success(request, f"{item_name(edited['addendum'], edited['item'])} was saved.")
        return redirect(f"{request.get_full_path()}#{edited['id']}")
    reply = page.ask(list_amendments, {**page.arguments, "limit": ROWS})
    writable = {
        str(key)
        for owners in (writable_owners(request.user, Library), writable_owners(request.user, Project))
        for key in owners.values_list("pk", flat=True)
    }
    label_owners(item["owner"] for item in (reply.data if reply else ()))
    for item in reply.data if reply else ():
        item["may_edit"] = item["owner"]["id"] in writable and "set" not in page.arguments
        item["version"] = _version(item)
        item["group"] = (item["addendum"], item["set"], item["owner"]["label"])
        item["cited"] = "\n".join(f"{one['section']} {one['label']}".strip() for one in item["targets"])
        for target in item["targets"]:
            target["link"] = _target_link(page, target)
    tabs = [
        {"title": title, "link": page.link(status=value), "current": page.arguments.get("status") == value}
        for value, title in _TABS.items()
    ]
    return page.render(
        "amendments",
        "Amendments",
        rows=reply and reply.data,
        meta=reply and reply.meta,
        pager=reply and page.pager(reply.meta | {"limit": ROWS}),
        tabs=tabs,
        actions=[action.value for action in Action if action is not Action.NONE],
        refused=request.POST,
    )


def _edit(page: AdminPage) -> dict[str, Any] | None:
    form = page.request.POST
    edit = _EDITS.get(form.get("edit", ""), attach_amendment)
    arguments: dict[str, Any] = {"id": form.get("id", "")}
    if edit is attach_amendment:
        targets = [line.strip() for line in re.split(r"[\n;]", form.get("targets", "")) if line.strip()]
        arguments |= {"targets": targets, "action": form.get("action")}

    @transaction.atomic
    def edit_unless_stale(caller: Caller, arguments: Mapping[str, Any]) -> Reply:
        take_lock(f"item {arguments['id']!r}")
        # An item that has left this list, such as that of the unresolved ones, was changed too.
        items = list_amendments(caller, {**page.arguments, "limit": ROWS}).data
        refuse_stale(form, next((_version(item) for item in items if item["id"] == arguments["id"]), "gone"))
        return edit(caller, arguments)

    reply = page.ask(edit_unless_stale, arguments)
    return reply.data if reply else None


def _version(item: dict[str, Any]) -> str:
    targets = [(target["section"], target["label"]) for target in item["targets"]]
    return form_version((item["action"], item["edited"], targets))


def _target_link(page: AdminPage, target: dict[str, Any]) -> str:
    if not target["paragraphId"]:
        return ""
    as_of = page.only(["set"]) if target["status"] == Status.ATTACHED else {}
    return address(reverse("admin:requirement"), {"id": target["paragraphId"], **as_of})
