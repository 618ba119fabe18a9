import re

import pytest
from django.test import Client
from django.utils import timezone
from lxml import html

from specr.accounts.models import Token
from tests.support.forms import open_form, save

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


def test_its_own_page_revokes_it_and_history_says_so(client, staff):
    token = Token(user=staff, name="Old")
    token.issue()
    page = html.fromstring(client.get(f"{TOKENS}{token.pk}/change/").text)
    [button], form = page.xpath("//form[@id='revoke']/button"), page.get_element_by_id("revoke")
    client.post(form.action, dict(form.form_values()) | {button.get("name"): button.get("value")})
    assert status_with(token.secret) == 401
    assert "Revoked." in client.get(f"{TOKENS}{token.pk}/history/").text
    assert 'id="revoke"' not in client.get(f"{TOKENS}{token.pk}/change/").text


def test_reloading_the_page_issues_no_second_token(client, staff):
    form = open_form(client, f"{TOKENS}add/") | {"name": "Agent"}
    secret = re.search(r"specr_[\w-]{43}", client.post(f"{TOKENS}add/", form).text)[0]
    again = client.post(f"{TOKENS}add/", form, follow=True)
    assert "has already made a token" in again.text
    assert secret not in again.text
    assert (Token.objects.count(), status_with(secret)) == (1, 200)
    save(client, f"{TOKENS}add/", name="Agent")
    assert Token.objects.count() == 2


def test_an_expiry_must_be_in_the_future(client, staff):
    past = {"expires_at_0": "2020-01-01", "expires_at_1": "00:00"}
    assert "in the future" in save(client, f"{TOKENS}add/", name="Old", **past).text
    save(client, f"{TOKENS}add/", name="Old", expires_at_0="2100-01-01", expires_at_1="00:00")
    page = f"{TOKENS}{Token.objects.get().pk}/change/"
    assert "in the future" in save(client, page, **past).text
    assert Token.objects.get().expires_at.year == 2100


def test_an_expired_token_can_be_renamed(client, staff):
    token = Token(user=staff, name="Old", expires_at=timezone.now())
    token.issue()
    save(client, f"{TOKENS}{token.pk}/change/", name="Older")
    assert (Token.objects.get().name, status_with(token.secret)) == ("Older", 401)


def test_a_deactivated_users_token_is_not_listed_as_active(admin_client, django_user_model):
    Token(user=django_user_model.objects.create_user("gone", is_active=False), name="Old").issue()
    assert ">user deactivated<" in admin_client.get(TOKENS).text


def test_staff_neither_see_nor_make_anothers_token(client, staff, admin_user):
    theirs = Token(user=admin_user, name="Root agent")
    theirs.issue()
    assert "Root agent" not in client.get(TOKENS).text
    assert client.get(f"{TOKENS}{theirs.pk}/change/").status_code == 404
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
