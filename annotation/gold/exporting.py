"""Exporting the live gold or a release, into a folder or as an archive."""

from contextlib import AbstractContextManager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

from annotation.exports import Dataset, Options, Sentences, Summary, write_export
from annotation.exports.archive import zip_folder
from annotation.exports.folders import staged_folder
from annotation.gold.live import live_gold, watched
from annotation.gold.releases import frozen_gold
from annotation.models import Campaign, Item, Release
from annotation.models.selections import Selection
from core.progress import Progress, ignore_progress


class Export(NamedTuple):
    """What to export: the live gold of these items or, if there is one, the whole release."""

    campaign: Campaign
    selection: Selection
    release: Release | None
    options: Options

    def count_items(self) -> int:
        if self.release:
            return self.release.items
        return Item.objects.regular().filter(campaign=self.campaign).count()


def export_to_folder(export: Export, out: Path, progress: Progress = ignore_progress) -> Summary:
    with staged_folder(out, must_be_empty=not export.options.with_text) as folder:
        return _write(export, folder, progress)[1]


def export_to_archive(
    export: Export, file: IO[bytes], progress: Progress = ignore_progress
) -> tuple[str, Summary]:
    """Write a zip archive, and return the name that suits it."""
    with TemporaryDirectory() as folder:
        dataset, summary = _write(export, Path(folder), progress)
        name = f"{dataset.name}-{export.options.format}"
        zip_folder(Path(folder), name, file)
    return f"{name}.zip", summary


def _write(export: Export, folder: Path, progress: Progress) -> tuple[Dataset, Summary]:
    with _open(export) as (dataset, sentences):
        counted = watched(sentences, export.count_items() * export.options.passes, progress)
        return dataset, write_export(folder, dataset, counted, export.options)


def _open(export: Export) -> AbstractContextManager[tuple[Dataset, Sentences]]:
    if export.release:
        return frozen_gold(export.release)
    options = export.options
    return live_gold(
        export.campaign,
        export.selection,
        with_labels=options.with_labels,
        whole_corpus=options.whole_corpus,
        with_work=options.with_work,
    )
