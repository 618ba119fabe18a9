"""Answers that belong to no operation."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import DisallowedHost
from django.db import Error, connection
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views import defaults
from django.views.decorators.http import require_safe

from specr.api.failures import UNEXPECTED, Failure, describe
from specr.api.operations import Reply
from specr.api.rest.envelope import failure_response, success_response
from specr.limits import LOGIN_PAUSE_MINUTES


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error as error:
        return failure_response(describe(error))
    return success_response(Reply({"database": "ok"}))


def login_paused(request: HttpRequest, *details: Any) -> HttpResponse:
    response = _entrance_page(
        request,
        429,
        "Too many failed logins",
        f"Logging in with this username is paused. Try again in {LOGIN_PAUSE_MINUTES} minutes.",
        "Back to the login",
    )
    response["Retry-After"] = str(LOGIN_PAUSE_MINUTES * 60)
    return response


def stale_page(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Django's CSRF check failed. For a person, that means a page from before their last login."""
    return _entrance_page(
        request,
        403,
        "This page has expired",
        "Nothing was changed. You may have logged in or out in another tab, or your browser blocks cookies.",
        "Open the page again",
    )


def _entrance_page(request: HttpRequest, status: int, title: str, text: str, button: str) -> HttpResponse:
    # The logout's address takes only a POST.
    link = reverse("admin:index") if request.path == reverse("admin:logout") else request.get_full_path()
    context = admin.site.each_context(request) | {
        "title": title,
        "text": text,
        "button": button,
        "link": link,
    }
    return render(request, "admin/entrance_notice.html", context, status=status)


def no_such_page(request: HttpRequest, **in_path: str) -> HttpResponse:
    raise Http404


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    sentence = "The request cannot be read."
    if isinstance(exception, DisallowedHost):
        sentence = "This server does not go by that host name. Set SPECR_PUBLIC_URL or SPECR_ALLOWED_HOSTS."
    return failure_response(Failure(400, sentence, {}))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/admin/"):
        return defaults.page_not_found(request, exception)
    return failure_response(Failure(404, "No such path. /docs lists them; none ends with a slash.", {}))


def server_error(request: HttpRequest) -> HttpResponse:
    return (
        defaults.server_error(request) if request.path.startswith("/admin/") else failure_response(UNEXPECTED)
    )
