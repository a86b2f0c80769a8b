"""Telling all of a file's bad rows at once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from core import limits
from core.errors import FileError
from core.translation import gettext as _

Given = TypeVar("Given")
Made = TypeVar("Made")


class RowsError(FileError):
    """Several faults, told one a line. Its own place and cause are those of the first."""

    def __init__(self, errors: Sequence[FileError]) -> None:
        self.errors = sorted(errors, key=lambda error: (error.file, error.line or 0))
        super().__init__(self.errors[0].file, self.errors[0].cause, self.errors[0].line)
        self.args = (errors,)

    def __str__(self) -> str:
        lines = [str(error) for error in self.errors[: limits.FAULTS_TOLD]]
        if len(self.errors) > len(lines):
            lines.append(_("There are more faults. Mend these, and try again."))
        return "\n".join(lines)


def each_checked(make: Callable[[Given], Made | None], rows: Iterable[Given]) -> Iterator[Made]:
    """Yield what `make` makes of each row, and at the end raise the faults that it found.

    `rows` may itself come from this function: the faults of both are told together.
    """
    errors: list[FileError] = []
    try:
        for row in rows:
            try:
                made = make(row)
            except FileError as error:
                errors.append(error)
                if len(errors) > limits.FAULTS_TOLD:
                    break
            else:
                if made is not None:
                    yield made
    except FileError as error:
        errors += error.errors if isinstance(error, RowsError) else [error]
    if errors:
        raise errors[0] if len(errors) == 1 else RowsError(errors)


def check_each(use: Callable[[Given], None], rows: Iterable[Given]) -> None:
    """The same, for a function that makes nothing."""
    deque(each_checked(use, rows), maxlen=0)
