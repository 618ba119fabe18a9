import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.conf import global_settings

from specr import limits
from specr.accounts.oauth.config import OAUTH2_PROVIDER  # noqa: F401
from specr.config import SetupError, setting
from specr.home import stored_secret_key
from specr.postgres.cluster import DATABASE_URL, private_cluster
from specr.theme import UNFOLD  # noqa: F401

DEBUG = setting("SPECR_DEBUG", False, "Django's debug pages. Never on a server that others can reach.")
SECRET_KEY = (
    setting(
        "SECRET_KEY", "", "Signs sessions: the same on every host. By default made and kept in `SPECR_HOME`."
    )
    or stored_secret_key()
)
PUBLIC_URL = setting(
    "SPECR_PUBLIC_URL",
    "",
    "The address that users type, such as `https://specs.example.com`. It is allowed as a host and starts "
    "every link; `https` turns on secure cookies, HSTS and the redirect from HTTP.",
).rstrip("/")
_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_public.scheme not in ("http", "https") or not _public.hostname or _public.path):
    raise SetupError("SPECR_PUBLIC_URL must be a scheme and a host, such as https://specs.example.com.")
_behind_tls = _public.scheme == "https"

ALLOWED_HOSTS = [
    *("localhost", "127.0.0.1", "[::1]"),
    *([_public.hostname] if _public.hostname else []),
    *setting("SPECR_ALLOWED_HOSTS", list[str](), "More host names by which this server is reached."),
]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CORS_ALLOWED_ORIGINS = setting(
    "SPECR_CORS_ORIGINS",
    list[str](),
    "Origins whose pages may call REST and MCP, such as `https://app.example.com`.",
)
CORS_URLS_REGEX = r"^(?!/admin/)"
CORS_ALLOW_HEADERS = ["accept", "authorization", "content-type", "mcp-protocol-version"]
CORS_EXPOSE_HEADERS = ["content-disposition", "retry-after", "www-authenticate"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _behind_tls
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _behind_tls
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _behind_tls else 0
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _behind_tls else None
SECURE_REDIRECT_EXEMPT = [r"^health$"]
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.MAX_BODY_BYTES
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

WEB_PROCESSES = setting("SPECR_WEB_PROCESSES", 0, "Web processes; 0 is one for each core, up to 4.") or min(
    os.cpu_count() or 1, 4
)
WEB_THREADS = setting(
    "SPECR_WEB_THREADS", 16, "Threads in each web process; each may hold a database connection."
)

_cluster = private_cluster()
try:
    _database: dict[str, Any] = (
        _cluster.django_settings if _cluster else dict(dj_database_url.parse(DATABASE_URL))
    )
except ValueError:
    _database = {}
if _database.get("ENGINE") != "django.db.backends.postgresql":
    raise SetupError(
        "DATABASE_URL must look like postgres://user:password@host/name, with any @ : / encoded."
    )
_database["ENGINE"] = "specr.postgres.backend"
_options = {"connect_timeout": 5, "options": ""} | _database.get("OPTIONS", {}) | {"prepare_threshold": None}
# Compiling a plan (jit) costs more than any query here takes.
_options["options"] += f" -c jit=off -c statement_timeout={limits.STATEMENT_SECONDS}s"
DATABASES = {"default": _database | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True, "OPTIONS": _options}}
# In the database, because a repeated request may reach any process on any host.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "specr_cache",
        "OPTIONS": {"MAX_ENTRIES": 3000},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "specr",
    "search",
    "ckan",
    "unfold.apps.BasicAppConfig",
    "specr.app_configs.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "oauth2_provider",
    "pgtrigger",
    "procrastinate.contrib.django",
    # After the apps whose admin pages it replaces.
    "specr.accounts",
]
DJANGO_MCP_GET_SERVER_INSTRUCTIONS_TOOL = False

MIDDLEWARE = [
    "specr.middleware.log_request",
    "django.middleware.security.SecurityMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "specr.middleware.refuse_large_body",
    "specr.addresses.remember_request",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "specr.urls"
WSGI_APPLICATION = "specr.wsgi.application"

_package = Path(__file__).parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the folder inside the package; a checkout has it beside.
        "DIRS": [
            _package / "templates" if (_package / "templates").is_dir() else _package.parent / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
# Served from where the packages lie, so that there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
USE_I18N = False
FORMAT_MODULE_PATH = "specr.formats"
TIME_ZONE = setting("SPECR_TIME_ZONE", "UTC", "The zone in which admin shows times.")

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
PASSWORD_HASHERS = [*global_settings.PASSWORD_HASHERS, "specr.accounts.oauth.credentials.ClientSecretHasher"]
# It warns that a connector may redirect to http. Registration allows that only on localhost.
SILENCED_SYSTEM_CHECKS = ["oauth2_provider.W008"]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
CSRF_FAILURE_VIEW = "specr.views.stale_page"
AXES_FAILURE_LIMIT = limits.LOGIN_FAILURES
AXES_COOLOFF_TIME = timedelta(minutes=limits.LOGIN_PAUSE_MINUTES)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "specr.accounts.rate_limit.client_address"
AXES_LOCKOUT_CALLABLE = "specr.views.login_paused"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "specr.accounts.authentication.BearerAuthentication",
        "specr.accounts.authentication.StaffSessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["specr.accounts.authentication.KnownCallerOrPublicData"],
    "DEFAULT_THROTTLE_CLASSES": ["specr.accounts.rate_limit.SharedRateLimit"],
    "DEFAULT_RENDERER_CLASSES": ["specr.api.rest.media.JsonRenderer"],
    "DEFAULT_PARSER_CLASSES": ["specr.api.rest.media.JsonParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "specr.api.rest.media.AlwaysJson",
    "DEFAULT_SCHEMA_CLASS": "specr.api.rest.openapi.OperationSchema",
    "EXCEPTION_HANDLER": "specr.api.rest.envelope.handle_exception",
    "NUM_PROXIES": setting(
        "SPECR_PROXIES",
        0,
        "Proxies in front that add to `X-Forwarded-For`; at least 1 with an `https` address.",
    )
    or int(_behind_tls),
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "SpecR",
    "DESCRIPTION": "Ranked, citable search over construction specifications and CKAN open-data portals.",
    "VERSION": "1",
    # Listed first on /docs; the other groups follow by name.
    "TAGS": [{"name": "search"}, {"name": "specs"}, {"name": "paragraphs"}],
    "OAS_VERSION": "3.1.0",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    # Enums stay inline, as they stand in tool schemas.
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enum_id_removal"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "specr": {
            "level": setting("SPECR_LOG_LEVEL", "INFO", "`WARNING` drops the line for each request.").upper()
        },
    },
}
