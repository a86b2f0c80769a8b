"""Telling a request that names nothing from a row that a mistake of ours has missed."""

from traceback import walk_tb
from typing import Any, Protocol, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db import DataError

T_co = TypeVar("T_co", covariant=True)


class NotFoundError(ObjectDoesNotExist):
    """What the request named does not exist, or is not this person's to see."""


class _Rows(Protocol[T_co]):
    def get(self, *arguments: Any, **lookup: Any) -> T_co: ...


def find(rows: _Rows[T_co], /, *arguments: Any, **lookup: Any) -> T_co:
    """`rows.get(...)`, for a service that looks up an id or a name which a request gave."""
    try:
        return rows.get(*arguments, **lookup)
    except ObjectDoesNotExist as error:
        raise NotFoundError from error


def is_not_found(error: Exception, *, views: str) -> bool:
    """Whether the answer is a 404. `views` is their package.

    A view is thin, so what it `get`s itself is what the request named; a service says so with
    `find`. Any other missing row, such as a relation's, is a bug.
    """
    if isinstance(error, ObjectDoesNotExist):
        return isinstance(error, NotFoundError) or _caller_of_get(error).startswith(views)
    # Each database refuses a value that the other looks for in vain. Forms and serializers keep
    # both out of writes, so the refusal is read here and not foreseen on every request.
    return (isinstance(error, DataError) and "NUL (0x00)" in str(error)) or (
        isinstance(error, OverflowError) and "SQLite INTEGER" in str(error)
    )


def _caller_of_get(error: Exception) -> str:
    """The module that called the `get` which raised, if one did."""
    frames = [frame for frame, _line in walk_tb(error.__traceback__)]
    calls = [frame for frame in frames if frame.f_code.co_name != "manager_method"]
    if len(calls) < 2 or calls[-1].f_code.co_name != "get":
        return ""
    return str(calls[-2].f_globals["__name__"])
