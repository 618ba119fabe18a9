from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import F
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application, Grant, RefreshToken
from rest_framework.exceptions import AuthenticationFailed

from search.models import Project
from specr import limits
from specr.accounts.authentication import present_token
from specr.accounts.models import Token
from specr.api.operations import all_operations
from tests.support.clients import Rest
from tests.support.connector import Connector, bearing, list_projects, register
from tests.support.forms import save

TOKENS = "/admin/accounts/token/"


def refusal(response):
    return response.status_code, response.json()["error"]


def let_pass(**duration):
    """Move every stored time back."""
    times = {
        AccessToken: "expires",
        Application: "created",
        Grant: "expires",
        RefreshToken: "revoked",
        Token: "expires_at",
    }
    for model, name in times.items():
        model.objects.update(**{name: F(name) - timedelta(**duration)})


@pytest.mark.parametrize("method", ["none", "client_secret_post"])
@pytest.mark.parametrize("changes", [{}, {"resource": None}, {"scope": "write offline_access"}], ids=str)
def test_a_connector_reads_what_its_user_may(user, method, changes):
    Project.objects.create(name="Mine", created_by=user)
    Project.objects.create(name="Not mine")
    tokens = Connector(user, token_endpoint_auth_method=method).sign_in(**changes)
    assert (tokens["scope"], tokens["expires_in"]) == ("read", 3600)
    over_mcp = list_projects(tokens).json()["result"]["structuredContent"]["data"]
    assert [project["name"] for project in over_mcp] == ["Mine"]
    assert bearing(tokens).get("/projects").json()["data"] == over_mcp


def test_even_a_superusers_connector_cannot_write(admin_user):
    tokens = Connector(admin_user).sign_in()
    writes = [each for each in all_operations() if each.method != "GET"]
    assert writes
    for each in writes:
        assert not each.tool
        response = bearing(tokens).generic(each.method, "/" + each.path.replace("{id}", "1"))
        assert refusal(response) == (403, "A connector's token can only read.")
    assert bearing(tokens).get("/admin/").status_code == 302
    with pytest.raises(AuthenticationFailed):
        present_token(tokens["access_token"])


def test_a_token_works_only_at_the_address_that_it_was_issued_for(connector):
    tokens = connector.sign_in()
    assert list_projects(tokens).status_code == 200
    assert list_projects(tokens, headers={"Host": "localhost"}).status_code == 401
    elsewhere = connector.exchange(connector.code(), resource="https://other.example/mcp")
    assert refusal(elsewhere) == (400, "invalid_target")


def test_a_code_works_once(connector):
    code = connector.code()
    assert connector.exchange(code).status_code == 200
    assert refusal(connector.exchange(code)) == (400, "invalid_grant")


def test_of_requests_that_spend_one_code_at_once_one_succeeds(transactional_db, connector):
    def exchange(code):
        try:
            return connector.exchange(code).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(exchange, [connector.code()] * 4)) == [200, 400, 400, 400]
    assert Token.objects.count() == 1


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"code_verifier": None}, "invalid_request"),
        ({"code_verifier": "another-one-" * 5}, "invalid_grant"),
        ({"redirect_uri": "https://other.example/callback"}, "invalid_request"),
        ({"client_id": "a\0b"}, "invalid_request"),
        ({"resource": "http://[/"}, "invalid_request"),
        ({"grant_type": "password", "username": "writer", "password": "x"}, "unsupported_grant_type"),
        ({"grant_type": "client_credentials"}, "unsupported_grant_type"),
        ({"grant_type": "urn:ietf:params:oauth:grant-type:device_code"}, "unsupported_grant_type"),
        ({"grant_type": "openid"}, "unsupported_grant_type"),
    ],
    ids=ascii,
)
def test_a_faulty_exchange_is_refused(connector, changes, error):
    assert refusal(connector.exchange(connector.code(), **changes)) == (400, error)
    assert not Token.objects.exists()


def test_a_code_is_for_one_client_for_one_minute(connector, user):
    code = connector.code()
    assert refusal(Connector(user).exchange(code)) == (400, "invalid_grant")
    let_pass(seconds=61)
    assert refusal(connector.exchange(code)) == (400, "invalid_grant")


def test_a_client_with_a_secret_must_give_it(user):
    connector = Connector(user, token_endpoint_auth_method="client_secret_post")
    for secret in (None, "wrong"):
        assert refusal(connector.exchange(connector.code(), client_secret=secret)) == (401, "invalid_client")


