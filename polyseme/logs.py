"""What the logs hold, and in which form. They never hold a secret or a label."""

import logging
import re
import traceback
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db import InterfaceError, OperationalError
from pythonjsonlogger.json import JsonFormatter

# Of what callers and libraries attach to a record, only these are written.
_FIELDS = (
    *("event", "method", "route", "status"),
    *("job", "kind", "outcome", "seconds"),
    *("worker", "queues", "gpu", "exception"),
)
# Other errors may quote a row or an answer. These speak of disks and connections.
_QUOTABLE = (OSError, MemoryError, ImportError, OperationalError, InterfaceError)
# Web servers quote addresses, and the secret of a link is a long step of its path.
_SECRET_STEP = re.compile(r"(?<=/)[\w.:-]{30,}")


def logging_settings(form: str) -> dict[str, Any]:
    """`plain` tells a person of trouble; `json` also has refused requests, jobs and workers."""
    if form not in ("plain", "json"):
        raise ImproperlyConfigured(f"POLYSEME_LOG_FORMAT is plain or json, not “{form}”.")
    levels = dict.fromkeys(("django.request", "waitress.queue", "kombu"), "ERROR")
    if form == "json":
        levels |= {"django.request": "WARNING", "annotation": "INFO"}
        # Python would print them bare, between the objects.
        logging.captureWarnings(True)
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "filters": {"discreet": {"()": _Discretion}},
        "formatters": {
            "plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
            "json": {"()": _JsonLines},
        },
        "handlers": {
            "stderr": {"class": "logging.StreamHandler", "formatter": form, "filters": ["discreet"]}
        },
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {name: {"level": level} for name, level in levels.items()},
    }


class _JsonLines(JsonFormatter):
    def __init__(self) -> None:
        names = {"levelname": "level", "name": "logger", "exc_info": "traceback"}
        always = ["levelname", "name", "process", "message"]
        super().__init__(always, rename_fields=names, timestamp="time")

    def process_log_record(self, log_data: dict[str, Any]) -> dict[str, Any]:
        kept = ("time", "level", "logger", "process", "message", *_FIELDS, "traceback")
        return {name: log_data[name] for name in kept if name in log_data}


class _Discretion(logging.Filter):
    """Rewrites each record without addresses, and without what exceptions say."""

    def filter(self, record: logging.LogRecord) -> bool:
        if hasattr(getattr(record, "request", None), "resolver_match"):
            message = _describe_request(record)
        elif record.exc_info and record.name.startswith("celery"):
            message = "The worker met an error"
        else:
            message = record.getMessage()
        record.msg, record.args = _SECRET_STEP.sub("…", message), None
        if record.exc_info and (error := record.exc_info[1]):
            record.exception = type(error).__name__
            record.exc_info, record.exc_text = None, _traceback(error)
        return True


def _describe_request(record: logging.LogRecord) -> str:
    fields = vars(record)
    request, status = fields["request"], fields.get("status_code")
    route = f"/{request.resolver_match.route}" if request.resolver_match else None
    fields.update(event="request", method=request.method, route=route, status=status)
    return f"{request.method} {route or 'to no route'} answered {status}"


def _traceback(error: BaseException | None) -> str:
    """The frames of an error and of its causes, the first cause first."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return "\n".join(
        "Traceback (most recent call last):\n"
        + "".join(traceback.format_tb(each.__traceback__))
        + type(each).__name__
        + (f": {each}" if isinstance(each, _QUOTABLE) else "")
        for each in reversed(chain)
    )
