"""Asking the OpenID Connect provider who someone is."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from core.errors import PolysemeError

_TIMEOUT_SECONDS = 10
# OpenID Connect Core, section 2.
_SUBJECT_CHARACTERS = 255

_logger = logging.getLogger(__name__)


def authorization_url(request: HttpRequest) -> str:
    """Return where to send the browser. The session keeps the state, the nonce and the verifier."""
    callback = settings.SITE_URL + reverse("provider-callback")
    with _client() as client:
        return str(client.authorize_redirect(request, callback).url)


def verified_subject(request: HttpRequest) -> str:
    """Trade the code that the browser brought back for an ID token, and return whom it names."""
    with _client() as client:
        audience = {"aud": {"essential": True, "value": settings.OIDC_CLIENT_ID}}
        token = client.authorize_access_token(request, claims_options=audience)
    # Authlib checks an ID token if there is one, but does not ask for one.
    subject = token["userinfo"]["sub"] if "id_token" in token else None
    if isinstance(subject, str) and subject.isprintable() and len(subject) <= _SUBJECT_CHARACTERS:
        return subject
    raise _failure("no ID token with a usable subject")


@contextmanager
def _client() -> Iterator[Any]:
    # Here, so that commands and sites with no provider never load these libraries.
    from authlib.common.errors import AuthlibBaseError
    from authlib.integrations.django_client import OAuth
    from joserfc.errors import JoseError
    from requests import RequestException

    discovery = f"{settings.OIDC_ISSUER.rstrip('/')}/.well-known/openid-configuration"
    try:
        yield OAuth().register(
            "provider",
            client_id=settings.OIDC_CLIENT_ID,
            client_secret=settings.OIDC_CLIENT_SECRET,
            issuer=settings.OIDC_ISSUER,
            server_metadata_url=discovery,
            client_kwargs={
                "scope": "openid",
                "code_challenge_method": "S256",
                "default_timeout": _TIMEOUT_SECONDS,
            },
        )
    except (AuthlibBaseError, JoseError, RequestException) as error:
        raise _failure(f"{type(error).__name__}: {str(error)[:300]!r}") from error


def _failure(cause: str) -> PolysemeError:
    _logger.warning("A login through OpenID Connect failed: %s", cause)
    return PolysemeError(
        _("Logging in with %s failed. Try again; the server's log has the cause.")
        % settings.OIDC_NAME
    )
