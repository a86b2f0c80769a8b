"""Requests to the API: tried again, followed from page to page, and waited for."""

import json
import time
from collections.abc import Iterator, Sequence
from typing import IO, Any
from urllib.parse import parse_qs, urlsplit

import requests
from requests.adapters import HTTPAdapter, Retry  # type: ignore[attr-defined]

from polyseme.client.errors import ClientError, JobError, RefusalError
from polyseme.client.rows import Row, form_fields, plain

# Every route is safe to call twice.
_RETRY = Retry(
    4,
    allowed_methods=None,
    status_forcelist=(502, 503, 504),
    backoff_factor=1,
    raise_on_status=False,
)
_SECONDS_TO_CONNECT, _SECONDS_TO_ANSWER = 10, 600
_SECONDS_WITHOUT_A_WORKER = 60
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 2
_ERRORS_TOLD = 10
_HINTS = {
    401: "Make a token under “Your account”.",
    404: "Either it does not exist, or it is not yours to see.",
}


class Connection:
    def __init__(self, url: str, token: str) -> None:
        self.url = url.strip().rstrip("/").removesuffix("/api/v1")
        token = token.strip()
        if not (token.isascii() and token.isalnum()):
            raise ClientError(f"A token is made of letters and digits. {_HINTS[401]}")
        self._token = token
        self._session = requests.Session()
        # As a plain header, it would give way to a login in ~/.netrc.
        self._session.auth = self._authorise
        for scheme in "http://", "https://":
            self._session.mount(scheme, HTTPAdapter(max_retries=_RETRY))

    def call(self, method: str, route: str, body: Row | None = None, **query: Any) -> Any:
        """Return the reply's JSON, or None if it has no content."""
        data = None if body is None else json.dumps(body, default=plain)
        headers = {"Content-Type": "application/json"}
        return self._json(self._send(method, route, data=data, params=query, headers=headers))

    def upload(self, route: str, files: Sequence[tuple[str, bytes]], options: Row) -> Any:
        parts = [("files", file) for file in files]
        return self._json(self._send("POST", route, files=parts, data=form_fields(options)))

    def download(self, route: str, file: IO[bytes]) -> None:
        with self._send("GET", route, stream=True) as response:
            try:
                file.writelines(response.iter_content(2**20))
            except requests.RequestException as error:
                raise ClientError(f"The download was cut short: {error}") from error

    def rows(self, route: str, **query: Any) -> list[Row]:
        found: list[Row] = []
        while True:
            page = self.call("GET", route, **{"limit": 1000, **query})
            found += page["results"]
            if not page["next"]:
                return found
            # Behind a proxy, the rest of that address may be wrong.
            query["cursor"] = parse_qs(urlsplit(page["next"]).query)["cursor"]

    def wait(self, job: Row) -> Row:
        """Return the job once it is done."""
        pause, unattended = _FIRST_PAUSE, 0.0
        while not job["finished"]:
            unattended = 0 if job["has_worker"] else unattended + pause
            if unattended > _SECONDS_WITHOUT_A_WORKER:
                advice = "Start `polyseme worker` on the server, and run this again."
                raise JobError(f"Job {job['id']} waits, and no worker is running. {advice}", job)
            time.sleep(pause)
            pause = min(1.5 * pause, _LONGEST_PAUSE)
            job = self.call("GET", f"jobs/{job['id']}/")
        if job["status"] != "done":
            raise JobError(job["error"] or f"Job {job['id']} was cancelled.", job)
        return job

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Token {self._token}"
        return request

    def _send(self, method: str, route: str, **options: Any) -> requests.Response:
        try:
            response = self._session.request(
                method,
                f"{self.url}/api/v1/{route}",
                timeout=(_SECONDS_TO_CONNECT, _SECONDS_TO_ANSWER),
                # Following one would turn a POST into a GET.
                allow_redirects=False,
                **options,
            )
        except requests.RequestException as error:
            raise ClientError(f"{self.url} cannot be reached: {error}") from error
        if response.status_code >= 300:
            raise _refusal(response, f"{method} {route}")
        return response

    def _json(self, response: requests.Response) -> Any:
        try:
            return response.json() if response.content else None
        except ValueError:
            raise ClientError(f"{self.url} answers, but not as a Polyseme site does.") from None


def _refusal(response: requests.Response, request: str) -> RefusalError:
    status = response.status_code
    try:
        body = response.json()
    except ValueError:
        body = None
    if response.is_redirect:
        told = [f"The site sends it on to {response.headers['Location']}. Check its address."]
    elif isinstance(body, dict) and "detail" in body:
        told = [str(body["detail"])]
    else:
        told = list(_messages(body))[:_ERRORS_TOLD] or [f"{response.reason}."]
    hint = [_HINTS[status]] if status in _HINTS else []
    return RefusalError(" ".join([*told, *hint, f"({status} for {request})"]), status, body)


def _messages(errors: Any, field: str = "") -> Iterator[str]:
    if isinstance(errors, dict):
        for name, inner in errors.items():
            yield from _messages(inner, f"{field}.{name}" if field else name)
    elif isinstance(errors, list):
        for index, inner in enumerate(errors):
            yield from _messages(inner, field if isinstance(inner, str) else f"{field}.{index}")
    elif errors:
        yield f"{field}: {errors}" if field else str(errors)
