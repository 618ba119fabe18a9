from specr.config import setting

STATEMENT_SECONDS = setting("SPECR_STATEMENT_SECONDS", 15, "Seconds after which a query is cancelled.")
LONG_STATEMENT_SECONDS = setting(
    "SPECR_LONG_STATEMENT_SECONDS", 3600, "The same for imports, migrations and other bulk work."
)
MAX_BODY_BYTES = setting("SPECR_MAX_BODY_BYTES", 1_000_000, "Largest request body, apart from uploads.")
MAX_UPLOAD_BYTES = setting("SPECR_MAX_UPLOAD_BYTES", 1_000_000_000, "Largest upload, all its files together.")
MAX_JSON_DEPTH = setting("SPECR_MAX_JSON_DEPTH", 32, "Deepest nesting in a JSON request.")
RATE_LIMIT = setting("SPECR_RATE_LIMIT", 30_000, "Requests a minute for each user, over all processes.")
ANONYMOUS_RATE_LIMIT = setting(
    "SPECR_ANONYMOUS_RATE_LIMIT", 1200, "Requests a minute for each address that reads with no token."
)
REGISTRATION_RATE_LIMIT = setting(
    "SPECR_REGISTRATION_RATE_LIMIT", 10, "Connectors that one address may register in a minute."
)
CONNECTOR_TOKEN_MINUTES = setting(
    "SPECR_CONNECTOR_TOKEN_MINUTES", 60, "Minutes after which a connector must renew its token."
)
CONNECTOR_IDLE_DAYS = setting(
    "SPECR_CONNECTOR_IDLE_DAYS", 30, "Days without use after which a connector must sign in again."
)
LOGIN_FAILURES = setting("SPECR_LOGIN_FAILURES", 5, "Failed logins for one name and address before a pause.")
LOGIN_PAUSE_MINUTES = setting("SPECR_LOGIN_PAUSE_MINUTES", 5, "Length of that pause.")
