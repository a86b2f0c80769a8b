import os
import socket
import sys
import threading
import warnings
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from django.core.management import BaseCommand, CommandError
from kombu.exceptions import OperationalError

from annotation.jobs.queueing import GPU_QUEUE
from annotation.models import Queue, Worker
from polyseme.celery import app


class Command(BaseCommand):
    help = "Run a Celery worker."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queue",
            action="append",
            choices=Queue.values,
            help="take jobs from this queue; may be repeated (default: all)",
        )
        parser.add_argument(
            "--gpu",
            action="store_true",
            help="take the jobs of `models`, which then go to no worker without this flag",
        )
        parser.add_argument(
            "--check",
            action="store_true",
            help="start nothing, and fail unless such a worker is alive on this host",
        )
        parser.add_argument("--exit-with-parent", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        queues = _queues(options["queue"] or [], gpu=options["gpu"])
        if options["check"]:
            _check(queues)
            return
        if options["exit_with_parent"]:
            threading.Thread(target=_exit_when_input_closes, daemon=True).start()
        # Django's checks would import every page, of which a worker needs none.
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        # As root, a dozen lines that would bury `serve`'s link. A message holds only a job's id.
        warnings.simplefilter("ignore", SecurityWarning)
        # The solo pool, because CUDA cannot start in a forked child.
        app.Worker(
            hostname=f"{os.getpid()}@{socket.gethostname()}",
            queues=queues,
            pool="solo",
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()


def _queues(named: list[str], *, gpu: bool) -> list[str]:
    return sorted({*named, Queue.MODELS.value, GPU_QUEUE}) if gpu else named or Queue.values


def _check(queues: list[str]) -> None:
    here = Worker.objects.filter(name__endswith=f"@{socket.gethostname()}")
    for queue in queues:
        if not here.serving(queue).exists():
            raise CommandError(f"No worker on this host takes the queue {queue}.")
    try:
        with app.connection_for_read() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError as error:
        raise CommandError(f"The broker does not answer: {error}") from error


def _exit_when_input_closes() -> None:
    # The pipe closes however the parent dies. A job cut short is taken up again later.
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
