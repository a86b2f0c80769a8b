"""What `doctor` says of one thing that it has checked."""

from dataclasses import dataclass
from enum import StrEnum


class Level(StrEnum):
    OK = "ok"
    # The site works, but less well than it could.
    WARNING = "warning"
    MISSING = "missing"
    # It depends on something that is missing.
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Finding:
    status: Level
    found: str
    remedy: str = ""
