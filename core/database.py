"""Telling a database that is away from a mistake of ours."""

from django.db import InterfaceError, OperationalError

# The database is down, out of reach or locked: the same call may succeed later.
OUTAGES = (InterfaceError, OperationalError)
