"""Who is calling."""

from typing import Any

from django.contrib.auth.models import User
from drf_spectacular.authentication import SessionScheme
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated, PermissionDenied
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from specr.accounts.models import digest_of
from specr.accounts.oauth.audience import names_this_server
from specr.accounts.oauth.credentials import ACCESS_TOKEN_PREFIX
from specr.accounts.rate_limit import Usage, counting
from specr.app_configs import site_apps
from specr.database import fetch_first_rows

# In the model's order, as `from_db` takes them.
_USER_FIELDS = ["id", "is_superuser", "username", "is_staff", "is_active"]


def _lookup(tokens: str, condition: str, *more_columns: str) -> str:
    """SQL that finds a live token's user, and counts the request."""
    return f"""
        WITH holder AS (
            SELECT {", ".join([*(f"u.{name}" for name in _USER_FIELDS), *more_columns])}
            FROM {tokens} JOIN auth_user u ON u.id = t.user_id
            WHERE {condition} AND u.is_active AND t.revoked_at IS NULL
              AND (t.expires_at IS NULL OR t.expires_at > statement_timestamp())
        ), usage AS ({counting("SELECT id::text FROM holder")})
        SELECT * FROM usage, holder
    """


_TOKEN_USER = _lookup("accounts_token t", "t.digest = %s")
_CONNECTOR_USER = _lookup(
    """oauth2_provider_accesstoken a
    JOIN oauth2_provider_refreshtoken r ON r.access_token_id = a.id AND r.revoked IS NULL
    JOIN accounts_token t ON t.family = r.token_family""",
    "a.token_checksum = %s AND a.expires > statement_timestamp()",
    "ARRAY(SELECT jsonb_array_elements_text(a.resource))",
)


def _look_up(sql: str, secret: str) -> tuple[Any, ...]:
    rows = fetch_first_rows(sql, [digest_of(secret)])
    if not rows:
        raise AuthenticationFailed("The token is unknown, expired or revoked.")
    return rows[0]


def present_token(secret: str) -> tuple[User, Usage]:
    requests, seconds_left, *user = _look_up(_TOKEN_USER, secret)
    return User.from_db("default", _USER_FIELDS, user), Usage(requests, seconds_left)


def _present_connector_token(secret: str, request: Request) -> tuple[User, Usage]:
    requests, seconds_left, *user, resources = _look_up(_CONNECTOR_USER, secret)
    if not names_this_server(request, resources):
        raise AuthenticationFailed("The token was issued for another address. Sign in again.")
    view = request.parser_context["view"]
    if request.method not in SAFE_METHODS and not getattr(view, "only_reads", False):
        raise PermissionDenied("A connector's token can only read.")
    return User.from_db("default", _USER_FIELDS, user), Usage(requests, seconds_left)


class BearerAuthentication(BaseAuthentication):
    """A connector's token may POST only to a view that declares `only_reads`."""

    def authenticate(self, request: Request) -> tuple[User, Usage] | None:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        if (secret := secret.strip()).startswith(ACCESS_TOKEN_PREFIX):
            return _present_connector_token(secret, request)
        return present_token(secret)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class StaffSessionAuthentication(SessionAuthentication):
    def authenticate(self, request: Request) -> Any:
        found = super().authenticate(request)
        return found if found and found[0].is_staff else None


class KnownCallerOrPublicData(BasePermission):
    """With nothing public, a caller with no token is told so, rather than shown empty lists."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if request.user.is_authenticated or any(app.has_public_data() for app in site_apps()):
            return True
        raise NotAuthenticated("Send a token as `Authorization: Bearer TOKEN`.")


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class StaffSessionScheme(SessionScheme):
    target_class = StaffSessionAuthentication  # type: ignore[assignment]
    name = "staffSession"
