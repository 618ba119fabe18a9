"""A connector that signs in with OAuth one step at a time, through Django's test client."""

import base64
import hashlib
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.test import Client

CALLBACK = "https://connector.example/callback"
VERIFIER = "a-verifier-" * 5
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")


def register(client=None, **changes):
    metadata = {
        "client_name": "Estimator",
        "redirect_uris": [CALLBACK],
        "token_endpoint_auth_method": "none",
    }
    return (client or Client()).post("/oauth/register", metadata | changes, content_type="application/json")


def redirect_parameters(response):
    return dict(parse_qsl(urlsplit(response["Location"]).query))


def _given(parameters):
    return {name: value for name, value in parameters.items() if value is not None}


class Connector:
    """Each step takes changes to its usual parameters; None leaves one out."""

    def __init__(self, user, **metadata):
        self.registration = register(**metadata).json()
        self.browser = Client()
        self.browser.force_login(user)

    def consent_url(self, **changes):
        parameters = {
            "response_type": "code",
            "client_id": self.registration["client_id"],
            "redirect_uri": CALLBACK,
            "state": "s t&te",
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
            "resource": "http://testserver/mcp",
        }
        return f"/oauth/authorize?{urlencode(_given(parameters | changes))}"

    def code(self, **changes):
        return redirect_parameters(self.browser.post(self.consent_url(**changes), {"allow": "yes"}))["code"]

    def post(self, path, **form):
        own = {name: self.registration.get(name) for name in ("client_id", "client_secret")}
        body = urlencode(_given(own | form))
        return Client().post(path, body, content_type="application/x-www-form-urlencoded")

    def exchange(self, code, **changes):
        usual = {"grant_type": "authorization_code", "redirect_uri": CALLBACK, "code_verifier": VERIFIER}
        return self.post("/oauth/token", code=code, **usual | changes)

    def refresh(self, tokens):
        return self.post("/oauth/token", grant_type="refresh_token", refresh_token=tokens["refresh_token"])

    def sign_in(self, **changes):
        return self.exchange(self.code(**changes)).json()


def bearing(tokens):
    return Client(headers={"Authorization": f"Bearer {tokens['access_token']}"})


def list_projects(tokens, path="/mcp", **options):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_projects"}}
    headers = {"Accept": "application/json, text/event-stream", **options.pop("headers", {})}
    return bearing(tokens).post(path, message, content_type="application/json", headers=headers, **options)
