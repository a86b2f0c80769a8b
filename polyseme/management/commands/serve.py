import signal
import sys
from argparse import ArgumentParser
from contextlib import AbstractContextManager, ExitStack
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from waitress import create_server

from annotation.accounts.invitations import first_administrator_link
from annotation.demo.access import demo_link
from annotation.demo.loading import load_demo
from annotation.models import Queue
from core import limits
from core.errors import PolysemeError
from polyseme.application import web_application
from polyseme.home import DEFAULT_PORT, local_url, remember_port
from polyseme.supervisor import supervised


class Command(BaseCommand):
    help = "Run the web server and the workers on this machine, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="load the demo and print its link")
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="0 picks a free one")
        parser.add_argument("--no-worker", action="store_true", help="run the web server alone")

    def handle(self, *args: Any, **options: Any) -> None:
        server = _listen(options["port"])
        remember_port(settings.HOME, server.effective_port)
        settings.SITE_URL = settings.PUBLIC_URL or local_url(settings.HOME)
        welcome = _demo_welcome() if options["demo"] else _welcome()
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: sys.exit(0))
        with ExitStack() as stack:
            # A worker a queue, so that an import never waits for a model's download.
            for queue in [] if options["no_worker"] else Queue.values:
                stack.enter_context(_worker(queue))
            self.stdout.write(welcome)
            self.stdout.write(f"Data is kept in {settings.HOME}. Ctrl-C stops Polyseme.")
            self.stdout.flush()
            server.run()


def _welcome() -> str:
    if link := first_administrator_link():
        return f"Choose the administrator's password: {link}"
    return f"Open Polyseme: {settings.SITE_URL}/"


def _demo_welcome() -> str:
    try:
        load_demo()
    except PolysemeError as error:
        raise CommandError(error) from error
    return f"Open the demo: {demo_link()}"


def _listen(port: int) -> Any:
    if not 0 <= port <= 65535:
        raise CommandError("--port takes a number from 0 to 65535.")
    try:
        return create_server(
            web_application(),
            host="127.0.0.1",
            port=port,
            threads=8,
            connection_limit=1000,
            asyncore_use_poll=True,
            # The settings decide whether a proxy's headers are believed.
            clear_untrusted_proxy_headers=False,
            max_request_body_size=limits.UPLOAD_BYTES,
        )
    except OSError as error:
        raise CommandError(
            f"Port {port} cannot be used ({error.strerror}). Give --port, or PORT to make."
        ) from error


def _worker(queue: str) -> AbstractContextManager[None]:
    command = [sys.executable, "-P", "-m", "polyseme", "worker", "--queue", queue]
    return supervised(f"The worker of “{queue}”", [*command, "--exit-with-parent"])
