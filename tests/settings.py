"""The real settings, on a throwaway home, with a broker that wakes nobody."""

import atexit
import os
import shutil
import tempfile

os.environ["POLYSEME_HOME"] = tempfile.mkdtemp(prefix="polyseme-tests-")
atexit.register(shutil.rmtree, os.environ["POLYSEME_HOME"], ignore_errors=True)
# Servers that tests start get the real broker; see tests/sites.py.
# Celery would obey its own variable; under another name, it still reaches pytest-xdist's workers.
REAL_BROKER = os.environ.setdefault("POLYSEME_TEST_BROKER", os.environ.pop("CELERY_BROKER_URL", ""))
# No address at all, so that a test that downloads a pipeline must start its own server.
os.environ["POLYSEME_SPACY_MIRROR"] = "nowhere"
os.environ.pop("POLYSEME_PIPELINES", None)
os.environ.pop("POLYSEME_ENCODERS", None)
# Playwright's synchronous API runs an event loop in the tests' thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from polyseme.settings import *  # noqa: E402, F403
from polyseme.settings import DATABASES, HOME  # noqa: E402

CELERY_BROKER_URL = "memory://"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
DATABASES["default"]["CONN_MAX_AGE"] = 0
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads meet the same locks as in production.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
