"""A real OpenAI-compatible server with a very small model, of which no accuracy is expected.

It takes a minute, so it runs only when asked for: `pytest -m language_model`.
"""

import json
import socket
import subprocess
import sys
from importlib.util import find_spec

import pytest
from huggingface_hub import snapshot_download

from tests.annotation.systems.stand_in import reply, serving
from tests.services import free_port, wait_for

pytestmark = pytest.mark.language_model

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SENSES = "sense,lemma,pos,gloss\na,bank,NOUN,A river's side.\nb,bank,NOUN,A lender of money.\n"
ENDINGS = ("of the Rhine was muddy", "lent us money", "closed my account", "was full of reeds")


@pytest.fixture
def banks(site, tmp_path):
    rows = "".join(f"b{n},bank,NOUN,The bank {end}.,4,8\n" for n, end in enumerate(ENDINGS))
    (tmp_path / "senses.csv").write_text(SENSES)
    (tmp_path / "texts.csv").write_text(f"occurrence,lemma,pos,text,start,end\n{rows}")
    site.command("import_inventory", "senses.csv", "--name", "senses")
    site.command("import_corpus", "texts.csv", "--name", "texts")
    site.command("create_campaign", "banks", "--inventory", "senses", "--corpus", "texts")
    return site


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def real_server():
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        pytest.skip("`transformers serve` is absent: pip install 'transformers[serving]'")
    try:
        snapshot_download(MODEL, allow_patterns=["*.json", "*.safetensors", "*.txt"])
    except OSError as error:
        pytest.skip(f"{MODEL} cannot be downloaded: {error}")
    port = free_port()
    serve = [sys.executable, "-m", "transformers.cli.transformers", "serve", MODEL]
    with subprocess.Popen([*serve, "--host", "127.0.0.1", "--port", str(port)]) as process:
        try:
            wait_for(lambda: process.poll() is not None or _listens(port), 600, pause=1)
            assert process.poll() is None
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def test_a_real_server_takes_the_requests_and_its_replies_are_counted(real_server, banks):
    small = {"url": real_server, "model": MODEL, "parallel": 2, "timeout": 300}
    banks.environment["POLYSEME_LANGUAGE_MODELS"] = json.dumps({"small": small})
    report = banks.command("ask_model", "banks", "--model", "small")
    assert (report["predictions"] + report["unreadable"], report["failed"]) == (4, 0)
    assert report["predictions"]
    # The server's own count, which is far below the bytes that were set aside.
    assert 4 * 50 < report["tokens"] < 4 * 400


def test_a_killed_command_goes_on_where_it_was(banks):
    with serving() as server:
        banks.environment["POLYSEME_LANGUAGE_MODELS"] = server.offered(parallel=1)
        process = banks.start("ask_model", "banks", "--model", "local")

        def answer(sentence, before):
            if len(server.sentences) == 3:
                process.kill()
            return reply("1")

        server.answer = answer
        process.wait(300)
        assert banks.command("ask_model", "banks", "--model", "local")["predictions"] == 4
    assert sorted(map(server.sentences.count, set(server.sentences))) == [1, 1, 1, 2]
