import pytest
from django.test import Client
from oauth2_provider.models import AccessToken, Application

from specr import limits
from tests.support.connector import CALLBACK, register

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "uri", [CALLBACK, "http://localhost:3000/cb", "http://[::1]:80/", "http://127.0.0.1/"]
)
def test_a_client_registers_with_no_login(uri):
    response = register(redirect_uris=[uri], logo_uri="https://connector.example/logo.png")
    assert response.status_code == 201
    assert response.json() == {
        "client_id": Application.objects.get().client_id,
        "client_name": "Estimator",
        "redirect_uris": [uri],
        "grant_types": ["authorization_code", "refresh_token"],
        "token_endpoint_auth_method": "none",
    }
    assert AccessToken.objects.get().is_expired()


@pytest.mark.parametrize(
    "uris",
    [
        [],
        CALLBACK,
        [CALLBACK] * 11,
        [None],
        ["http://connector.example/"],
        ["http://localhost.connector.example/"],
        ["javascript:alert(1)"],
        [f"{CALLBACK} http://connector.example/"],
        ["https://trusted.example@connector.example/"],
        ["https://connector.example\\.trusted.example/"],
        ["https://соnnector.example/"],
        ["https://[/"],
        ["https://connector.example:99999/"],
        [CALLBACK + "x" * 2048],
    ],
    ids=lambda uris: str(uris)[:50],
)
def test_an_unsafe_redirect_address_is_refused(uris):
    response = register(redirect_uris=uris)
    assert (response.status_code, response.json()["error"]) == (400, "invalid_redirect_uri")
    assert not Application.objects.exists()


@pytest.mark.parametrize(
    "changes",
    [
        *(
            {"grant_types": [name]}
            for name in ("implicit", "password", "client_credentials", "refresh_token")
        ),
        *({"client_name": name} for name in (None, ["a"], "x" * 101, "a\0b", "a\nb", "\u202etxt")),
        {"token_endpoint_auth_method": "private_key_jwt"},
    ],
    ids=lambda changes: ascii(changes)[:40],
)
def test_other_bad_metadata_is_refused(changes):
    response = register(**changes)
    assert (response.status_code, response.json()["error"]) == (400, "invalid_client_metadata")


@pytest.mark.parametrize(
    "body", [b"", b"[]", b"null", b'{"client_name": "\\ud800"}', b"[" * 5000 + b"]" * 5000], ids=len
)
def test_a_bad_body_is_refused(client, body):
    assert client.post("/oauth/register", body, content_type="application/json").status_code == 400


def test_registration_is_limited_for_each_address(monkeypatch):
    monkeypatch.setattr(limits, "REGISTRATION_RATE_LIMIT", 2)
    assert [register().status_code for _ in range(3)] == [201, 201, 429]
    assert 1 <= int(register()["Retry-After"]) <= 60
    assert register(Client(REMOTE_ADDR="192.0.2.1")).status_code == 201
    assert Application.objects.count() == 3
