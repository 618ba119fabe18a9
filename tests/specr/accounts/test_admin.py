import re

import pytest
from django.test import Client

from specr.accounts.models import Token

TOKENS = "/admin/accounts/token/"


@pytest.fixture
def staff(client, django_user_model):
    user = django_user_model.objects.create_user("writer", is_staff=True)
    client.force_login(user)
    return user


def status_with(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"}).get("/libraries").status_code


def test_a_token_is_shown_once_and_revoked(client, staff):
    page = client.post(f"{TOKENS}add/", {"name": "Estimating agent"})
    secret = re.search(r"specr_[\w-]{43}", page.text)[0]
    token = Token.objects.get()
    assert status_with(secret) == 200
    assert secret not in client.get(f"{TOKENS}{token.pk}/change/").text
    client.post(TOKENS, {"action": "revoke", "_selected_action": token.pk})
    assert status_with(secret) == 401


def test_a_token_is_expired(client, staff):
    token = Token(user=staff, name="Old")
    token.issue()
    client.post(
        f"{TOKENS}{token.pk}/change/", {"name": "Old", "expires_at_0": "2020-01-01", "expires_at_1": "00:00"}
    )
    assert status_with(token.secret) == 401


def test_staff_neither_see_nor_make_anothers_token(client, staff, admin_user):
    theirs = Token(user=admin_user, name="Root agent")
    theirs.issue()
    assert "Root agent" not in client.get(TOKENS).text
    assert client.get(f"{TOKENS}{theirs.pk}/change/").status_code == 302
    client.post(TOKENS, {"action": "revoke", "_selected_action": theirs.pk})
    assert status_with(theirs.secret) == 200
    client.post(f"{TOKENS}add/", {"name": "Mine", "user": admin_user.pk})
    assert Token.objects.get(name="Mine").user == staff


def test_a_superuser_adds_a_user_and_a_token_for_them(admin_client, django_user_model):
    password = "a long enough pass phrase"
    form = {"username": "agent", "password1": password, "password2": password, "role": "reader"}
    admin_client.post("/admin/auth/user/add/", form)
    agent = django_user_model.objects.get(username="agent")
    admin_client.post(f"{TOKENS}add/", {"name": "Agent", "user": agent.pk})
    assert Token.objects.get().user == agent
