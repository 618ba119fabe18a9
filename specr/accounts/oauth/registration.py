"""What a client may register (RFC 7591). The toolkit checks the rest."""

import unicodedata
from urllib.parse import urlsplit

from django.core.validators import URLValidator
from rest_framework import serializers

from specr.accounts.oauth.config import GRANT_TYPES

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
_MAX_REDIRECT_URIS = 10


def _check_redirect_uri(uri: str) -> None:
    URLValidator(["http", "https"], message="Give an https address, or an http one on localhost.")(uri)
    parts = urlsplit(uri)
    try:
        _ = parts.port
    except ValueError:
        raise serializers.ValidationError("The port is out of range.") from None
    if parts.scheme != "https" and parts.hostname not in LOOPBACK_HOSTS:
        raise serializers.ValidationError("Only an address on localhost may use http.")
    # The consent page shows the host, which must not be able to pass for another.
    if not uri.isascii() or "@" in parts.netloc:
        raise serializers.ValidationError("Write the address in ASCII, with no user name.")


def _check_name(name: str) -> None:
    if any(unicodedata.category(character).startswith("C") for character in name):
        raise serializers.ValidationError("Leave out control characters and invisible ones.")


class RegistrationSerializer(serializers.Serializer):
    client_name = serializers.CharField(
        required=False, allow_blank=True, max_length=100, trim_whitespace=False, validators=[_check_name]
    )
    redirect_uris = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False, validators=[_check_redirect_uri]),
        min_length=1,
        max_length=_MAX_REDIRECT_URIS,
    )
    grant_types = serializers.ListField(
        child=serializers.ChoiceField(GRANT_TYPES),
        required=False,
        max_length=2,
    )
