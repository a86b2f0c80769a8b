"""Whose work a file is, when no project tells it: that of its name, or of its folder."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from core.progress import Progress
from corpora.formats.webanno.archive import read_versions
from corpora.formats.webanno.documents import CURATOR, INITIAL, Version

_FILES_COMPARED = 40


def read_project(
    paths: Sequence[Path], notes: Counter[str], progress: Progress
) -> Iterator[Version]:
    """Yield the versions in all of the files and folders, each with its author."""
    versions = (found for path in paths for found in read_versions(path, notes, progress))
    first = list(islice(versions, _FILES_COMPARED))
    lone = [version for version in first if not version.document]
    by_folder = _is_folder_an_author(lone)
    for version in chain(first, versions):
        is_lone = version.folder and not version.document
        is_renamed = by_folder and is_lone and version.author not in (CURATOR, INITIAL)
        yield replace(version, author=version.folder) if is_renamed else version


def _is_folder_an_author(versions: Sequence[Version]) -> bool:
    """Nobody has two versions of a text, and a document has the same text for everyone."""
    by_name = Counter((version.author, version.content.text) for version in versions)
    if len(by_name) < len(versions):
        return True
    by_folder = {(version.folder, version.content.text) for version in versions}
    names = {version.author for version in versions}
    are_people = len(by_folder) < len(versions) or len(names) < len(by_name)
    return not are_people and not any(version.is_named for version in versions)
