"""The page on which a user lets a connector read as them."""

import re
from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from oauth2_provider.exceptions import OAuthToolkitError
from oauth2_provider.models import Application
from oauth2_provider.settings import oauth2_settings
from oauth2_provider.views.base import BaseAuthorizationView
from oauthlib.common import add_params_to_uri
from oauthlib.oauth2 import InvalidClientIdError, MismatchingRedirectURIError

from specr.accounts.oauth.audience import names_this_server
from specr.accounts.oauth.config import SCOPE
from specr.accounts.oauth.registration import LOOPBACK_HOSTS
from specr.accounts.oauth.validator import client_name

_S256_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")
_UNREADABLE = "The connector's request cannot be read."
_REASONS = {
    InvalidClientIdError: "SpecR does not know this connector. Remove it, and add it again.",
    MismatchingRedirectURIError: "The connector asked to send you to an address that it has not registered.",
}


class _Refused(Exception):
    pass


class ConsentView(BaseAuthorizationView):
    """Anyone can register a client, so this always asks, and it redirects only after the user has answered.

    The toolkit's own page does neither: `approval_prompt=auto` skips it, and a faulty request is redirected.
    """

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().dispatch(request, *args, **kwargs)
        except _Refused as reason:
            context = {"title": "The connector cannot sign in", "text": reason}
            context |= {"button": "Go to SpecR", "link": reverse("admin:index")}
            return self._page("admin/entrance_notice.html", context, status=400)

    def get(self, request: HttpRequest) -> HttpResponse:
        client, credentials = self._validated()
        host = urlsplit(credentials["redirect_uri"]).hostname
        context = {"title": "Connect to SpecR", "client": client_name(client), "host": host}
        return self._page("accounts/consent.html", context | {"is_loopback": host in LOOPBACK_HOSTS})

    def post(self, request: HttpRequest) -> HttpResponse:
        client, credentials = self._validated()
        if "allow" in request.POST:
            address, *_ = self.create_authorization_response(request, SCOPE, credentials, allow=True)
        else:
            issuer = oauth2_settings.oauth2_authorization_server_issuer(request)
            answer = {"error": "access_denied", "state": credentials["state"], "iss": issuer}
            given = [(name, value) for name, value in answer.items() if value]
            address = add_params_to_uri(credentials["redirect_uri"], given)
        return self.redirect(address, client)

    def _validated(self) -> tuple[Application, dict[str, Any]]:
        """From the query string, which the form posts again."""
        request = self.request
        if any("\0" in value for _, values in request.GET.lists() for value in values):
            raise _Refused(_UNREADABLE)
        # Clients older than the protocol's revision 2025-06-18 name no resource.
        resources = request.GET.getlist("resource") or [request.build_absolute_uri(reverse("mcp"))]
        try:
            _, credentials = self.validate_authorization_request(request)
            is_ours = names_this_server(request, resources)
        except OAuthToolkitError as refusal:
            error = refusal.oauthlib_error
            reason = f"The connector's request is not valid: {error.description or error.error}"
            raise _Refused(_REASONS.get(type(error), reason)) from None
        except ValueError:
            raise _Refused(_UNREADABLE) from None
        if not is_ours:
            raise _Refused("The connector asked for access to another server. Check the address that it has.")
        method, challenge = credentials["code_challenge_method"], credentials["code_challenge"]
        if method != "S256" or not _S256_CHALLENGE.fullmatch(challenge):
            raise _Refused("The connector must protect its request with PKCE, by the method S256.")
        # The toolkit would store these two of OpenID Connect unchecked.
        unused = {"nonce": None, "claims": None}
        return credentials["request"].client, credentials | unused | {"resource": resources}

    def _page(self, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
        context = admin.site.each_context(self.request) | context
        return TemplateResponse(self.request, template, context, status=status)
