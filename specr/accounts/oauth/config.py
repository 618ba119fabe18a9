"""The toolkit's settings: the code flow with PKCE, and nothing else."""

from specr import limits

SCOPE = "read"
GRANT_TYPES = ["authorization_code", "refresh_token"]

OAUTH2_PROVIDER = {
    # This server has no implicit, password, device or client-credentials grant.
    "OAUTH2_SERVER_CLASS": "oauthlib.oauth2.WebApplicationServer",
    "OAUTH2_VALIDATOR_CLASS": "specr.accounts.oauth.validator.Validator",
    "OAUTH2_GRANT_TYPES_SUPPORTED": GRANT_TYPES,
    "OAUTH2_RESPONSE_TYPES_SUPPORTED": ["code"],
    "OAUTH2_TOKEN_ENDPOINT_AUTH_METHODS_SUPPORTED": ["none", "client_secret_post", "client_secret_basic"],
    "OAUTH2_PROTECTED_RESOURCE_NAME": "SpecR",
    "SCOPES": {SCOPE: "Read all that you may read"},
    "ACCESS_TOKEN_GENERATOR": "specr.accounts.oauth.credentials.new_access_token",
    "ACCESS_TOKEN_EXPIRE_SECONDS": limits.CONNECTOR_TOKEN_MINUTES * 60,
    "REFRESH_TOKEN_GENERATOR": "specr.accounts.oauth.credentials.new_refresh_token",
    "REFRESH_TOKEN_EXPIRE_SECONDS": limits.CONNECTOR_IDLE_DAYS * 24 * 3600,
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    "CLIENT_SECRET_HASHER": "client_secret",
    # A desktop client listens on whichever port is free.
    "ALLOW_LOCALHOST_LOOPBACK": True,
    "DCR_ENABLED": True,
    "DCR_REGISTRATION_PERMISSION_CLASSES": ["oauth2_provider.dcr.AllowAllDCRPermission"],
    # A registration cannot be changed afterwards, so the token for that is born expired.
    "DCR_REGISTRATION_TOKEN_EXPIRE_SECONDS": 0,
    "COMPLIANT_BCP_RFC9700_IMPLICIT_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PASSWORD_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PKCE_METHOD": True,
    "COMPLIANT_BCP_RFC9700_ACCESS_TOKEN_TRANSPORT": True,
    "COMPLIANT_BCP_RFC9700_AUTHZ_RESPONSE_ISS": True,
    # Only hashes of tokens are stored.
    "COMPLIANT_BCP_RFC9700_TOKEN_STORAGE": True,
}
