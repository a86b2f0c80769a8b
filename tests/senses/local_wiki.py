"""A MediaWiki API on the loopback interface, which serves the public wikitext pages."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.data import public_data
from tests.services import serving

PRONOMINAL_PAGE = "== {{langue|fr}} ==\n=== {{S|verbe|fr}} ===\n# Se donner du mal pour.\n"


class LocalWiki(HTTPServer):
    """`mishaps` are (status, headers, body) to send first; `requests` is what was asked."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.api_url = f"http://127.0.0.1:{self.server_port}/w/api.php"
        files = sorted(public_data("wiktionary/wikitext").glob("*.wiki"))
        self.pages = {file.stem: file.read_text("utf-8") for file in files}
        self.pages["s’employer"] = PRONOMINAL_PAGE
        self.redirects = {"se geler": "geler"}
        self.pages_per_answer = 50
        self.mishaps = []
        self.requests = []

    def revision(self, title):
        return 1000 + list(self.pages).index(title)

    def answer(self, query):
        asked = query["titles"].split("|")
        if len(asked) > 50:
            return {"error": {"code": "toomanyvalues"}}
        titles = sorted({self.redirects.get(title, title) for title in asked}, reverse=True)
        existing = [title for title in titles if title in self.pages]
        start = int(query.get("rvcontinue", 0))
        end = start + self.pages_per_answer
        pages = [self._page(title, title in existing[start:end]) for title in titles]
        more = {"continue": {"rvcontinue": str(end), "continue": "||"}}
        return {"query": {"pages": pages}} | (more if existing[end:] else {"batchcomplete": True})

    def _page(self, title, with_content):
        if not with_content:
            return {"title": title} if title in self.pages else {"title": title, "missing": True}
        slots = {"main": {"content": self.pages[title]}}
        return {"title": title, "revisions": [{"revid": self.revision(title), "slots": slots}]}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        wiki, query = self.server, dict(parse_qsl(urlsplit(self.path).query))
        wiki.requests.append((query, self.headers["User-Agent"]))
        status, headers, body = (
            wiki.mishaps.pop(0) if wiki.mishaps else (200, {}, wiki.answer(query))
        )
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


def local_wiki():
    return serving(LocalWiki())
