"""A small OpenID Connect provider on loopback. It says that whoever asks is `subject`."""

import base64
import hashlib
import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

CLIENT_ID, CLIENT_SECRET = "polyseme", "shared-secret"
_KEY = RSAKey.generate_key(2048, {"kid": "only"})


class Provider(ThreadingHTTPServer):
    """Tests spoil its answers through `claims`, `sign` and `answer`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        self.subject, self.claims, self.answer, self.grants = "subject-1", {}, {}, {}
        self.sign = lambda claims: jwt.encode({"alg": "RS256", "kid": "only"}, claims, _KEY)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, issuer = urlsplit(self.path), self.server.issuer
        if url.path == "/authorize":
            asked, code = dict(parse_qsl(url.query)), secrets.token_hex(8)
            self.server.grants[code] = asked
            back = urlencode({"code": code, "state": asked["state"]})
            self._send(302, {}, Location=f"{asked['redirect_uri']}?{back}")
        elif url.path == "/keys":
            self._send(200, KeySet([_KEY]).as_dict(private=False))
        elif url.path == "/.well-known/openid-configuration":
            endpoints = {"authorization_endpoint": "authorize", "token_endpoint": "token"}
            links = {name: f"{issuer}/{path}" for name, path in endpoints.items()}
            self._send(200, {"issuer": issuer, "jwks_uri": f"{issuer}/keys", **links})
        else:
            self._send(404, {})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked = self.server.grants.pop(form.get("code"), None)
        if not (asked and self._is_from_the_client(form, asked)):
            self._send(400, {"error": "invalid_grant"})
            return
        now = int(time.time())
        claims = {"iss": self.server.issuer, "sub": self.server.subject, "aud": CLIENT_ID}
        claims |= {"iat": now, "exp": now + 60, "nonce": asked["nonce"], **self.server.claims}
        answer = {"access_token": "a", "token_type": "Bearer", "id_token": self.server.sign(claims)}
        self._send(200, {k: v for k, v in (answer | self.server.answer).items() if v})

    def _is_from_the_client(self, form, asked):
        credentials = base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        proof = hashlib.sha256(form["code_verifier"].encode()).digest()
        return (
            self.headers["Authorization"] == f"Basic {credentials}"
            and base64.urlsafe_b64encode(proof).decode().rstrip("=") == asked["code_challenge"]
            and form["redirect_uri"] == asked["redirect_uri"]
        )

    def _send(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def running_provider(settings):
    """Start a provider, and make it the site's."""
    with Provider() as provider:
        threading.Thread(target=provider.serve_forever, args=[0.01], daemon=True).start()
        settings.OIDC_ISSUER, settings.OIDC_NAME = provider.issuer, "the University"
        settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = CLIENT_ID, CLIENT_SECRET
        try:
            yield provider
        finally:
            provider.shutdown()
