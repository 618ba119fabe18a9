from django.conf import settings
from django.http import HttpResponse
from django.urls import reverse
from mcp_server.views import MCPServerStreamableHttpView
from oauth2_provider.www_authenticate import build_bearer_challenge
from rest_framework.exceptions import MethodNotAllowed, NotAuthenticated, PermissionDenied, ValidationError
from rest_framework.request import Request

from specr.accounts.authentication import BearerAuthentication
from specr.accounts.oauth.config import SCOPE
from specr.api.mcp.server import HttpServer, tool_groups

_SERVERS = {group: HttpServer(group) for group in (None, *tool_groups())}


class McpView(MCPServerStreamableHttpView):
    authentication_classes = [BearerAuthentication]
    # The library's GET opens an event stream that never ends.
    http_method_names = ["post"]
    schema = None
    # A POST here changes nothing, since every tool is the twin of a GET.
    only_reads = True

    def initial(self, request: Request, *args: object, **kwargs: object) -> None:
        if request.method != "POST":
            raise MethodNotAllowed(str(request.method))
        own = f"{request.scheme}://{request.get_host()}"
        if request.headers.get("Origin") not in (None, own, *settings.CORS_ALLOWED_ORIGINS):
            raise PermissionDenied(
                "This origin may not call the server. SPECR_CORS_ORIGINS lists those that may."
            )
        super().initial(request, *args, **kwargs)

    def post(self, request: Request) -> HttpResponse:
        group = ",".join(request.query_params.getlist("tools")) or None
        if group not in _SERVERS:
            choices = " or ".join(tool_groups())
            raise ValidationError({"tools": [f"Give either {choices}, or leave this out for all tools."]})
        return _SERVERS[group].handle_django_request(request)

    def get_authenticate_header(self, request: Request) -> str:
        """Tells a client where to learn how to sign in."""
        metadata = request.build_absolute_uri(
            reverse("oauth2_provider:resource-metadata", args=[request.path])
        )
        error = {"error": "invalid_token"} if "Authorization" in request.headers else {}
        return build_bearer_challenge(request, error | {"scope": SCOPE}, resource_metadata_url=metadata)


class SignInMcpView(McpView):
    """A connector signs in only after a 401, which `/mcp` does not give while a library is public."""

    def initial(self, request: Request, *args: object, **kwargs: object) -> None:
        if not request.user.is_authenticated:
            raise NotAuthenticated("Sign in with OAuth, or send a token as `Authorization: Bearer TOKEN`.")
        super().initial(request, *args, **kwargs)
