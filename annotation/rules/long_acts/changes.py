"""The rows that a rehearsal saw and those that it wrote, in temporary tables.

They are compared and copied by the database, many times faster than the transitions made them.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from django.db import connection
from django.db.models import F, Max, Model, QuerySet

from annotation.models import (
    Assignment,
    Claim,
    Decision,
    DroppedItem,
    Item,
    Label,
    WithdrawnDecision,
    WithdrawnLabel,
)
from annotation.rules.slots import VACANT
from core.bulk import batched, copy_rows, refresh_statistics
from core.database import OUTAGES

# Every table that a transition writes, and the way from its rows to their item.
TABLES: dict[type[Model], str] = {
    Label: "item",
    Decision: "item",
    Item: "pk",
    Assignment: "item",
    Claim: "assignment__item",
    WithdrawnLabel: "item",
    WithdrawnDecision: "decision__item",
    DroppedItem: "item",
}
# Only a manager's act rewrites one of these, and that voids the whole rehearsal.
_APPENDED = Label, Decision
_NEW, _CHANGED, _GONE = range(3)

# By primary key: the item's id, then each column.
_Rows = dict[int, tuple[Any, ...]]
_Reading = dict[type[Model], _Rows]


class Changes:
    def __init__(self) -> None:
        self._tables: dict[type[Model], _Table] = {}
        # By item, the slots whose holder moves to another of its slots.
        self._left: dict[int, list[int]] = {}

    def open(self) -> None:
        self._tables = {model: _Table(model, path) for model, path in TABLES.items()}

    def close(self) -> None:
        with suppress(*OUTAGES):
            for table in self._tables.values():
                table.drop()

    def read(self, item_ids: list[int]) -> _Reading:
        return {model: table.read(item_ids) for model, table in self._tables.items()}

    def note(self, before: _Reading, after: _Reading) -> None:
        for model, table in self._tables.items():
            table.note(before[model], after[model])
        slots = self._tables[Assignment]
        holder = 1 + slots.columns.index("annotator_id")
        seats = {(row[0], row[holder]): pk for pk, row in after[Assignment].items() if row[holder]}
        for pk, row in before[Assignment].items():
            if seats.get((row[0], row[holder]), pk) != pk:
                self._left.setdefault(row[0], []).append(pk)
                slots.altered |= {*VACANT, "label_id"}

    def touched(self) -> set[int]:
        """The items with a row that is new since the last call, or is no longer as it was seen."""
        return {pk for table in self._tables.values() for pk in table.touched()}

    def forget(self, item_ids: Collection[int]) -> None:
        for ids in batched(item_ids):
            for table in self._tables.values():
                table.forget(ids)
        self._left = {pk: slots for pk, slots in self._left.items() if pk not in item_ids}

    def write(self) -> None:
        # Nobody may hold two of an item's slots, even within a statement.
        for ids in batched(pk for slots in self._left.values() for pk in slots):
            Assignment.objects.filter(pk__in=ids).update(label=None, **VACANT)
        for table in self._tables.values():
            table.write()


class _Table:
    def __init__(self, model: type[Model], path: str) -> None:
        meta = model._meta
        self._model, self._path, self._key = model, path, f'"{meta.pk.column}"'
        self._real, self._seen, self._noted = (f'"{p}{meta.db_table}"' for p in ("", "s_", "n_"))
        self.columns = [str(field.column) for field in meta.concrete_fields]
        self.altered: set[str] = set()
        self._place, self._last = 1 + self.columns.index(str(meta.pk.column)), None
        self.drop()
        shape = f"{self._key} AS of_item, {_listed(self.columns)} FROM {self._real} LIMIT 0"
        _run(f"CREATE TEMPORARY TABLE {self._seen} AS SELECT {shape}")
        _run(f"CREATE TEMPORARY TABLE {self._noted} AS SELECT 0 AS fate, {shape}")

    def drop(self) -> None:
        for name in (self._seen, self._noted):
            _run(f"DROP TABLE IF EXISTS {name}")

    def read(self, item_ids: list[int]) -> _Rows:
        rows = self._all().filter(of_item__in=item_ids).values_list("of_item", *self.columns)
        # As the database has them, with no field's conversion.
        return {row[self._place]: row for row in _run(*rows.query.sql_with_params())}

    def note(self, before: _Rows, after: _Rows) -> None:
        noted = [(_GONE, *row) for pk, row in before.items() if pk not in after]
        for pk, row in after.items():
            if (old := before.get(pk)) is None:
                noted.append((_NEW, *row))
            elif old != row:
                noted.append((_CHANGED, *row))
                cells = zip(self.columns, old[1:], row[1:], strict=True)
                self.altered.update(name for name, was, now in cells if was != now)
        copy_rows(self._noted, ("fate", "of_item", *self.columns), noted)
        if self._model not in _APPENDED:
            copy_rows(self._seen, ("of_item", *self.columns), before.values())

    def touched(self) -> list[int]:
        rows = self._all()
        new = rows.none() if self._last is None else rows.filter(pk__gt=self._last)
        self._last = rows.aggregate(last=Max("pk", default=0))["last"]
        differs = "IS NOT" if connection.vendor == "sqlite" else "IS DISTINCT FROM"
        changed = _run(
            f"SELECT s.of_item FROM {self._seen} s LEFT JOIN {self._real} r USING ({self._key})"
            f" WHERE ({_listed(self.columns, 's.')}) {differs} ({_listed(self.columns, 'r.')})"
        )
        return [*new.values_list("of_item", flat=True), *(row[0] for row in changed)]

    def forget(self, item_ids: list[int]) -> None:
        marks = ", ".join(["%s"] * len(item_ids))
        for name in (self._seen, self._noted):
            _run(f"DELETE FROM {name} WHERE of_item IN ({marks})", item_ids)

    def write(self) -> None:
        key, real, columns = self._key, self._real, _listed(self.columns)
        noted = f"FROM {self._noted} n WHERE n.fate = %s"
        _run(f"DELETE FROM {real} WHERE {key} IN (SELECT {key} {noted})", [_GONE])
        if self.altered:
            values = ", ".join(f'"{name}" = n."{name}"' for name in sorted(self.altered))
            _run(f"UPDATE {real} SET {values} {noted} AND n.{key} = {real}.{key}", [_CHANGED])
        with connection.cursor() as cursor:
            cursor.execute(f"INSERT INTO {real} ({columns}) SELECT {columns} {noted}", [_NEW])
            refresh_statistics(self._model, cursor.rowcount)

    def _all(self) -> QuerySet[Any]:
        return self._model._base_manager.annotate(of_item=F(self._path))


def _listed(columns: Sequence[str], table: str = "") -> str:
    return ", ".join(f'{table}"{name}"' for name in columns)


def _run(sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall()) if cursor.description else []
