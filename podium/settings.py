import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF
from django.core.management import CommandError

from podium import data_folder
from podium.api import settings as api_settings

env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
ASSET_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = data_folder.prepare(Path(env.str("PODIUM_DATA_DIR", "") or "podium-data"))
PODIUM_URL = env.str("PODIUM_URL", "").rstrip("/").lower()
REDIS_URL = env.str("REDIS_URL", "")
S3_BUCKET = env.str("PODIUM_S3_BUCKET", "")

DEBUG = False
SECRET_KEY = env.str("PODIUM_SECRET_KEY", "") or data_folder.secret_key(DATA_DIR)
ROOT_URLCONF = "podium.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "podium",
    "podium.operations",
    "community",
    "leaderboard",
    "submissions",
    "competitions",
    "notifications",
    "accounts",
    "allauth",
    "allauth.account",
    "rest_framework",
    "drf_spectacular",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
]

MIDDLEWARE = [
    "podium.operations.proxy.ProxyMiddleware",
    "podium.operations.request_log.RequestLogMiddleware",
    "podium.operations.outages.OutageMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "podium.upload_limits.UploadLimitMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "podium.web.address_limits.AddressLimitMiddleware",
    "podium.web.refusals.RefusalMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSET_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["podium.templatetags.pages"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "podium.web.chrome.site_chrome",
            ],
        },
    }
]

# Address

ADDRESS = urlsplit(PODIUM_URL)
if PODIUM_URL and (ADDRESS.scheme not in ("http", "https") or not ADDRESS.hostname or ADDRESS.path):
    raise CommandError("PODIUM_URL must be a scheme and a host without a path, such as https://contest.example.org")
HTTPS = ADDRESS.scheme == "https"
# Podium speaks no TLS itself, so an https address means that a proxy stands in front.
PROXY_COUNT = env.int("PODIUM_PROXIES", int(HTTPS))
ALLOWED_HOSTS = [ADDRESS.hostname, "localhost", "127.0.0.1", "[::1]"] if PODIUM_URL else ["*"]
CSRF_TRUSTED_ORIGINS = [PODIUM_URL] if PODIUM_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
# Browsers complain of this header on a plain LAN address.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if HTTPS else None
# The proxy redirects from http (W008). Binding subdomains to https (W005, W021) is for the domain's owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W008", "security.W021"] if HTTPS else []
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "font-src": [SELF],
        "img-src": [SELF, "data:"],
        "connect-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

# Database, cache and files

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "podium.sqlite3",
    "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"},
}
DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        **(env.db("DATABASE_URL") if env.str("DATABASE_URL", "") else SQLITE),
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
    }
}
if "postgresql" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
# Throttles count in the database, so they hold across processes and while the broker is down.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "podium_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
FOLDER = {"BACKEND": "competitions.storage.DurableFolder", "OPTIONS": {"location": DATA_DIR / "files"}}
BUCKET = {
    "BACKEND": "podium.operations.bucket.Bucket",
    "OPTIONS": {"bucket": S3_BUCKET, "endpoint": env.str("PODIUM_S3_ENDPOINT", "") or None},
}
if S3_BUCKET and not find_spec("boto3"):
    raise CommandError('PODIUM_S3_BUCKET needs the s3 extra. In the checkout, run: pip install ".[s3]"')
if S3_BUCKET and not env.str("PODIUM_SECRET_KEY", ""):
    raise CommandError("Hosts that share no disk need the same PODIUM_SECRET_KEY: 50 or more random characters.")
