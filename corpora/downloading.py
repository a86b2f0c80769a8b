"""Getting a spaCy pipeline from its makers, into the site's own folder.

They publish a table of the versions that suit each series of spaCy, a description of each version
with the SHA-256 of its wheel, and the wheel. Only its data is unpacked: none of its code is run.
"""

import hashlib
import json
import re
import shlex
import shutil
import sys
import zipfile
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests
from django.conf import settings
from django.utils.translation import gettext as _
from filelock import FileLock

from core import limits
from core.errors import PolysemeError
from core.progress import Progress, ignore_progress
from corpora.pipelines import (
    PUBLISHED,
    PUBLISHED_NAME,
    downloads_folder,
    installed_pipelines,
    spacy_series,
)

_CATALOGUE = "https://raw.githubusercontent.com/explosion/spacy-models/master"
_RELEASES = "https://github.com/explosion/spacy-models/releases/download"
_VERSION = re.compile(r"[0-9][0-9a-z.]{0,30}")
_TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 256 * 1024


class _DownloadError(Exception):
    """The cause alone; the caller names the pipeline."""


class _Release(NamedTuple):
    name: str
    version: str
    sha256: str

    @property
    def title(self) -> str:
        return f"{self.name}-{self.version}"


def download_pipeline(wanted: str, progress: Progress = ignore_progress) -> dict[str, Any]:
    """Get a pipeline, named by itself or by its language, unless it is here. Return the report."""
    name = PUBLISHED.get(wanted.lower(), wanted)
    if not PUBLISHED_NAME.fullmatch(name):
        message = _("“%(name)s” is neither a pipeline's name nor one of the languages %(codes)s.")
        raise PolysemeError(message % {"name": wanted[:100], "codes": ", ".join(PUBLISHED)})
    try:
        downloaded = name not in installed_pipelines() and _install(name, progress)
    except (_DownloadError, OSError) as error:
        message = _("The spaCy pipeline “%(name)s” was not downloaded: %(cause)s.")
        raise PolysemeError(message % {"name": name, "cause": error}) from error
    return {"pipeline": name, "downloaded": downloaded}


def _install(name: str, progress: Progress) -> bool:
    folder = downloads_folder()
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / f".{name}.lock"):
        # Someone else may have got it while this one waited.
        if name in installed_pipelines():
            return False
        release = _release(name)
        # Always the same, so that the next try clears what a killed worker left.
        draft = folder / f".{name}.draft"
        draft.mkdir(exist_ok=True)
        try:
            _fetch_wheel(release, draft / "wheel", progress)
            _unpack(release, draft / "wheel", draft).replace(folder / name)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return True


def _release(name: str) -> _Release:
    catalogue, series = settings.SPACY_MIRROR or _CATALOGUE, spacy_series()
    try:
        versions = _json(f"{catalogue}/compatibility.json")["spacy"].get(series, {}).get(name)
        if not versions:
            raise _DownloadError(_("its makers publish none of that name for spaCy %s") % series)
        if not _VERSION.fullmatch(versions[0]):
            raise ValueError(versions[0])
        description = _json(f"{catalogue}/meta/{name}-{versions[0]}.json")
        _check_requirements(description.get("requirements", []))
        return _Release(name, versions[0], description["checksum_whl"])
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        cause = _("%s did not answer with spaCy's list of pipelines and their checksums")
        raise _DownloadError(cause % _host(catalogue)) from None


def _check_requirements(requirements: list[str]) -> None:
    """A few languages need a Python package too, which a site does not install by itself."""
    missing = [
        requirement
        for requirement in requirements
        if not any(distributions(name=re.split(r"[^\w.-]", requirement)[0]))
    ]
    if missing:
        cause = _("it needs other Python packages; first run: %s")
        raise _DownloadError(cause % shlex.join([sys.executable, "-m", "pip", "install", *missing]))


def _json(url: str) -> Any:
    return json.loads(b"".join(_chunks(url, limits.PIPELINE_LIST_BYTES, ignore_progress)))


def _fetch_wheel(release: _Release, path: Path, progress: Progress) -> None:
    url = f"{settings.SPACY_MIRROR or _RELEASES}/{release.title}/{release.title}-py3-none-any.whl"
    checksum = hashlib.sha256()
    with path.open("wb") as wheel:
        for chunk in _chunks(url, limits.PIPELINE_BYTES, progress):
            checksum.update(chunk)
            wheel.write(chunk)
    if checksum.hexdigest() != release.sha256:
        raise _DownloadError(_("its checksum is not the one that its makers publish; try again"))


def _chunks(url: str, most: int, progress: Progress) -> Iterator[bytes]:
    values: dict[str, Any] = {"host": _host(url), "file": url.rpartition("/")[2]}
    done = 0
    try:
        with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response:
            if not response.ok:
                cause = _("%(host)s answered with status %(code)d for %(file)s")
                raise _DownloadError(cause % {**values, "code": response.status_code})
            length = response.headers.get("Content-Length", "")
            total = int(length) if length.isdecimal() else 0
            for chunk in response.iter_content(_CHUNK_BYTES):
                done += len(chunk)
                _check_size(max(done, total), most)
                progress(done, total)
                yield chunk
    except requests.exceptions.ChunkedEncodingError:
        raise _DownloadError(_("the connection to %(host)s broke; try again") % values) from None
    except requests.RequestException:
        cause = _(
            "%(host)s cannot be reached; check the server's connection, "
            "or copy the pipeline's folder to the server and name that folder"
        )
        raise _DownloadError(cause % values) from None


def _unpack(release: _Release, wheel: Path, draft: Path) -> Path:
    data = f"{release.name}/{release.title}/"
    try:
        with zipfile.ZipFile(wheel) as archive:
            archive.getinfo(f"{data}config.cfg")
            members = [member for member in archive.infolist() if member.filename.startswith(data)]
            _check_size(sum(member.file_size for member in members), limits.PIPELINE_BYTES)
            archive.extractall(draft, members)
    except (KeyError, zipfile.BadZipFile):
        raise _DownloadError(_("the file holds no pipeline")) from None
    return draft / data


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise _DownloadError(_("it is larger than the limit of %d MB") % (most // limits.MEGABYTE))


def _host(url: str) -> str:
    return urlsplit(url).hostname or url
