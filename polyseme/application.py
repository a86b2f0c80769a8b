"""The web application, made ready for its first request."""

from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from threadpoolctl import threadpool_limits

import polyseme.celery  # noqa: F401  Loaded once, before the web processes are forked.


def web_application() -> WSGIHandler:
    application = get_wsgi_application()
    # Imports every view, and numpy with them.
    reverse("home")
    # A ranking's matrices are small: numpy's own threads would only fight the server's.
    threadpool_limits(1)
    return application
