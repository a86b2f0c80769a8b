import gc
import os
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
            graceful_timeout=8,
            # The settings decide whether a proxy's headers are believed.
            secure_scheme_headers={},
            control_socket_disable=True,
        )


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
