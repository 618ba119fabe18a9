"""Keeps a `Token` for each sign-in, so that admin lists and revokes it beside the others."""

from typing import Any
from urllib.parse import urlsplit

from oauth2_provider.models import Application, Grant, RefreshToken, refresh_token_expire_timedelta
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauthlib.common import Request

from specr.accounts.models import Status, Token, digest_of
from specr.accounts.oauth.config import SCOPE


def client_name(client: Application) -> str:
    return client.name.strip() or "Unnamed connector"


class Validator(OAuth2Validator):
    """A code or refresh token is locked while it is used, so that only one of two requests can spend it."""

    def validate_scopes(
        self, client_id: str, scopes: list[str], client: Application, request: Request, *args: Any
    ) -> bool:
        # Clients ask for scopes such as `offline_access` unprompted. RFC 6749 lets a server grant fewer.
        request.scopes = [SCOPE]
        return True

    def validate_code(
        self, client_id: str, code: str, client: Application, request: Request, *args: Any
    ) -> bool:
        grant = Grant.objects.select_for_update().filter(code=code).first()
        return bool(
            grant and grant.user.is_active and super().validate_code(client_id, code, client, request)
        )

    def validate_refresh_token(
        self, refresh_token: str, client: Application, request: Request, *args: Any
    ) -> bool:
        held = (
            RefreshToken.objects.select_for_update().filter(token_checksum=digest_of(refresh_token)).first()
        )
        if not (held and super().validate_refresh_token(refresh_token, client, request)):
            return False
        token = Token.objects.filter(family=held.token_family).first()
        return bool(token and token.status is Status.ACTIVE)

    def save_bearer_token(self, token: dict[str, Any], request: Request, *args: Any) -> None:
        super().save_bearer_token(token, request)
        saved = RefreshToken.objects.get(token_checksum=digest_of(token["refresh_token"]))
        lapses = saved.access_token.expires + refresh_token_expire_timedelta()
        if request.grant_type == "refresh_token":
            Token.objects.filter(family=saved.token_family).update(expires_at=lapses)
        else:
            Token.objects.create(
                user=saved.user,
                name=client_name(saved.application),
                family=saved.token_family,
                redirect_host=urlsplit(request.redirect_uri).hostname,
                expires_at=lapses,
            )
