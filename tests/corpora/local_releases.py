"""A server on the loopback interface that publishes pipelines as spaCy's makers do."""

import hashlib
import io
import json
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest

from corpora.pipelines import spacy_series
from tests.services import serving


def french_files():
    """The data of the small French pipeline, which the tests' environment has as a package."""
    [config] = Path(find_spec("fr_core_news_sm").origin).parent.glob("*/config.cfg")
    files = (path for path in config.parent.rglob("*") if path.is_file())
    return {path.relative_to(config.parent).as_posix(): path.read_bytes() for path in files}


class LocalReleases(HTTPServer):
    """`files` is what each path answers; those in `cut` stop half-way."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.cut, self.requests = {}, set(), []

    def publish(self, name, files, **description):
        """Return the path of the wheel."""
        version = f"{spacy_series()}.1"
        title = f"{name}-{version}"
        wheel = io.BytesIO()
        with zipfile.ZipFile(wheel, "w") as archive:
            archive.writestr(f"{name}/__init__.py", "raise SystemExit")
            for file, content in files.items():
                archive.writestr(f"{name}/{title}/{file}", content)
        table = {"2.3": {name: ["2.3.0"]}, spacy_series(): {name: [version, f"{spacy_series()}.0"]}}
        description["checksum_whl"] = hashlib.sha256(wheel.getvalue()).hexdigest()
        path = f"/{title}/{title}-py3-none-any.whl"
        self.files |= {
            "/compatibility.json": json.dumps({"spacy": table}).encode(),
            f"/meta/{title}.json": json.dumps(description).encode(),
            path: wheel.getvalue(),
        }
        return path


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        # As on GitHub, a release's address leads to where its file is stored.
        path = self.path.removeprefix("/stored")
        if self.path == path and path.endswith(".whl"):
            self._answer(302, Location=f"/stored{path}")
        elif (body := self.server.files.get(path)) is None:
            self._answer(404)
        else:
            self._answer(200, **{"Content-Length": len(body)})
            self.wfile.write(body[: len(body) // 2] if path in self.server.cut else body)

    def _answer(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *arguments):
        pass


def local_releases():
    return serving(LocalReleases())


@pytest.fixture
def makers(settings, tmp_path):
    with local_releases() as server:
        settings.SPACY_MIRROR, settings.PIPELINES = server.url, tmp_path / "pipelines"
        yield server
