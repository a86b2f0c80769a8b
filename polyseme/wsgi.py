"""The WSGI app."""

import os

from polyseme.application import web_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "polyseme.settings")

application = web_application()
