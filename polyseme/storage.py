"""Where uploads, releases and exports are kept."""

import json
from typing import Any

from django.core.exceptions import ImproperlyConfigured


def storage_settings(backend: str | None, options: str | None) -> dict[str, Any]:
    try:
        arguments = json.loads(options or "{}")
    except ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        example = '{"location": "/srv/polyseme"}'
        raise ImproperlyConfigured(f"POLYSEME_STORAGE_OPTIONS is a JSON object, such as {example}.")
    return {
        "default": {
            "BACKEND": backend or "django.core.files.storage.FileSystemStorage",
            "OPTIONS": arguments,
        },
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    }
