"""The Celery app."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "polyseme.settings")

app = Celery("polyseme", include=["annotation.worker"])
app.config_from_object("django.conf:settings", namespace="CELERY")
