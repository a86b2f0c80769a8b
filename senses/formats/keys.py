"""Tell a key that only counts a lemma's senses from one that names a sense anywhere."""

import re

# After a stem or not: `2`, `sense2`, `S1a`, `II.3`, `b`.
_COUNTER = re.compile(
    r"(\D{0,12}?)(?:\d{1,3}|\b[IVX]{1,5}\b|\b[A-Za-z]\b)(?:[.,-]?(?:\d{1,3}|[A-Za-z])){0,3}[.)]?"
)
_SERIAL_NUMBER = re.compile(r"\d{4}")


def counter_stem(key: str) -> str | None:
    """Return `sense` for `sense2`, and None for what is no counter, such as `bn:00000001n`."""
    match = _COUNTER.fullmatch(key)
    return match[1] if match and not _SERIAL_NUMBER.search(key) else None
