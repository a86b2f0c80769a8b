"""A campaign: its team, its labels, its gold, and the systems that are scored against it."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from urllib.parse import quote
from zipfile import ZipFile

from polyseme.client.archives import gold_rows, unpack
from polyseme.client.connection import Connection
from polyseme.client.errors import ClientError
from polyseme.client.rows import (
    Files,
    Row,
    Table,
    figures_row,
    file_contents,
    listed,
    occurrence_row,
    records,
)

_DISPUTES_A_PAGE = 200
# Well within the size of a request, even with long keys.
_PREDICTIONS_A_REQUEST = 5000


class Campaign:
    """Get one from a `Client`. Options are the API's fields."""

    def __init__(self, api: Connection, name: str) -> None:
        self.name = name
        self._api, self._root = api, f"campaigns/{quote(name, safe='')}/"

    def __repr__(self) -> str:
        return f"Campaign({self.name!r})"

    def info(self) -> Row:
        return self._call("GET", "")

    def set_status(self, status: str) -> None:
        """`open`, `paused` or `closed`, which is final."""
        self._call("PUT", "status/", {"status": status})

    def members(self) -> list[Row]:
        return self._rows("members/")

    def set_roles(self, user: str, roles: str | Iterable[str], *, confirmed: bool = False) -> Row:
        """Give the person these roles and no other. A new account comes with an `invitation`."""
        body = {"roles": listed(roles), "confirmed": confirmed}
        return self._call("PUT", f"members/{quote(user, safe='')}/", body)

    def senses(self) -> list[Row]:
        columns = "key", "number", "gloss", "headword", "pronominal", "parent", "tags"
        return [
            {
                "lemma": lemma["lemma"],
                "pos": lemma["pos"],
                **{name: sense[name] for name in columns},
            }
            for lemma in self._rows("lemmas/", limit=100)
            for sense in lemma["senses"]
        ]

    def items(self, **query: Any) -> list[Row]:
        return self._rows("items/", **query)

    def claim(self, count: int = 100) -> list[Row]:
        """Return your items to label: those that you hold, topped up to `count`."""
        return list(
            map(occurrence_row, self._api.call("POST", f"{self._root}claims/", {"count": count}))
        )

    def label(self, claim: Row, label: str, **details: Any) -> Row:
        """Give your answer for a row of `claim`. It is a person's, and votes."""
        body = {"label": label, **_versions(claim, "senses_version"), **details}
        return dict(self._api.call("PUT", f"assignments/{claim['id']}/label/", body))

    def import_labels(self, table: Files, **options: Any) -> Row:
        """Import people's labels, with the columns `occurrence`, `lemma`, `annotator`, `label`."""
        job = self._api.upload(f"{self._root}labels/", file_contents(table), options)
        return dict(self._api.wait(job)["report"])

    def disputes(self, **query: Any) -> list[Row]:
        return [
            occurrence_row(dispute)
            | {
                "labels": [vote["label"] for vote in dispute["labels"]],
                "annotators": [vote["annotator"] for vote in dispute["labels"]],
                "decision": " ".join(dispute["decision"]["labels"] if dispute["decision"] else ()),
            }
            for dispute in self._rows("disputes/", **{"limit": _DISPUTES_A_PAGE, **query})
        ]

    def decide(self, dispute: Row, label: str | None = None, **details: Any) -> Row:
        """Give your verdict on a row of `disputes`. It is refused if the item has changed since."""
        body = _versions(dispute, "item_version", "senses_version") | details
        body |= {} if label is None else {"label": label}
        return dict(self._api.call("PUT", f"items/{dispute['id']}/decision/", body))

    def agreement(self, **query: Any) -> list[Row]:
        """Return the figures of the whole campaign, where `lemma` is None, then each lemma's."""
        report = self._call("GET", "agreement/", **query)
        parts = {None: report["overall"], **report["lemmas"]}
        return [{"lemma": lemma, **figures_row(figures)} for lemma, figures in parts.items()]

    def gold(self, **options: Any) -> list[Row]:
        """Return the gold as it stands or, with an export's options, the rows of that export."""
        if not options:
            return self._rows("gold/")
        with self._archive("exports/", {**options, "format": "jsonl"}) as archive:
            return gold_rows(archive)

    def releases(self) -> list[Row]:
        return self._rows("releases/")

    def freeze(self, name: str, notes: str = "") -> Row:
        job = self._call("POST", "releases/", {"name": name, "notes": notes})
        return dict(self._api.wait(job)["report"])

    def export(self, out: str | os.PathLike[str], **options: Any) -> Path:
        """Write an export into the folder `out`, and return it."""
        if options.get("with_text") is False and any(Path(out).expanduser().glob("*")):
            raise ClientError(f"{out} is not empty, and may hold the text. Choose an empty folder.")
        with self._archive("exports/", options) as archive:
            return unpack(archive, out)

    def export_tagger(self, out: str | os.PathLike[str]) -> Path:
        """Write a tagger for spaCy into the folder `out`, and return it."""
        with self._archive("taggers/", {}) as archive:
            return unpack(archive, out)

    def systems(self) -> list[Row]:
        return self._rows("systems/")

    def send_predictions(self, system: str, table: Table, **options: Any) -> Row:
        """Make or replace a system, from the columns `occurrence`, `label` and `confidence`."""
        rows = list(map(_prediction, records(table)))
        stored, notes = 0, Counter[str]()
        for start in range(0, len(rows) or 1, _PREDICTIONS_A_REQUEST):
            body = {**options, "predictions": rows[start : start + _PREDICTIONS_A_REQUEST]}
            reply = self._call("PUT", _system(system), body | ({"add": True} if start else {}))
            stored += reply["predictions"]
            notes.update(reply["notes"])
        return {"system": reply["system"], "predictions": stored, "notes": dict(notes)}

    def predictions(self, system: str) -> list[Row]:
        return self._rows(f"{_system(system)}predictions/")

    def delete_system(self, system: str) -> None:
        self._api.call("DELETE", self._root + _system(system))

    def scores(self, **query: Any) -> list[Row]:
        """Return a row for each system, and then for each baseline."""
        board = self._call("GET", "scoreboard/", **query)
        _pass_on_warnings(board, 1)
        return [
            {"system": name, "baseline": kind == "baselines", **figures_row(figures)}
            for kind in ("systems", "baselines")
            for name, figures in board[kind].items()
            if figures
        ]

    def _call(self, method: str, route: str, body: Row | None = None, **query: Any) -> Row:
        return dict(self._api.call(method, self._root + route, body, **query))

    def _rows(self, route: str, **query: Any) -> list[Row]:
        return self._api.rows(self._root + route, **query)

    @contextmanager
    def _archive(self, route: str, options: Row) -> Iterator[ZipFile]:
        job = self._api.wait(self._call("POST", route, options))
        _pass_on_warnings(job["report"], 3)
        with TemporaryFile() as file:
            self._api.download(f"{self._root}exports/{job['id']}/", file)
            with ZipFile(file) as archive:
                yield archive


def _prediction(row: Row) -> Row:
    """Beside a gold `label`, a `predicted_sense` is the system's."""
    answer = "predicted_sense" if "predicted_sense" in row else "label"
    if not {"occurrence", answer} <= row.keys():
        raise ClientError("Predictions need the columns `occurrence` and `label`.")
    return {
        "occurrence": row["occurrence"],
        "label": row[answer],
        "confidence": row.get("confidence"),
    }


def _pass_on_warnings(report: Row, depth: int) -> None:
    for warning in report.get("warnings", ()):
        warnings.warn(warning, stacklevel=depth + 2)


def _system(name: str) -> str:
    return f"systems/{quote(name, safe='')}/"


def _versions(row: Row, *names: str) -> Row:
    return {name: row[name] for name in names if row.get(name) is not None}
