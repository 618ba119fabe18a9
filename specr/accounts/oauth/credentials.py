"""Making and hashing a connector's secrets."""

from secrets import token_urlsafe

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from oauthlib.common import Request

# Tells the two kinds of token apart, so that a request needs only one statement to look its token up.
ACCESS_TOKEN_PREFIX = "specra_"


def new_access_token(request: Request) -> str:
    return ACCESS_TOKEN_PREFIX + token_urlsafe(32)


def new_refresh_token(request: Request) -> str:
    return f"specrr_{token_urlsafe(32)}"


class ClientSecretHasher(PBKDF2PasswordHasher):
    """A client's secret is 128 random characters. A slow hash would only let anyone keep the server busy."""

    algorithm = "client_secret"
    iterations = 1
