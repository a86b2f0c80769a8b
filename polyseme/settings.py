"""Settings. docs/configuration.md describes the environment variables."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from core import limits
from polyseme.database import database_settings
from polyseme.home import local_url, prepare_home, secret_key
from polyseme.logs import logging_settings
from polyseme.security import *  # noqa: F403
from polyseme.storage import storage_settings

HOME = prepare_home()
PUBLIC_URL = os.environ.get("POLYSEME_URL", "").rstrip("/")
SITE_URL = PUBLIC_URL or local_url(HOME)
DEFAULT_ENCODER = (
    os.environ.get("POLYSEME_ENCODER")
    or "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
)
WIKTIONARY_API = os.environ.get("POLYSEME_WIKTIONARY_API") or "https://fr.wiktionary.org/w/api.php"
WIKTIONARY_CONTACT = os.environ.get("POLYSEME_CONTACT") or PUBLIC_URL
ENCODERS = Path(os.environ.get("POLYSEME_ENCODERS") or HOME / "encoders").expanduser().absolute()
PIPELINES = Path(os.environ.get("POLYSEME_PIPELINES") or HOME / "pipelines").expanduser()
SPACY_MIRROR = os.environ.get("POLYSEME_SPACY_MIRROR", "").rstrip("/")
LANGUAGE_MODELS = os.environ.get("POLYSEME_LANGUAGE_MODELS", "")

DEBUG = False
SECRET_KEY = os.environ.get("POLYSEME_SECRET_KEY", "")
if not SECRET_KEY and os.environ.get("DATABASE_URL") and os.environ.get("POLYSEME_STORAGE_OPTIONS"):
    raise ImproperlyConfigured(
        "Set POLYSEME_SECRET_KEY, the same on each host that shares this database and storage: "
        "to the text of POLYSEME_HOME/secret-key if the site has run before, "
        "and otherwise to what `openssl rand -hex 32` prints."
    )
SECRET_KEY = SECRET_KEY or secret_key(HOME)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", urlsplit(SITE_URL).hostname]
CSRF_TRUSTED_ORIGINS = [SITE_URL]

INSTALLED_APPS = [
    "polyseme",
    "frontend",
    "annotation",
    "senses",
    "corpora",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
]
MIDDLEWARE = [
    "csp.middleware.CSPMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "frontend.sending.SendOnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "frontend.middleware.RefusalMiddleware",
]
ROOT_URLCONF = "polyseme.urls"
WSGI_APPLICATION = "polyseme.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["frontend.templatetags.stamping"],
        },
    }
]

PLAIN_QUERIES = os.environ.get("POLYSEME_PLAIN_QUERIES") == "1"
DATABASES = {
    "default": database_settings(HOME, os.environ.get("DATABASE_URL"), stateless=PLAIN_QUERIES)
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

WORKER_APP = "polyseme.celery.app"
CELERY_BROKER_URL = os.environ.get("CELERY_BROKER_URL") or "filesystem://"
if CELERY_BROKER_URL == "filesystem://":
    (HOME / "queue").mkdir(exist_ok=True)
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {
        "folder": str(HOME / "queue"),
        "polling_interval": 0.2,
    }
else:
    # A request that wakes a worker must not wait for a broker that is down.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 1, "max_retries": 0}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français")]
LOCALE_PATHS = [Path(__file__).resolve().parent.parent / "frontend" / "locale"]
TIME_ZONE = os.environ.get("POLYSEME_TIME_ZONE") or "UTC"

STATIC_URL = "/static/"
# Served from the packages, so that an install needs no collecting step.
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT: Path = HOME / "files"
STORAGES = storage_settings(
    os.environ.get("POLYSEME_STORAGE"), os.environ.get("POLYSEME_STORAGE_OPTIONS")
)
DATA_UPLOAD_MAX_NUMBER_FIELDS = limits.FORM_FIELDS
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * limits.MEGABYTE

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.api.authentication.HashedTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["annotation.api.permissions.IsIntendedAccount"],
    "DEFAULT_PARSER_CLASSES": ["annotation.api.errors.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotation.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Polyseme",
    "DESCRIPTION": "Label, adjudicate and measure a word-sense campaign.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "StatusEnum": "annotation.models.Item.Status",
        "CampaignStatusEnum": "annotation.models.Campaign.Status",
    },
}

LOGGING = logging_settings(os.environ.get("POLYSEME_LOG_FORMAT") or "plain")
