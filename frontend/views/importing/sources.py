"""Adding an inventory or a corpus: upload, preview, then import in a job."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from os.path import commonprefix
from pathlib import Path
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _

from annotation.importing.library_jobs import selection_from
from annotation.jobs.queueing import enqueue
from annotation.jobs.uploads import upload_paths
from core.errors import PolysemeError
from core.files import read_lines
from core.pos import OPEN_CLASSES
from core.progress import Progress
from corpora import formats as corpus_formats
from corpora.formats.reading import RAW_TEXT
from corpora.models import Corpus
from corpora.pipelines import check_pipeline, installed_pipelines
from frontend.access import library_page, visitor
from frontend.fields import LemmasField, NameField, checked_by
from frontend.uploading import first_records, upload_step
from senses import formats as inventory_formats
from senses.models import Inventory

_FILES_PREVIEWED = 3


class AttributionForm(forms.Form):
    source = forms.CharField(
        label=_("Source"), required=False, max_length=1000, help_text=_("Credited in releases.")
    )
    licence = forms.CharField(label=_("Licence"), required=False, max_length=1000)


class _InventoryForm(AttributionForm):
    name = NameField(Inventory)
    language = forms.CharField(
        label=_("Language"),
        required=False,
        max_length=35,
        help_text=_("A code such as fr. Needed if the file has several."),
    )
    pos = forms.ChoiceField(
        label=_("Part of speech"),
        required=False,
        choices=[("", _("All")), *((tag, tag) for tag in OPEN_CLASSES)],
    )
    lemmas = LemmasField(label=_("Lemmas"), required=False)
    dump_date = forms.DateField(
        label=_("Date of the dump"), required=False, widget=forms.DateInput({"type": "date"})
    )

    def clean_dump_date(self) -> str | None:
        return str(day) if (day := self.cleaned_data["dump_date"]) else None


class _CorpusForm(AttributionForm):
    name = NameField(Corpus)


class _RawCorpusForm(_CorpusForm):
    pipeline = forms.CharField(
        label=_("spaCy pipeline"),
        max_length=1000,
        help_text=_("The name of an installed one, such as fr_core_news_md, or a folder."),
    )

    def clean_pipeline(self) -> str:
        checked_by(check_pipeline, self.cleaned_data["pipeline"])
        return str(self.cleaned_data["pipeline"])


@library_page
def inventory_upload(request: HttpRequest) -> HttpResponse:
    return upload_step(request, "frontend/imports/inventory_upload.html", "inventories-preview")


@library_page
def corpus_upload(request: HttpRequest) -> HttpResponse:
    return upload_step(request, "frontend/imports/corpus_upload.html", "corpora-preview")


@library_page
def inventory_preview(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    paths = upload_paths(visitor(request).uploads.get(pk=upload_id).pk)
    form = _InventoryForm(request.POST or None, initial={"name": _name_for(paths)})
    if form.is_valid() and "start" in request.POST:
        return _start(request, "import_inventory", upload_id, form)
    selection = selection_from(getattr(form, "cleaned_data", {}))

    def read(file: Path, progress: Progress) -> Iterable[Any]:
        return inventory_formats.read_inventory(file, selection=selection, progress=progress)

    context = {"form": form, **_preview(paths, inventory_formats.recognise, read, 3)}
    return TemplateResponse(request, "frontend/imports/inventory_preview.html", context)


@library_page
def corpus_preview(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    paths = upload_paths(visitor(request).uploads.get(pk=upload_id).pk)
    context = _preview(paths, corpus_formats.recognise, _read_corpus_start, 6)
    raw = RAW_TEXT in context["formats"]
    initial = {"name": _name_for(paths), "pipeline": raw and next(iter(installed_pipelines()), "")}
    form = (_RawCorpusForm if raw else _CorpusForm)(request.POST or None, initial=initial)
    if form.is_valid():
        return _start(request, "parse_corpus" if raw else "import_corpus", upload_id, form)
    return TemplateResponse(
        request, "frontend/imports/corpus_preview.html", {"form": form, "raw": raw, **context}
    )


def _read_corpus_start(file: Path, progress: Progress) -> Iterable[Any]:
    if corpus_formats.recognise(file) != RAW_TEXT:
        return corpus_formats.read_corpus(file, progress=progress)
    # Only a worker loads spaCy, so raw text is shown as it is.
    lines = (line[:500] for _number, line in read_lines(file, progress) if line.strip())
    return map(corpus_formats.SentenceRecord, lines)


def _preview(
    paths: list[Path],
    recognise: Callable[[Path], str],
    read: Callable[[Path, Progress], Iterable[Any]],
    count: int,
) -> dict[str, Any]:
    """Each file's format and first records, or the error that would stop the import."""
    formats, files = [], []
    try:
        formats = [recognise(file) for file in paths]
        for file, name in islice(zip(paths, formats, strict=True), _FILES_PREVIEWED):
            records = first_records(partial(read, file), count)
            files.append({"name": file.name, "format": name, "records": records})
    except PolysemeError as error:
        return {"formats": formats, "error": str(error)}
    return {"formats": formats, "files": files, "more": [p.name for p in paths[len(files) :]]}


def _name_for(paths: list[Path]) -> str:
    """What the files' names have in common."""
    return commonprefix([file.name.split(".")[0] for file in paths]).strip("-_ ")  # noqa: RUF071


def _start(request: HttpRequest, kind: str, upload_id: UUID, form: forms.Form) -> HttpResponse:
    parameters = {**form.cleaned_data, "upload": str(upload_id), "back": request.path}
    return redirect("job", enqueue(kind, parameters, requested_by=visitor(request)).pk)


urlpatterns = [
    path("new-inventory/", inventory_upload, name="inventories-upload"),
    path("new-inventory/<uuid:upload_id>/", inventory_preview, name="inventories-preview"),
    path("new-corpus/", corpus_upload, name="corpora-upload"),
    path("new-corpus/<uuid:upload_id>/", corpus_preview, name="corpora-preview"),
]
