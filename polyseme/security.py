"""The settings that guard the site. docs/security.md describes them."""

import os
from urllib.parse import urlsplit

from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_public = urlsplit(os.environ.get("POLYSEME_URL", ""))

# An https address means a proxy in front. Without one, anybody could write its headers.
BEHIND_TLS_PROXY = _public.scheme == "https"
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if BEHIND_TLS_PROXY else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_TLS_PROXY
SECURE_SSL_HOST = _public.netloc
# Supervisors ask the port itself, and not the proxy.
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_TLS_PROXY else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = BEHIND_TLS_PROXY

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

AUTHENTICATION_BACKENDS = ["frontend.logins.ThrottledBackend"]
SESSION_ENGINE = "frontend.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"

OIDC_ISSUER = os.environ.get("POLYSEME_OIDC_ISSUER", "")
OIDC_CLIENT_ID = os.environ.get("POLYSEME_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = os.environ.get("POLYSEME_OIDC_CLIENT_SECRET", "")
_issuer = urlsplit(OIDC_ISSUER)
OIDC_NAME = os.environ.get("POLYSEME_OIDC_NAME") or _issuer.hostname

if len({bool(OIDC_ISSUER), bool(OIDC_CLIENT_ID), bool(OIDC_CLIENT_SECRET)}) > 1:
    raise ImproperlyConfigured(
        "Set POLYSEME_OIDC_ISSUER, POLYSEME_OIDC_CLIENT_ID and POLYSEME_OIDC_CLIENT_SECRET "
        "together, or none of them."
    )
if OIDC_ISSUER and _issuer.scheme != "https" and _issuer.hostname not in _LOOPBACK:
    raise ImproperlyConfigured("POLYSEME_OIDC_ISSUER must be an https address.")
