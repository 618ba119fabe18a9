import re

import pytest
from django.contrib import admin
from django.test import Client

from search.models import Library
from tests.support.connector import list_projects

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("path", ["/mcp", "/mcp/signin"])
@pytest.mark.parametrize("origin", ["http://testserver", "https://specs.example.com"])
def test_a_401_leads_to_both_documents(settings, path, origin):
    scheme, host = origin.split("://")
    settings.ALLOWED_HOSTS = [host]
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    client = Client(headers={"Host": host, "X-Forwarded-Proto": scheme})
    challenge = client.post(f"{path}?tools=specs", {}, content_type="application/json")["WWW-Authenticate"]
    address = f"{origin}/.well-known/oauth-protected-resource{path}"
    assert challenge == f'Bearer scope="read",resource_metadata="{address}"'
    resource = client.get(address.removeprefix(origin)).json()
    assert (resource["resource"], resource["authorization_servers"]) == (origin + path, [origin])
    server = client.get("/.well-known/oauth-authorization-server").json()
    assert server["issuer"] == origin
    assert {value for name, value in server.items() if name.endswith("_endpoint")} == {
        f"{origin}/oauth/{name}" for name in ("authorize", "token", "revoke", "register")
    }
    assert server["code_challenge_methods_supported"] == ["S256"]
    assert server["grant_types_supported"] == ["authorization_code", "refresh_token"]


def test_a_dead_token_is_named_in_the_challenge():
    assert 'error="invalid_token"' in list_projects({"access_token": "specra_x"})["WWW-Authenticate"]


def test_one_address_asks_to_sign_in_though_a_library_is_public(client, connector):
    Library.objects.create(name="Guide specs", public=True)
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    options = {"content_type": "application/json", "headers": {"Accept": "application/json"}}
    assert client.post("/mcp", ping, **options).status_code == 200
    assert client.post("/mcp/signin", ping, **options).status_code == 401
    assert client.get("/mcp/signin").status_code == 401
    assert list_projects(connector.sign_in(), "/mcp/signin").status_code == 200


def test_the_toolkits_other_pages_are_not_served(admin_client, connector):
    assert not [model for model in admin.site._registry if re.match("oauth2", model._meta.app_label)]
    own = f"register/{connector.registration['client_id']}"
    for path in ("applications/", "authorized_tokens/", "introspect", "device", own):
        assert admin_client.get(f"/oauth/{path}").status_code == 404
