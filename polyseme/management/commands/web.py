import gc
import os
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connections

from polyseme.application import web_application
from polyseme.home import DEFAULT_PORT

# Each thread keeps a connection, and PostgreSQL allows 100 unless told otherwise.
_THREADS = 4
_MOST_PROCESSES_BY_DEFAULT = 8


class Command(BaseCommand):
    help = "Run several web processes and no worker, for a lab's server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--bind", default=f"127.0.0.1:{DEFAULT_PORT}", metavar="HOST:PORT")
        parser.add_argument(
            "--processes",
            type=int,
            default=min((os.cpu_count() or 1) + 1, _MOST_PROCESSES_BY_DEFAULT),
            help="by default one more than the cores, and 8 at most",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if os.name == "nt":
            raise CommandError("`web` needs Linux or macOS. On Windows, use `serve`.")
        if options["processes"] < 1:
            raise CommandError("--processes takes a number from 1 up.")
        spread = _can_spread(options["bind"])
        application = web_application()
        # The processes are forked: they must share no connection, and can share all that is loaded.
        connections.close_all()
        gc.freeze()
        _run_gunicorn(
            application,
            bind=options["bind"],
            workers=options["processes"],
            worker_class="gthread",
            threads=_THREADS,
            keepalive=75,
            reuse_port=spread,
            graceful_timeout=8,
            # The settings decide whether a proxy's headers are believed.
            secure_scheme_headers={},
            control_socket_disable=True,
        )


def _can_spread(bind: str) -> bool:
    """Whether Linux may share out the connections. Otherwise one process keeps most of them."""
    from gunicorn.util import is_ipv6, parse_address  # Cannot be imported on Windows.

    try:
        address = parse_address(bind)
        if sys.platform != "linux" or not isinstance(address, tuple):
            return False
        # A shared port would also be shared with another site that has it already.
        family = socket.AF_INET6 if is_ipv6(address[0]) else socket.AF_INET
        socket.create_server(address, family=family).close()
    except (OSError, OverflowError, RuntimeError) as error:
        raise CommandError(f"Cannot listen on {bind}: {error}") from error
    return True


def _run_gunicorn(application: Any, **settings: Any) -> None:
    from gunicorn.app.base import BaseApplication  # Cannot be imported on Windows.
    from gunicorn.glogging import Logger

    class SharedLog(Logger):  # type: ignore[misc]
        """Writes through the site's handler, which has the format and keeps secrets out."""

        def setup(self, cfg: Any) -> None:
            super().setup(cfg)
            self.error_log.handlers.clear()
            self.error_log.propagate = True

    settings["logger_class"] = SharedLog

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in settings.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            return application

    Server().run()
