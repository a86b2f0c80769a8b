"""People who use the running stack over HTTP: an administrator, and simulated annotators."""

import random
import threading
from collections import Counter

import requests

from tests.services import wait_for

_PASSWORD = "une longue phrase de passe"


def _session():
    session = requests.Session()
    session.trust_env = False
    return session


class Administrator:
    def __init__(self, stack):
        """Log in by the link that a command prints."""
        self._url, self._session = stack.url, _session()
        link = stack.web.execute("polyseme", "invite_administrator").stdout.split()[-1]
        self._submit(link, {"new_password1": _PASSWORD, "new_password2": _PASSWORD})

    def get(self, path):
        return self._session.get(self._url + path, timeout=60)

    def import_corpus(self, name, file_name, text, **fields):
        """Upload a file and start its import. Return the job's id."""
        preview = self._submit(f"{self._url}/new-corpus/", {}, files={"files": (file_name, text)})
        return int(self._submit(preview, {"name": name, **fields}).split("/")[-2])

    def _submit(self, url, fields, **options):
        self._session.get(url, timeout=60).raise_for_status()
        fields = {**fields, "csrfmiddlewaretoken": self._session.cookies["csrftoken"]}
        response = self._session.post(url, fields, timeout=60, **options)
        assert (response.status_code, bool(response.history)) == (200, True), response.text
        return response.url


class Annotator(threading.Thread):
    """Claims and labels until stopped. Like the browser, it sends again what got no answer."""

    def __init__(self, url, campaign, name, token):
        super().__init__(name=name, daemon=True)
        self.acknowledged = []
        # HTTP statuses, and "no answer".
        self.outcomes = Counter()
        self._api, self._campaign = f"{url}/api/v1", campaign
        self._session = _session()
        self._session.headers["Authorization"] = f"Token {token}"
        self._stopping = threading.Event()

    def run(self):
        chance = random.Random(self.name)
        while not self._stopping.wait(0.05):
            for slot in self._insist("POST", f"campaigns/{self._campaign}/claims/", {"count": 1}):
                answer = chance.choice(slot["senses"])["key"]
                self._insist("PUT", f"assignments/{slot['id']}/label/", {"label": answer})
                self.acknowledged.append((self.name, slot["occurrence"]["id"], answer))

    def stop(self):
        self._stopping.set()

    def _insist(self, method, path, body):
        def attempt():
            try:
                response = self._session.request(
                    method, f"{self._api}/{path}", json=body, timeout=60
                )
            except requests.RequestException:
                self.outcomes["no answer"] += 1
                return None
            self.outcomes[response.status_code] += 1
            return response

        # A response is true if its status is below 400.
        return wait_for(attempt).json()
