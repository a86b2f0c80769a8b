"""The queue of a site with no Redis: a folder of messages, one a file.

kombu's own file transport writes in place, so a reader may meet half a message, and dies of it.
"""

import logging
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils import json

_logger = logging.getLogger(__name__)


class Channel(virtual.Channel):
    def _put(self, queue: str, message: Any, **_: Any) -> None:
        draft = self._folder() / f"{time.time_ns()}_{uuid.uuid4()}.{queue}.draft"
        try:
            draft.write_text(json.dumps(message))
            draft.replace(draft.with_suffix(".msg"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in sorted(self._folder().glob(f"*.{queue}.msg")):
            # Of two workers that read it, the one that deletes it has it.
            with suppress(FileNotFoundError):
                content = path.read_bytes()
                path.unlink()
                try:
                    return json.loads(content)
                except ValueError:
                    _logger.warning("A torn message was dropped; its job will be sent again")
        raise Empty

    def _folder(self) -> Path:
        return Path(self.connection.client.transport_options["folder"])


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "filesystem"
    global_state = virtual.BrokerState()

    def __init__(self, client: Any, **options: Any) -> None:
        super().__init__(client, **options)
        # Celery declares a queue once for the process, whichever connection then uses it.
        self.state = self.global_state
