"""What can go wrong, in the site's own words where it gave any."""

from typing import Any


class ClientError(Exception):
    """Any failure, such as a site that cannot be reached or a file that cannot be read."""


class RefusalError(ClientError):
    """The site said no. `status` is HTTP's, and `body` the reply."""

    def __init__(self, message: str, status: int = 0, body: Any = None) -> None:
        super().__init__(message)
        self.status, self.body = status, body


class JobError(ClientError):
    """A job failed, was cancelled, or has no worker. `job` is as it was last read."""

    def __init__(self, message: str, job: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.job = job
