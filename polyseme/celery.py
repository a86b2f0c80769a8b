"""The Celery app."""

import os

from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "polyseme.settings")
TRANSPORT_ALIASES["filesystem"] = "polyseme.broker:Transport"

app = Celery("polyseme", include=["annotation.worker"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Celery's "current" app is per thread; requests and heartbeats run in others.
app.set_default()
