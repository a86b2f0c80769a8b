"""What a backup says of itself."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from core.errors import PolysemeError

# Raise it for any change that an earlier version would misread, and keep reading the earlier ones.
VERSION = 1

Migration = tuple[str, str]


@dataclass(frozen=True)
class Table:
    """`last_id` is the highest id ever given, which a deleted row may have had."""

    columns: list[str]
    rows: int
    last_id: int


@dataclass(frozen=True)
class Member:
    bytes: int
    sha256: str


@dataclass(frozen=True)
class Manifest:
    created_at: str
    migrations: list[Migration]
    tables: dict[str, Table]
    members: dict[str, Member]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


def write_manifest(manifest: Manifest) -> bytes:
    return json.dumps({"version": VERSION, **asdict(manifest)}, indent=1).encode()


def read_manifest(data: bytes) -> Manifest:
    try:
        fields = json.loads(data)
        if (version := _typed(fields["version"], int)) > VERSION:
            raise PolysemeError(
                f"its format is version {version}, and this Polyseme reads up to {VERSION}. "
                "Upgrade Polyseme to restore it."
            )
        return Manifest(
            _typed(fields["created_at"], str),
            [(_typed(app, str), _typed(name, str)) for app, name in fields["migrations"]],
            {name: _table(**table) for name, table in fields["tables"].items()},
            {name: Member(**member) for name, member in fields["members"].items()},
        )
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise PolysemeError("it is damaged: its manifest cannot be read.") from error


def _table(columns: Any, rows: Any, last_id: Any) -> Table:
    if not 0 <= _typed(last_id, int) < 2**63:
        raise ValueError(last_id)
    return Table([_typed(column, str) for column in columns], _typed(rows, int), last_id)


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError(value)
    return value