STORAGES = {
    "default": BUCKET if S3_BUCKET else FOLDER,
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
STATIC_ROOT = ASSET_DIR / "static"
WHITENOISE_MAX_AGE = 600

FILE_UPLOAD_HANDLERS = ["podium.operations.upload_handler.SparingUploadHandler"]
FILE_UPLOAD_TEMP_DIR = str(DATA_DIR / "tmp")
FILE_UPLOAD_PERMISSIONS = 0o600
MAX_SUBMISSION_BYTES = env.int("PODIUM_MAX_SUBMISSION_MB", 500) * 1_000_000
MAX_DATA_FILE_BYTES = env.int("PODIUM_MAX_DATA_FILE_MB", 20_000) * 1_000_000

# Processes

CORES = os.cpu_count() or 1
# A process that waits for a database server leaves its core idle, so there is one to spare.
WEB_PROCESSES = env.int("PODIUM_WEB_PROCESSES", min(CORES + bool(env.str("DATABASE_URL", "")), 4))
# For one host. Three hosts and twenty workers stay within the 100 that PostgreSQL allows by default.
WEB_CONNECTIONS = env.int("PODIUM_WEB_CONNECTIONS", 16)
SCORING_WORKERS = env.int("PODIUM_SCORING_WORKERS", 2)
SCORING_SECONDS = env.int("PODIUM_SCORING_SECONDS", 600)

CELERY_BROKER_URL = REDIS_URL or "folder://localhost"
CELERY_BROKER_TRANSPORT = None if REDIS_URL else "podium.operations.folder_transport:Transport"
# Redis keeps no acknowledgements: the sweep re-sends, and one that failed would leave its worker deaf for good.
REDIS_OPTIONS = {"ack_emulation": False, "socket_connect_timeout": 1, "socket_timeout": 2, "max_retries": 0}
CELERY_BROKER_TRANSPORT_OPTIONS = REDIS_OPTIONS if REDIS_URL else {"folder": str(DATA_DIR / "queue")}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_DEFAULT_QUEUE = "slow"
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {name: {"routing_key": name} for name in ("scoring", "slow")}
CELERY_TASK_IGNORE_RESULT = True
# One task to a process and no forking: a file that kills its worker takes nothing else down, on macOS too.
CELERY_WORKER_POOL = "solo"
CELERY_WORKER_CONCURRENCY = CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_DB_REUSE_MAX = 1000
CELERY_BEAT_SCHEDULER = "podium.operations.scheduler:OwnWorkScheduler"
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "submissions.tasks.sweep", "schedule": 2},
    "reveal": {"task": "leaderboard.tasks.reveal_when_due", "schedule": 2},
    "analyses": {"task": "leaderboard.tasks.sweep_analyses", "schedule": 2},
    "mail": {"task": "notifications.tasks.resend_mail", "schedule": 60},
    "reminders": {"task": "podium.operations.tasks.remind", "schedule": 30},
    "pulse": {"task": "podium.operations.tasks.pulse", "schedule": 10},
    "clean up": {"task": "podium.operations.tasks.clean_up", "schedule": 3600, "options": {"queue": "slow"}},
}

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.sessions.Backend"]
SESSION_ENGINE = "accounts.sessions"
PASSWORD_HASHERS = ["accounts.passwords.Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 14 * 24 * 3600
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"

MAIL_ENABLED = bool(env.str("EMAIL_URL", ""))
if MAIL_ENABLED and not PODIUM_URL:
    raise CommandError("EMAIL_URL needs PODIUM_URL, the address that links in mail point to.")
globals().update(env.email_url_config(env.str("EMAIL_URL", "") or "dummymail://"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("PODIUM_FROM_EMAIL", "") or f"podium@{ADDRESS.hostname or 'localhost'}"

ACCOUNT_ADAPTER = "podium.web.signup.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_FIELDS = ["username*", *(["email"] if MAIL_ENABLED else []), "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "optional" if MAIL_ENABLED else "none"
ACCOUNT_SESSION_REMEMBER = True
# The limits by address are in podium.web.address_limits.
ACCOUNT_RATE_LIMITS = {"signup": None, "login": None, "login_failed": "10/5m/key"}

if OIDC_URL := env.str("PODIUM_OIDC_URL", ""):
    INSTALLED_APPS += ["allauth.socialaccount", "allauth.socialaccount.providers.openid_connect"]
    SOCIALACCOUNT_ADAPTER = "podium.web.provider_signup.ProviderAdapter"
    OIDC_CLIENT = {
        "provider_id": "provider",
        "name": env.str("PODIUM_OIDC_NAME", "") or "your organization",
        "client_id": env.str("PODIUM_OIDC_CLIENT_ID", ""),
        "secret": env.str("PODIUM_OIDC_SECRET", ""),
        "settings": {"server_url": OIDC_URL.rstrip("/"), "oauth_pkce_enabled": True},
    }
    if not OIDC_CLIENT["client_id"]:
        raise CommandError("PODIUM_OIDC_URL needs PODIUM_OIDC_CLIENT_ID, which the provider gives you.")
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [OIDC_CLIENT]}}
    # Browsers apply form-action to redirects too, and a provider may sign people in on a host other than its issuer's.
    CONTENT_SECURITY_POLICY["DIRECTIVES"]["form-action"] += ["https:", "://".join(urlsplit(OIDC_URL)[:2])]

# REST

REST_FRAMEWORK = api_settings.REST_FRAMEWORK
SPECTACULAR_SETTINGS = api_settings.SPECTACULAR_SETTINGS

# Logging

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "site": {"()": "podium.operations.logs.Formatter", "as_json": env.str("PODIUM_LOG_FORMAT", "") == "json"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "site"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "podium": {"level": env.str("PODIUM_LOG_LEVEL", "").upper() or "WARNING"},
        "django": {"level": "ERROR", "handlers": []},  # It warns of every refusal, and those are routine.
    },
}
