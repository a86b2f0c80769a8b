import errno
import sys
from pathlib import Path
from queue import Empty
from types import SimpleNamespace

import psutil
import pytest
from celery.platforms import check_privileges
from django.core.management import call_command
from kombu import Connection

from polyseme import supervisor
from polyseme.management.commands import worker
from tests.services import wait_for


@pytest.fixture
def queue(tmp_path):
    options = {"folder": tmp_path}
    with Connection("filesystem://", transport_options=options) as connection:
        yield connection.SimpleQueue("default")


def test_messages_come_once_and_in_order_past_torn_ones(queue, tmp_path):
    (tmp_path / "0_empty.default.msg").touch()
    (tmp_path / "0_half.default.msg").write_bytes(b'{"body": "\xc3')
    for job in (1, 2):
        queue.put(job)
    assert [queue.get_nowait().payload for _ in range(2)] == [1, 2]
    with pytest.raises(Empty):
        queue.get_nowait()
    assert not list(tmp_path.iterdir())


def test_half_a_message_is_never_in_the_queue(queue, tmp_path, monkeypatch):
    def write_half(path, text):
        path.write_bytes(text[:9].encode())
        assert not list(tmp_path.glob("*.msg"))
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", write_half)
    with pytest.raises(OSError, match="No space"):
        queue.put(1)
    assert not list(tmp_path.iterdir())


def test_a_child_that_keeps_dying_is_started_less_and_less_often(monkeypatch, caplog):
    monkeypatch.setattr(supervisor, "_FIRST_PAUSE", 0.01)
    with supervisor.supervised("It", [sys.executable, "-S", "-c", "raise SystemExit(3)"]):
        wait_for(lambda: len(caplog.messages) >= 3)
    assert caplog.messages[:3] == [
        f"It has stopped (status 3), and starts again in {pause} s" for pause in (0.01, 0.02, 0.04)
    ]


def test_serve_starts_quietly_and_brings_a_killed_worker_back(site, capfd):
    server = psutil.Process(site.serve().pid)

    def workers():
        return {each for each in server.children() if each.status() != psutil.STATUS_ZOMBIE}

    wait_for(lambda: site.run("worker", "--check").returncode == 0)
    assert capfd.readouterr().err == ""
    killed, _spared = first = workers()
    killed.kill()
    [successor] = wait_for(lambda: workers() - first)
    site.stop()
    assert "has stopped (status -9), and starts again in 1 s" in capfd.readouterr().err
    assert not successor.is_running()


def test_a_worker_started_as_root_prints_no_warning(monkeypatch, recwarn):
    monkeypatch.setattr("os.getuid", lambda: 0, raising=False)
    monkeypatch.setenv("CELERY_SKIP_CHECKS", "")
    started = SimpleNamespace(start=lambda: check_privileges(["json"]))
    monkeypatch.setattr(worker, "app", SimpleNamespace(Worker=lambda **_: started))
    started.start()
    assert recwarn.pop()
    recwarn.clear()
    call_command(worker.Command())
    assert not recwarn.list
