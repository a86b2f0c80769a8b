"""Where a model computes, and how its failures there are told."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from core.errors import PolysemeError
from core.translation import gettext as _


class EncoderError(PolysemeError):
    """A model that cannot be fetched, loaded or run."""


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


@contextmanager
def device_errors(name: str, device: str) -> Iterator[None]:
    """torch reports a GPU that is full, too old or lost as some kind of RuntimeError."""
    try:
        yield
    except torch.OutOfMemoryError:
        raise cannot_run(name, _("the GPU has too little free memory")) from None
    except RuntimeError as error:
        if device == "cpu":
            raise
        cause = _("the GPU failed (%(detail)s); run `polyseme doctor` on the worker's machine")
        raise cannot_run(name, cause % {"detail": first_line(error)}) from error


def cannot_run(name: str, cause: str) -> EncoderError:
    message = _("The model “%(name)s” cannot run: %(cause)s.")
    return EncoderError(message % {"name": name, "cause": cause})


def first_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0]
