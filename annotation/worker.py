"""What runs inside a Celery worker: the one task, and the heartbeat."""

import logging
import threading
import time
from datetime import timedelta
from typing import Any

from celery import shared_task
from celery.signals import celeryd_after_setup, worker_shutdown
from django.db import connection
from django.utils import timezone

from annotation.jobs.calls import delete_old_calls
from annotation.jobs.queueing import TASK_NAME, resend_due_jobs
from annotation.jobs.running import renew_leases, run_chunk
from annotation.jobs.uploads import delete_old_uploads
from annotation.models import Job, Queue, Worker
from annotation.models.jobs import LEASE
from annotation.site.operation.host import worker_facts
from annotation.site.operation.leftovers import request_sweep
from annotation.suggestions import request_due_preparations
from core.database import OUTAGES

_HEARTBEAT_SECONDS = 3
_SECONDS_BETWEEN_SWEEPS = 600
_KEEP_RECORDS_FOR = timedelta(hours=1)

_logger = logging.getLogger(__name__)

shared_task(name=TASK_NAME)(run_chunk)


def _start_heartbeat(sender: str, instance: Any, **_: Any) -> None:
    queues = list(instance.app.amqp.queues.consume_from)
    # Before any job is taken: finding the GPU may take longer than a lease.
    facts = worker_facts(queues)
    fields = {"event": "worker", "worker": sender, "queues": queues, "gpu": facts["gpu"]}
    _logger.info("Worker %s has started", sender, extra=fields)
    # A thread, because the solo pool runs no timer while a task is at work.
    threading.Thread(target=_beat, args=(sender, queues, facts), daemon=True).start()


def _beat(name: str, queues: list[str], facts: dict[str, str]) -> None:
    unsent_for, next_sweep = timedelta(0), 0.0
    while True:
        try:
            renew_leases()
            for queue in queues:
                Worker.objects.update_or_create(
                    name=name, queue=queue, defaults={"seen_at": timezone.now(), **facts}
                )
            resend_due_jobs(unsent_for=unsent_for)
            unsent_for = LEASE
            if Queue.MODELS in queues:
                request_due_preparations()
            _forget_old_records()
            if Queue.DEFAULT in queues and time.monotonic() >= next_sweep:
                request_sweep()
                next_sweep = time.monotonic() + _SECONDS_BETWEEN_SWEEPS
        except OUTAGES as error:
            _logger.warning("The database did not take a heartbeat: %s", error)
            connection.close()
        except Exception:
            # If this thread ended, the worker would lose every job after 20 seconds.
            _logger.exception("A heartbeat failed")
            connection.close()
        time.sleep(_HEARTBEAT_SECONDS)


def _forget_old_records() -> None:
    delete_old_uploads()
    delete_old_calls()
    long_ago = timezone.now() - _KEEP_RECORDS_FOR
    Worker.objects.filter(seen_at__lt=long_ago).delete()
    Job.objects.filter(requested_by=None, status=Job.Status.DONE, finished_at__lt=long_ago).delete()


def _log_stop(sender: Any, **_: Any) -> None:
    name = sender.hostname
    _logger.info("Worker %s has stopped", name, extra={"event": "worker", "worker": name})


celeryd_after_setup.connect(_start_heartbeat)
worker_shutdown.connect(_log_stop)
