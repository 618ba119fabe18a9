"""The endpoints that a connector calls itself. They need no login, so each has a rate limit."""

import json
from collections.abc import Callable
from functools import wraps

from django.db import DataError, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from oauth2_provider.views import DynamicClientRegistrationView, RevokeTokenView, TokenView
from rest_framework.exceptions import ParseError, ValidationError

from specr import limits
from specr.accounts.oauth.cleanup import delete_expired
from specr.accounts.oauth.config import GRANT_TYPES
from specr.accounts.oauth.registration import RegistrationSerializer
from specr.accounts.rate_limit import address_of, count_request
from specr.api.arguments import from_json
from specr.api.failures import describe

View = Callable[[HttpRequest], HttpResponse]


def _error(code: str, description: str, status: int = 400) -> HttpResponse:
    return JsonResponse({"error": code, "error_description": description}, status=status)


def _endpoint(limit: Callable[[], int]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def limited(request: HttpRequest) -> HttpResponse:
            usage = count_request(f"{view.__name__} {address_of(request)}")
            if usage.requests <= limit():
                return view(request)
            response = _error("too_many_requests", "Too many requests from this address. Wait a minute.", 429)
            response["Retry-After"] = int(usage.wait)
            return response

        return csrf_exempt(require_POST(never_cache(limited)))

    return decorate


@_endpoint(lambda: limits.REGISTRATION_RATE_LIMIT)
def register(request: HttpRequest) -> HttpResponse:
    try:
        RegistrationSerializer(data=from_json(request.body)).is_valid(raise_exception=True)
    except (ParseError, ValidationError) as error:
        failure = describe(error)
        code = "invalid_redirect_uri" if "redirect_uris" in failure.fields else "invalid_client_metadata"
        return _error(code, failure.error)
    delete_expired()
    response = DynamicClientRegistrationView.as_view()(request)
    if response.status_code != 201:
        return response
    # The keys `registration_*` offer the endpoint that changes a registration, which is not served.
    client = {
        key: it for key, it in json.loads(response.content).items() if not key.startswith("registration")
    }
    expiry = {"client_secret_expires_at": 0} if "client_secret" in client else {}
    return JsonResponse(client | expiry, status=201)


@_endpoint(lambda: limits.ANONYMOUS_RATE_LIMIT)
def token(request: HttpRequest) -> HttpResponse:
    if request.POST.get("grant_type") not in GRANT_TYPES:
        return _error(
            "unsupported_grant_type", f"Post a form whose grant_type is {' or '.join(GRANT_TYPES)}."
        )
    response = _answer_form(request, TokenView.as_view())
    if response.status_code == 200:
        delete_expired()
    return response


@_endpoint(lambda: limits.ANONYMOUS_RATE_LIMIT)
def revoke(request: HttpRequest) -> HttpResponse:
    return _answer_form(request, RevokeTokenView.as_view())


def _answer_form(request: HttpRequest, view: View) -> HttpResponse:
    try:
        with transaction.atomic():
            response = view(request)
    # The toolkit passes a NUL on to the database, and a malformed address on to `urlsplit`.
    except (DataError, ValueError):
        return _error("invalid_request", "A parameter cannot be read.")
    # The toolkit sends some errors as HTML, and they repeat what the request said.
    response["Content-Type"] = "application/json"
    return response
