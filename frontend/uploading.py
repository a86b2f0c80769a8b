"""The upload step and the bounded preview that every import page shares."""

import contextlib
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from annotation.jobs.queueing import enqueue
from annotation.jobs.uploads import check_upload, save_upload, upload_paths
from annotation.models import Campaign
from core import limits
from core.errors import PolysemeError
from core.progress import Progress
from frontend.access import visitor
from frontend.fields import checked_by
from frontend.seen import confirmed

T = TypeVar("T")

_PREVIEW_SECONDS = 3


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.FileField):
    widget = _FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        files = [super(_FilesField, self).clean(file, initial) for file in data or [None]]
        checked_by(check_upload, files)
        return files


class _UploadForm(forms.Form):
    files = _FilesField(label=_("Files"))  # type: ignore[assignment]


def upload_step(
    request: HttpRequest, template: str, then: str, *arguments: Any, **context: Any
) -> HttpResponse:
    """Show the upload form; once it is sent, go to the route `then`, with the upload's id last."""
    form = _UploadForm(request.POST, request.FILES) if request.method == "POST" else _UploadForm()
    if form.is_valid():
        upload = save_upload(visitor(request), form.cleaned_data["files"])
        return redirect(then, *arguments, upload.pk)
    return TemplateResponse(
        request, template, {"form": form, "limit": limits.UPLOAD_BYTES, **context}
    )


def preview_step(
    request: HttpRequest,
    upload_id: UUID,
    job_kind: str,
    template: str,
    look: Callable[[Sequence[Path]], dict[str, Any]],
    again: str,
    campaign: Campaign | None = None,
) -> HttpResponse:
    """Show what `look` makes of the files; once that is confirmed, start the job."""
    upload = visitor(request).uploads.get(pk=upload_id)
    try:
        context = look(upload_paths(upload.pk))
    except PolysemeError as error:
        context = {"error": str(error)}
    pressed = "form" in context and context["form"].is_valid()
    seen = {"senses_version": campaign.senses_version} if campaign else {}
    if confirmed(request, pressed, [context, seen]):
        chosen = {**context["form"].cleaned_data, "choices": context.get("choices", {}), **seen}
        parameters = {**chosen, "upload": str(upload.pk), "back": request.get_full_path()}
        job = enqueue(job_kind, parameters, requested_by=visitor(request), campaign=campaign)
        return redirect("job", job.pk)
    return TemplateResponse(request, template, {**context, "upload": upload, "again": again})


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def first_records(
    read: Callable[[Progress], Iterable[T]], count: int, *, to_the_end: bool = False
) -> list[T]:
    """The reader's first records, or those that it finds in a few seconds.

    A table tells its bad rows once it has been read `to_the_end`.
    """
    deadline = time.monotonic() + _PREVIEW_SECONDS

    def stop_in_time(done: int, total: int) -> None:
        if time.monotonic() > deadline:
            raise _OutOfTimeError

    records: list[T] = []
    with contextlib.suppress(_OutOfTimeError):
        found = iter(read(stop_in_time))
        records.extend(islice(found, count))
        deque(found if to_the_end else (), maxlen=0)
    return records


class _OutOfTimeError(Exception):
    pass
