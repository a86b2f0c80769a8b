"""Keeping uploaded files until they have been read."""

import hashlib
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.storage import FileSystemStorage, default_storage
from django.core.files.uploadedfile import UploadedFile
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Job, Upload
from core import limits
from core.drafts import replacing
from core.errors import PolysemeError

# Long enough to mend a choice and import again without a second upload.
UPLOAD_LIFETIME = timedelta(days=2)


def check_upload(files: Sequence[UploadedFile]) -> None:
    if sum(file.size or 0 for file in files) > limits.UPLOAD_BYTES:
        message = _("An upload may be %s at most. Compress the files, or use the command line.")
        raise PolysemeError(message % filesizeformat(limits.UPLOAD_BYTES))


def file_digest(file: UploadedFile) -> tuple[str | None, str]:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return file.name, digest.hexdigest()


def save_upload(owner: User, files: Sequence[UploadedFile]) -> Upload:
    # The row comes first, so that files cut short by a kill are cleared away with it.
    upload = Upload.objects.create(owner=owner)
    try:
        for file in files:
            name = f"{_folder(upload)}/{_name(file)}"
            if name in upload.files:
                # Object stores overwrite a file, where a folder's storage finds another name.
                name = f"{_folder(upload)}/{len(upload.files) + 1}-{_name(file)}"
            upload.files.append(default_storage.save(name, file))
        upload.save(update_fields=["files"])
    except Exception:
        delete_upload(upload)
        raise
    return upload


def upload_paths(upload_id: object) -> list[Path]:
    """The upload's files, for a reader. A page first looks the id up among its visitor's."""
    upload = Upload.objects.filter(pk=str(upload_id)).first()
    if upload is None or not all(map(default_storage.exists, upload.files)):
        raise PolysemeError(_("The uploaded files are no longer kept. Upload them again."))
    if isinstance(default_storage, FileSystemStorage):
        return [Path(default_storage.path(file)) for file in upload.files]
    _delete_old_copies()
    return [_local_copy(upload, file) for file in upload.files]


def delete_old_uploads() -> None:
    """Spare those that a job has yet to read, as after a long outage or a restore."""
    _delete_old_copies()
    for upload in Upload.objects.filter(created_at__lt=timezone.now() - UPLOAD_LIFETIME):
        if Job.objects.unfinished().filter(parameters__upload=str(upload.pk)).exists():
            continue
        delete_upload(upload)


def delete_upload(upload: Upload) -> None:
    _delete_folder(_folder(upload))
    upload.delete()


def _delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def _local_copy(upload: Upload, file: str) -> Path:
    """Readers need a path, and a preview reads its files at each request: fetch each once."""
    path = _copies() / str(upload.pk) / Path(file).name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.parent.touch()
    if not path.exists():
        with (
            replacing(path) as draft,
            draft.open("wb") as copy,
            default_storage.open(file) as stored,
        ):
            shutil.copyfileobj(stored, copy)
    return path


def _delete_old_copies() -> None:
    for folder in _copies().glob("*"):
        # Another process of this host may be deleting it too.
        with suppress(FileNotFoundError):
            if time.time() - folder.stat().st_mtime > UPLOAD_LIFETIME.total_seconds():
                shutil.rmtree(folder)


def _copies() -> Path:
    return Path(settings.HOME, "upload-copies")


def _folder(upload: Upload) -> str:
    return f"uploads/{upload.pk}"


def _name(file: UploadedFile) -> str:
    # File systems take 255 bytes; the end is kept, since it tells the format.
    return str(file.name).encode()[-200:].decode(errors="ignore")
