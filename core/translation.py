"""Message translation for code that must not import Django."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def gettext(message: str) -> str:
    """Return the message in the active language, or in English outside the application."""
    return _translate(message)


def pgettext(context: str, message: str) -> str:
    """The same, for a message that has several meanings."""
    # This is how a catalogue spells the key of a message with a context.
    prefix = f"{context}\x04"
    return _translate(prefix + message).removeprefix(prefix)


def translate_with(function: Callable[[str], str]) -> None:
    """Route every later message through the application's catalogue."""
    global _translate  # noqa: PLW0603
    _translate = function
