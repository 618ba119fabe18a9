"""A connector's token is bound to the address of the server that issued it (RFC 8707)."""

from collections.abc import Sequence

from django.http import HttpRequest
from oauth2_provider.oauth2_validators import validate_resource_as_url_prefix


def names_this_server(request: HttpRequest, resources: Sequence[str]) -> bool:
    origin = [request.build_absolute_uri("/")]
    return bool(resources) and all(validate_resource_as_url_prefix(each, origin) for each in resources)
