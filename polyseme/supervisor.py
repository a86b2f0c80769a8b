"""Keeping a child process running."""

import logging
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 60.0
_SECONDS_BETWEEN_LOOKS = 0.1

_logger = logging.getLogger(__name__)


@contextmanager
def supervised(name: str, command: Sequence[str]) -> Iterator[None]:
    """Run the command during the block, and again whenever it ends. Its input is a pipe."""
    over = threading.Event()
    thread = threading.Thread(target=_keep_running, args=(name, command, over), daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def _keep_running(name: str, command: Sequence[str], over: threading.Event) -> None:
    pause = 0.0
    while not over.wait(pause):
        started = time.monotonic()
        ending = _run(command, over)
        lasted = time.monotonic() - started > _LONGEST_PAUSE
        pause = _FIRST_PAUSE if lasted or not pause else min(2 * pause, _LONGEST_PAUSE)
        if not over.is_set():
            _logger.error("%s has stopped (%s), and starts again in %g s", name, ending, pause)


def _run(command: Sequence[str], over: threading.Event) -> str:
    """Return how it ended."""
    try:
        # In its own session, so that Ctrl-C reaches this process alone, which then stops it.
        process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
    except OSError as error:
        return str(error)
    with process:
        while process.poll() is None:
            if over.wait(_SECONDS_BETWEEN_LOOKS):
                process.kill()
                break
    return f"status {process.returncode}"
