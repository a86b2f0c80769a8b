"""One request to an OpenAI-compatible server. Only workers and commands import this."""

import math
import time
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from itertools import chain, cycle
from typing import Any, NamedTuple

import openai

from annotation.systems.servers import Server

_LONGEST_WAIT_SECONDS = 3600


class Reply(NamedTuple):
    """`tokens` is None if the server does not count them."""

    text: str
    tokens: int | None


class Trouble(Enum):
    # The server takes no request for now.
    BUSY = auto()
    UNREACHABLE = auto()
    # This request failed, and may succeed if it is sent again.
    ERROR = auto()
    NO_REPLY = auto()
    # This request will never be taken, such as one that is too long.
    REJECTED = auto()
    # None will.
    REFUSED = auto()


class Fault(NamedTuple):
    """It holds nothing that the server wrote, which may quote the key."""

    trouble: Trouble
    status: int | None = None
    wait: float | None = None


class Chat:
    """Threads may share it. It never tries again by itself: the caller counts every request."""

    def __init__(self, server: Server) -> None:
        self._server = server
        # All are stated, or this server would be sent what the environment holds for OpenAI's.
        key, unsent = server.key or "none", ("OpenAI-Organization", "OpenAI-Project")
        self._client = openai.OpenAI(
            base_url=server.url,
            api_key=key,
            default_headers={"Authorization": f"Bearer {key}"} | dict.fromkeys(unsent, openai.omit),
            timeout=server.timeout,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def close(self) -> None:
        self._client.close()

    def ask(self, instructions: str, *turns: str) -> Reply | Fault:
        """The turns are the user's and the model's by rotation, and end with the question."""
        roles = chain(["system"], cycle(["user", "assistant"]))
        said = zip(roles, (instructions, *turns), strict=False)
        messages: Any = [{"role": role, "content": text} for role, text in said]
        try:
            completion = self._client.chat.completions.create(
                model=self._server.model,
                messages=messages,
                extra_body=self._server.request_options,
            )
            return _reply(completion)
        except openai.APIStatusError as error:
            return Fault(_trouble(error), error.status_code, _seconds(error.response.headers))
        except openai.APITimeoutError:
            return Fault(Trouble.NO_REPLY)
        except openai.APIConnectionError:
            return Fault(Trouble.UNREACHABLE)
        except (AttributeError, LookupError, TypeError, ValueError):
            # The client hands over whatever came, such as a proxy's page.
            return Fault(Trouble.NO_REPLY)


def _reply(completion: Any) -> Reply:
    text = completion.choices[0].message.content
    tokens = getattr(completion.usage, "total_tokens", None)
    is_count = isinstance(tokens, int) and 0 < tokens < 2**31
    return Reply(text if isinstance(text, str) else "", tokens if is_count else None)


def _trouble(error: openai.APIStatusError) -> Trouble:
    status = error.status_code
    if status in (429, 503):
        return Trouble.REFUSED if error.code == "insufficient_quota" else Trouble.BUSY
    if status >= 500 or status in (408, 409):
        return Trouble.ERROR
    return Trouble.REJECTED if status in (400, 413, 422) else Trouble.REFUSED


def _seconds(headers: Any) -> float | None:
    """Retry-After is a number of seconds, or a date."""
    said = headers.get("retry-after", "")
    try:
        wait = (
            float(said)
            if said[:1].isdigit()
            else parsedate_to_datetime(said).timestamp() - time.time()
        )
    except ValueError:
        return None
    return min(max(wait, 0), _LONGEST_WAIT_SECONDS) if math.isfinite(wait) else None
