"""Telling a database that is away, or a request that names nothing, from a mistake of ours."""

from django.core.exceptions import ObjectDoesNotExist
from django.db import DataError, InterfaceError, OperationalError

# The database is down, out of reach or locked: the same call may succeed later.
OUTAGES = (InterfaceError, OperationalError)


def is_not_found(error: Exception) -> bool:
    """Whether a lookup found no row, or was for a value that no row of this database can have.

    Each database refuses a value that the other looks for in vain. Forms and serializers keep both
    out of writes, so the refusal is read here and not foreseen on every request.
    """
    return (
        isinstance(error, ObjectDoesNotExist)
        or (isinstance(error, DataError) and "NUL (0x00)" in str(error))
        or (isinstance(error, OverflowError) and "SQLite INTEGER" in str(error))
    )
