"""Errors whose message is written for the user."""

from core.translation import gettext as _


class PolysemeError(Exception):
    """A refusal that says what is wrong and, where it can, how to mend it."""

    http_status = 400


class FileError(PolysemeError):
    """A file that cannot be read, with the place and the cause."""

    def __init__(self, file: str, cause: str, line: int | None = None) -> None:
        super().__init__(file, cause, line)
        self.file = file
        self.cause = cause
        self.line = line

    def __str__(self) -> str:
        if self.line is None:
            return _("%(file)s: %(cause)s") % vars(self)
        return _("%(file)s, line %(line)d: %(cause)s") % vars(self)


class ForbiddenError(PolysemeError):
    """The person is a member, but the action is not for their role."""

    http_status = 403


class ConflictError(PolysemeError):
    """The action is theirs to take, but not in the present state of things."""

    http_status = 409


class ThrottledError(PolysemeError):
    """There have been too many tries, and the same one may succeed later."""

    http_status = 429