def test_a_token_expires_and_is_renewed_under_one_entry(connector):
    first = connector.sign_in()
    let_pass(minutes=61)
    assert list_projects(first).status_code == 401
    second = connector.refresh(first).json()
    assert list_projects(second).status_code == 200
    assert Token.objects.get().expires_at > timezone.now() + timedelta(days=30)
    let_pass(days=31)
    assert refusal(connector.refresh(second)) == (400, "invalid_grant")
    assert Token.objects.get().status == "expired"


def revoke_in_admin(connector, tokens):
    connector.browser.post(TOKENS, {"action": "revoke", "_selected_action": Token.objects.get().pk})


def sign_out(connector, tokens):
    connector.post("/oauth/revoke", token=tokens["access_token"])


def use_a_refresh_token_twice(connector, tokens):
    spent = dict(tokens)
    tokens.update(connector.refresh(spent).json())
    connector.refresh(spent)


def deactivate(connector, tokens):
    user = Token.objects.get().user
    user.is_active = False
    user.save()


@pytest.mark.parametrize("end", [revoke_in_admin, sign_out, use_a_refresh_token_twice, deactivate])
def test_an_ended_sign_in_can_neither_read_nor_renew(connector, admin_client, end):
    tokens = connector.sign_in()
    listed = admin_client.get(TOKENS).text
    assert "Read-only connector at connector.example" in listed
    assert ">active<" in listed
    end(connector, tokens)
    assert list_projects(tokens).status_code == 401
    assert refusal(connector.refresh(tokens)) == (400, "invalid_grant")
    assert (">user deactivated<" if end is deactivate else ">revoked<") in admin_client.get(TOKENS).text


def test_a_connector_can_be_renamed_but_its_expiry_stays(connector):
    connector.sign_in()
    before = Token.objects.get()
    save(connector.browser, f"{TOKENS}{before.pk}/change/", name="Mine", expires_at_0="", expires_at_1="")
    assert Token.objects.values_list("name", "expires_at").get() == ("Mine", before.expires_at)


def test_deleting_its_entry_or_its_user_ends_a_sign_in(connector, user, admin_client):
    tokens = connector.sign_in()
    admin_client.post(f"{TOKENS}{Token.objects.get().pk}/delete/", {"post": "yes"})
    assert list_projects(tokens).status_code == 401
    assert refusal(connector.refresh(tokens)) == (400, "invalid_grant")
    tokens = connector.refresh(connector.sign_in()).json()
    assert list_projects(tokens).status_code == 200
    admin_client.post(f"/admin/auth/user/{user.pk}/delete/", {"post": "yes"})
    assert list_projects(tokens).status_code == 401


def test_it_shares_its_users_rate_limit_and_takes_one_statement(
    connector, user, monkeypatch, django_assert_num_queries
):
    tokens, ordinary = connector.sign_in(), Rest(user)
    monkeypatch.setattr(limits, "RATE_LIMIT", 2)
    assert [list_projects(tokens).status_code, ordinary.call("list_projects").status] == [200, 200]
    with django_assert_num_queries(1):
        assert list_projects(tokens).status_code == 429


def test_the_token_endpoint_is_limited(connector, monkeypatch):
    monkeypatch.setattr(limits, "ANONYMOUS_RATE_LIMIT", 1)
    assert [connector.exchange("guess").status_code for _ in range(2)] == [400, 429]


def test_no_secret_is_stored(user):
    connector = Connector(user, token_endpoint_auth_method="client_secret_post")
    tokens = connector.sign_in()
    models = [Token, *apps.get_app_config("oauth2_provider").get_models()]
    stored = str([list(model.objects.values()) for model in models])
    for secret in (tokens["access_token"], tokens["refresh_token"], connector.registration["client_secret"]):
        assert secret[10:] not in stored


def test_expired_rows_and_abandoned_registrations_are_deleted(connector, user):
    def rows():
        return [model.objects.count() for model in (Application, Grant, RefreshToken, Token)]

    Token(user=user, name="Ordinary").issue()
    tokens = connector.sign_in()
    Connector(user).code()
    assert rows() == [2, 1, 1, 2]
    let_pass(days=2)
    assert connector.refresh(tokens).status_code == 200
    assert rows() == [1, 0, 2, 2]
    let_pass(days=31)
    register()
    assert rows() == [1, 0, 0, 1]
    assert Token.objects.get().name == "Ordinary"
    assert not AccessToken.objects.exclude(user=None).exists()
