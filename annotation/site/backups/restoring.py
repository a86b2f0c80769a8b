"""Bringing a backup back, whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import Model

from annotation.site.backups import archive, databases, schema, tables
from annotation.site.backups.files import files_in, files_restored
from core.bulk import insert_rows
from core.drafts import replacing
from core.errors import PolysemeError
from core.progress import Progress, ignore_progress, part_of

# Migrating fills these, so they are no sign that anybody has used the database.
_FILLED_BY_MIGRATING = {"auth_permission", "django_content_type"}
_BAD_ROW = (Error, ValueError, TypeError, AttributeError, OverflowError, RecursionError)

_Models = dict[str, type[Model]]


def restore_backup(
    path: Path,
    key_file: Path | None,
    *,
    overwrite: bool = False,
    keep_key: bool = False,
    progress: Progress = ignore_progress,
) -> dict[str, Any]:
    """`key_file` is where this site reads its secret key, or None if the environment gives it."""
    with _refusals_about(path), archive.reading(path) as reader:
        models, files = _models_of(reader), files_in(reader)
        key = reader.read_whole(archive.SECRET_KEY)
        _check_site(overwrite=overwrite)
        reader.verify(part_of(progress, 0, 5))
        with (
            nullcontext() if keep_key else _key_restored(key, key_file),
            files_restored(reader),
            # SQLite changes tables only while it does not check foreign keys.
            connection.constraint_checks_disabled(),
            transaction.atomic(),
        ):
            schema.rebuild(reader.manifest.migrations, models)
            _load(reader, models, lambda done, total: progress(total + 3 * done, 5 * total))
            upgrades = schema.pending_migrations()
            schema.upgrade()
    return {
        "created_at": reader.manifest.created_at,
        "rows": reader.manifest.rows,
        "files": len(files),
        "migrations_applied": upgrades,
    }


@contextmanager
def _refusals_about(path: Path) -> Iterator[None]:
    try:
        yield
    except PolysemeError as error:
        raise PolysemeError(f"{path} was not restored: {error}") from error
    except Error as error:
        cause = _first_line(error)
        raise PolysemeError(f"{path} was not restored: the database says “{cause}”.") from error


def _models_of(reader: archive.Reader) -> _Models:
    """The models at the backup's migrations, once its tables are known to be theirs."""
    manifest = reader.manifest
    if unknown := schema.unknown_migrations(manifest.migrations):
        raise PolysemeError(
            f"a later Polyseme made it, with the migration {unknown[0]}. Upgrade to restore it."
        )
    models = tables.saved_models(schema.models_after(manifest.migrations))
    for name in sorted(models.keys() | manifest.tables.keys()):
        if not (
            name in models.keys() & manifest.tables.keys()
            and tables.member_name(name) in manifest.members
            and sorted(manifest.tables[name].columns) == sorted(tables.columns_of(models[name]))
        ):
            raise PolysemeError(f"its table {name!r} is not as its migrations make it.")
    return models


def _check_site(*, overwrite: bool) -> None:
    telling = {*schema.own_tables()} - _FILLED_BY_MIGRATING - tables.TRANSIENT
    if not overwrite and any(map(databases.holds_rows, telling)):
        raise PolysemeError(
            "this site already holds data. Restore into an empty POLYSEME_HOME or database, "
            "or give --overwrite to replace all of it."
        )


def _key_restored(key: bytes, key_file: Path | None) -> AbstractContextManager[None]:
    if key == os.fsencode(settings.SECRET_KEY):
        return nullcontext()
    if key_file is None:
        raise PolysemeError(
            "its secret key is not the one in POLYSEME_SECRET_KEY, so annotators' pseudonyms "
            "would change. Set the variable to what `unzip -p FILE secret-key` prints, "
            "or give --keep-key to accept new pseudonyms."
        )
    if not key or not key.isascii():
        raise PolysemeError("its secret key fits no file. Give it in POLYSEME_SECRET_KEY.")
    return _key_replaced(key, key_file)


@contextmanager
def _key_replaced(key: bytes, key_file: Path) -> Iterator[None]:
    # Written first, so that only a rename is left once the database has committed.
    with replacing(key_file) as draft:
        draft.touch(mode=0o600)
        draft.write_bytes(key)
        yield


def _load(reader: archive.Reader, models: _Models, progress: Progress) -> None:
    manifest, done = reader.manifest, 0

    def rows(name: str) -> Iterator[tuple[Any, ...]]:
        nonlocal done
        table, types, start = manifest.tables[name], tables.columns_of(models[name]), done
        with reader.open(tables.member_name(name)) as file:
            for batch in tables.parse_rows(file, [types[column] for column in table.columns]):
                yield from map(tuple, batch)
                progress(done := done + len(batch), manifest.rows)
        if done - start != table.rows:
            raise ValueError(f"it has {done - start} rows instead of {table.rows}")

    with databases.without_indexes(models):
        for name, model in models.items():
            try:
                insert_rows(model, manifest.tables[name].columns, rows(name))
                databases.continue_ids(model, manifest.tables[name].last_id)
            except _BAD_ROW as error:
                cause = _first_line(error)
                raise PolysemeError(f"its table {name} could not be loaded: {cause}.") from error


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".")
