"""A stand-in for an OpenAI-compatible server, on loopback, whose every answer a test scripts."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def reply(text, tokens=100):
    usage = {"usage": {"total_tokens": tokens}} if tokens else {}
    return 200, {}, {"choices": [{"message": {"role": "assistant", "content": text}}], **usage}


def failure(status, retry_after="0", **error):
    return (
        status,
        {"Retry-After": retry_after},
        {"error": {"message": "Bad key sk-secret", **error}},
    )


class StandIn(ThreadingHTTPServer):
    """`answer` takes the sentence, and how many times it has been asked before."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer = lambda sentence, before: reply("1")
        self.requests, self.sentences, self.lock = [], [], threading.Lock()

    def offered(self, **fields):
        """What POLYSEME_LANGUAGE_MODELS would hold."""
        return json.dumps({"local": {"url": self.url, "model": "tiny", **fields}})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        [quoted] = re.findall(r"^Sentence: (.*)$", sent["messages"][-1]["content"], re.MULTILINE)
        sentence = json.loads(quoted)
        with self.server.lock:
            before = self.server.sentences.count(sentence)
            self.server.sentences.append(sentence)
            self.server.requests.append((self.headers, sent))
        status, headers, body = self.server.answer(sentence, before)
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(content), **headers}
        # The client may have given up waiting.
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
