import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from podium import data_folder
from podium.api import settings as api_settings

env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
ASSET_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = data_folder.prepare(Path(env.str("PODIUM_DATA_DIR", "") or "podium-data"))
PODIUM_URL = env.str("PODIUM_URL", "").rstrip("/")
REDIS_URL = env.str("REDIS_URL", "")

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
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "podium.upload_limits.UploadLimitMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "podium.web.refusals.RefusalMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSET_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["podium.templatetags.pages", "django.templatetags.static"],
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

ALLOWED_HOSTS = [urlsplit(PODIUM_URL).hostname, "localhost", "127.0.0.1"] if PODIUM_URL else ["*"]
CSRF_TRUSTED_ORIGINS = [PODIUM_URL] if PODIUM_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PODIUM_URL.startswith("https:")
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
# Throttles count in the database, so they hold across processes and while the broker is down.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "podium_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
STORAGES = {
    "default": {"BACKEND": "competitions.storage.DurableFolder", "OPTIONS": {"location": DATA_DIR / "files"}},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
STATIC_ROOT = ASSET_DIR / "static"
WHITENOISE_MAX_AGE = 600

FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.TemporaryFileUploadHandler"]
FILE_UPLOAD_TEMP_DIR = str(DATA_DIR / "tmp")
FILE_UPLOAD_PERMISSIONS = 0o600
MAX_SUBMISSION_BYTES = env.int("PODIUM_MAX_SUBMISSION_MB", 500) * 1_000_000
MAX_DATA_FILE_BYTES = env.int("PODIUM_MAX_DATA_FILE_MB", 20_000) * 1_000_000

# Processes

CORES = os.cpu_count() or 1
WEB_PROCESSES = env.int("PODIUM_WEB_PROCESSES", min(CORES, 4))
WEB_THREADS = 40 // WEB_PROCESSES
SCORING_WORKERS = env.int("PODIUM_SCORING_WORKERS", 2)
SCORING_SECONDS = env.int("PODIUM_SCORING_SECONDS", 600)

CELERY_BROKER_URL = REDIS_URL or "folder://localhost"
CELERY_BROKER_TRANSPORT = None if REDIS_URL else "podium.operations.folder_transport:Transport"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_connect_timeout": 0.5, "socket_timeout": 2, "max_retries": 0}
    if REDIS_URL
    else {"folder": str(DATA_DIR / "queue")}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_DEFAULT_QUEUE = "slow"
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {name: {"routing_key": name} for name in ("scoring", "slow")}
CELERY_TASK_IGNORE_RESULT = True
# One task to a process and no forking: a file that kills its worker takes nothing else down, on macOS too.
CELERY_WORKER_POOL = "solo"
CELERY_WORKER_CONCURRENCY = CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_DB_REUSE_MAX = 1000
CELERY_BEAT_SCHEDULER = "podium.operations.scheduler:OwnWorkScheduler"
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "submissions.tasks.sweep", "schedule": 2},
    "reveal": {"task": "leaderboard.tasks.reveal_when_due", "schedule": 2},
}

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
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
    raise ImproperlyConfigured("EMAIL_URL needs PODIUM_URL, the address that links in mail point to.")
globals().update(env.email_url_config(env.str("EMAIL_URL", "") or "dummymail://"))
DEFAULT_FROM_EMAIL = env.str("PODIUM_FROM_EMAIL", "") or f"podium@{urlsplit(PODIUM_URL).hostname or 'localhost'}"

ACCOUNT_ADAPTER = "podium.web.signup.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_FIELDS = ["username*", *(["email"] if MAIL_ENABLED else []), "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "optional" if MAIL_ENABLED else "none"
ACCOUNT_SESSION_REMEMBER = True
# A whole hall shares one address, so the limits by address are wide and those by account are tight.
ACCOUNT_RATE_LIMITS = {"signup": "1200/m/ip", "login": "1200/m/ip", "login_failed": "600/m/ip,10/5m/key"}

# REST

REST_FRAMEWORK = api_settings.REST_FRAMEWORK
SPECTACULAR_SETTINGS = api_settings.SPECTACULAR_SETTINGS

# Logging

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Refusals are routine, and their addresses can hold one-time links.
    "loggers": {"django": {"level": "ERROR", "handlers": []}},
}
