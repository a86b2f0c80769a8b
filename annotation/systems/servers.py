"""The language models that the site's administrator offers. Only the environment names one."""

import json
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from core import limits
from core.errors import PolysemeError

_DEFAULT_OPTIONS = {"temperature": 0, "max_tokens": 16}
_REPLY_BOUNDS = ("max_completion_tokens", "max_tokens")


@dataclass(frozen=True)
class Server:
    """An OpenAI-compatible server and one of its models. `options` go with each request."""

    name: str
    url: str = field(repr=False)
    model: str
    key: str = field(default="", repr=False)
    parallel: int = 4
    timeout: float = 60
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def host(self) -> str:
        """Where sentences go, with no password that the address may hold."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def request_options(self) -> dict[str, Any]:
        """A null takes a default away, for a model that refuses it."""
        return {k: v for k, v in (_DEFAULT_OPTIONS | self.options).items() if v is not None}

    @property
    def longest_reply(self) -> int:
        options = self.request_options
        return int(next((options[name] for name in _REPLY_BOUNDS if name in options), 0))


def offered_servers() -> dict[str, Server]:
    try:
        stated = json.loads(settings.LANGUAGE_MODELS or "{}")
        servers = {name: Server(name, **fields) for name, fields in stated.items()}
        if all(map(_is_usable, servers.values())):
            return servers
    except (AttributeError, TypeError, ValueError):
        pass
    # The cause is not quoted, since it may hold a key.
    raise PolysemeError(
        _(
            "The site's language models are not set up properly. Its administrator should check "
            "POLYSEME_LANGUAGE_MODELS against the manual."
        )
    )


def server_named(name: str) -> Server:
    servers = offered_servers()
    if name not in servers:
        message = _("This site offers no language model named “%(name)s”. Known names: %(known)s.")
        raise PolysemeError(message % {"name": name, "known": ", ".join(servers) or _("none")})
    return servers[name]


def _is_usable(server: Server) -> bool:
    return (
        urlsplit(server.url).scheme in ("http", "https")
        and bool(server.host and server.model.strip())
        and server.key.isascii()
        and server.key.isprintable()
        and server.parallel in range(1, limits.PARALLEL_REQUESTS + 1)
        and server.timeout > 0
        and server.longest_reply > 0
        and not server.options.keys() & {"model", "messages", "n", "stream"}
    )
