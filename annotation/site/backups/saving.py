"""Making a backup while people work."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import Model
from django.utils import timezone

from annotation.site.backups import archive, databases, schema, tables
from annotation.site.backups.files import needed_files, save_files
from annotation.site.backups.manifest import VERSION, Manifest, Table
from core.drafts import replacing
from core.errors import PolysemeError
from core.progress import Progress, ignore_progress


def make_backup(path: Path, progress: Progress = ignore_progress) -> dict[str, Any]:
    """Write the whole file, or leave `path` as it was."""
    _check_place(path)
    with replacing(path) as draft:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with archive.writing(file) as writer:
                report = _write(writer, progress)
            file.flush()
            os.fsync(file.fileno())
    return {"file": str(path), "version": VERSION, "bytes": path.stat().st_size, **report}


def _check_place(path: Path) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise PolysemeError(f"{path} is not a file. Give a file's name, such as polyseme.zip.")
    if path.stat().st_size and not archive.starts_like_a_backup(path):
        raise PolysemeError(f"{path} exists and is not a backup. Choose another name.")


def _write(writer: archive.Writer, progress: Progress) -> dict[str, Any]:
    with databases.snapshot():
        migrations, taken_at = schema.applied_migrations(), timezone.now()
        if unknown := schema.unknown_migrations(migrations):
            raise PolysemeError(
                f"A later Polyseme has upgraded this database ({unknown[0]}). Back it up with that."
            )
        models = schema.models_after(migrations)
        needed = needed_files(models)
        saved = _write_tables(writer, tables.saved_models(models), progress)
    damaged = save_files(writer, needed)
    writer.add(archive.SECRET_KEY, [os.fsencode(settings.SECRET_KEY)], compress=False)
    manifest = Manifest(taken_at.isoformat(), migrations, saved, writer.members)
    writer.finish(manifest)
    return {
        "created_at": manifest.created_at,
        "rows": manifest.rows,
        "files": len(needed) - len(damaged),
        "damaged_files": damaged,
    }


def _write_tables(
    writer: archive.Writer, models: dict[str, type[Model]], progress: Progress
) -> dict[str, Table]:
    last_ids = {table: databases.last_id(model) for table, model in models.items()}
    counts = dict.fromkeys(models, 0)

    def lines(table: str) -> Iterator[bytes]:
        for count, batch in tables.dump_rows(models[table]):
            yield batch
            counts[table] += count
            # Ids are a close enough total, and counting would read everything twice.
            progress(sum(counts.values()), sum(last_ids.values()))

    saved = {}
    for table, model in models.items():
        columns = tables.columns_of(model)
        # Vectors are slow to compress, and hardly shrink.
        compress = "BinaryField" not in columns.values()
        writer.add(tables.member_name(table), lines(table), compress=compress)
        saved[table] = Table(list(columns), counts[table], last_ids[table])
    return saved
