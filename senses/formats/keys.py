"""Tell a key that only counts a lemma's senses from one that names a sense anywhere."""

import re

# After a stem or not: `2`, `sense2`, `S1a`, `II.3`, `b`.
_COUNTER = re.compile(
    r"(\D{0,12}?)(?:\d{1,3}|\b[IVX]{1,5}\b|\b[A-Za-z]\b)(?:[.,-]?(?:\d{1,3}|[A-Za-z])){0,3}[.)]?"
)
# A long serial number, a prefix such as `ili:`, or the part of speech of `car.n.01`.
_NAME = re.compile(r"\d{4}|:|\.[nvars]\.")
_WORD_FOR_SENSE = re.compile(r"(?i)(s|sens[eo]?|sentido|meaning|acception|d[eé]f|n[o°])?[\W_]*")


def counter_stem(key: str) -> str | None:
    """Return `sense` for `sense2`, and None for what is no counter, such as `bn:00000001n`."""
    match = _COUNTER.fullmatch(key)
    return match[1] if match and not _NAME.search(key) else None


def only_counts(key: str) -> bool:
    """Judge a key with no gloss to go by: `2` and `sense2` count, while `run.01` and `Q42` name."""
    stem = counter_stem(key)
    return stem is not None and bool(_WORD_FOR_SENSE.fullmatch(stem))
