import pytest
from django.test import Client
from oauth2_provider.models import Grant

from tests.support.connector import CALLBACK, Connector, redirect_parameters


def test_the_page_names_the_client_as_text_and_its_redirect_host(user):
    connector = Connector(user, client_name="<script>alert(1)</script>")
    page = connector.browser.get(connector.consent_url())
    assert "&lt;script&gt;alert(1)" in page.text
    assert "<script>alert" not in page.text
    assert "<strong>connector.example</strong>" in page.text
    assert page["X-Frame-Options"] == "DENY"
    connector.sign_in()
    assert "<script>alert" not in connector.browser.get("/admin/accounts/token/").text


def test_it_needs_a_staff_login_and_the_forms_csrf_token(connector, user, django_user_model):
    visitor, forged = Client(), Client(enforce_csrf_checks=True)
    visitor.force_login(django_user_model.objects.create_user("visitor"))
    for browser in (Client(), visitor):
        response = browser.post(connector.consent_url(prompt="none"), {"allow": "yes"})
        assert response["Location"].startswith("/admin/login/?next=/oauth/authorize")
    forged.force_login(user)
    assert forged.post(connector.consent_url(), {"allow": "yes"}).status_code == 403
    assert not Grant.objects.exists()


def test_it_asks_every_time(connector):
    connector.sign_in()
    assert (
        connector.browser.get(connector.consent_url(approval_prompt="auto", allow="yes")).status_code == 200
    )
    assert not Grant.objects.exists()


@pytest.mark.parametrize("answer", ["allow", "deny"])
def test_the_answer_goes_back_with_the_state_and_the_issuer(connector, answer):
    response = connector.browser.post(connector.consent_url(nonce="n" * 300), {answer: "yes"})
    outcome = {"code": Grant.objects.get().code} if answer == "allow" else {"error": "access_denied"}
    assert response["Location"].startswith(f"{CALLBACK}?")
    assert redirect_parameters(response) == outcome | {"state": "s t&te", "iss": "http://testserver"}


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"redirect_uri": "https://other.example/callback"}, "has not registered"),
        ({"redirect_uri": f"{CALLBACK}/more"}, "has not registered"),
        ({"redirect_uri": "https://connector.example:x/callback"}, "request"),
        ({"client_id": "unknown"}, "does not know this connector"),
        ({"client_id": "a\0b"}, "cannot be read"),
        ({"code_challenge": None}, "Code challenge required"),
        ({"code_challenge": "x" * 200}, "S256"),
        ({"code_challenge_method": "plain"}, "S256"),
        ({"code_challenge_method": None}, "S256"),
        ({"response_type": "token"}, "not valid"),
        ({"resource": "https://other.example/mcp"}, "another server"),
        ({"resource": "http://testserver.other.example/mcp"}, "another server"),
        ({"resource": "http://[/"}, "cannot be read"),
    ],
    ids=ascii,
)
def test_a_faulty_request_is_refused_and_not_redirected(connector, changes, reason):
    address = connector.consent_url(**changes)
    answers = [connector.browser.post(address, {answer: "yes"}) for answer in ("allow", "deny")]
    for response in (connector.browser.get(address), *answers):
        assert response.status_code == 400
        assert reason in response.text
    assert not Grant.objects.exists()


def test_a_program_on_this_computer_may_change_its_port(user):
    connector = Connector(user, redirect_uris=["http://localhost:3000/cb"])
    page = connector.browser.get(connector.consent_url(redirect_uri="http://localhost:4000/cb"))
    assert "a program on this computer" in page.text
