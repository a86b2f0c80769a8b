"""Adding a corpus: upload, preview, then import in a job."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _

from annotation.jobs.uploads import upload_paths
from core.errors import PolysemeError
from core.languages import checked_language
from core.progress import Progress
from corpora.formats import Choices, read_corpus
from corpora.formats.metadata import kept_metadata
from corpora.formats.reading import RAW_TEXT
from corpora.formats.table import LAYOUTS
from corpora.importing import sort_files
from corpora.models import Corpus
from frontend.access import library_page, visitor
from frontend.fields import NameField, checked_by
from frontend.seen import confirmed
from frontend.uploading import upload_step
from frontend.views.importing.columns import ColumnsForm
from frontend.views.importing.sources import AttributionForm, name_for, preview_files, start_import
from frontend.views.importing.texts import RawTextForm, preview_texts


class _CorpusForm(AttributionForm):
    name = NameField(Corpus)


class _ParsedCorpusForm(_CorpusForm):
    language = forms.CharField(
        label=_("Language"),
        required=False,
        max_length=35,
        help_text=_("A code such as fr. By default, the one that the files state."),
    )

    def clean_language(self) -> str:
        return checked_by(checked_language, self.cleaned_data["language"])


class _RawCorpusForm(_CorpusForm, RawTextForm):
    pass


@library_page
def corpus_upload(request: HttpRequest) -> HttpResponse:
    return upload_step(request, "frontend/imports/corpus_upload.html", "corpora-preview")


@library_page
def corpus_preview(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    upload = visitor(request).uploads.get(pk=upload_id)
    paths = upload_paths(upload.pk)
    context = _look(request, paths)
    # Asking for another preview is no reason to be told that a field is empty.
    data = None if "preview" in request.POST else request.POST or None
    initial = {"name": name_for(paths), **request.POST.dict()}
    form: forms.Form
    if raw := "texts" in context:
        form = _RawCorpusForm(data, initial=initial, may_download=visitor(request).is_superuser)
    else:
        form = _ParsedCorpusForm(data, initial=initial)
    pressed = form.is_valid() and "error" not in context
    if confirmed(request, pressed, None, values=[form["line_breaks"]] if raw else ()):
        kind = "parse_corpus" if raw else "import_corpus"
        return start_import(request, kind, upload_id, form, context["columns"].choices())
    context |= {"form": form, "raw": raw, "upload": upload}
    return TemplateResponse(request, "frontend/imports/corpus_preview.html", context)


def _look(request: HttpRequest, paths: list[Path]) -> dict[str, Any]:
    notes: Counter[str] = Counter()
    context: dict[str, Any] = {}
    try:
        formats, side_tables = sort_files(paths, None, notes)
        raw = [file for file, name in formats.items() if name == RAW_TEXT]
        others = [file for file, name in formats.items() if name != RAW_TEXT]
        columns = ColumnsForm.of_upload(request.GET, others, formats.__getitem__, LAYOUTS)
        read = partial(_read_start, columns.choices(), notes)
        context = {"columns": columns, **preview_files(others, formats.__getitem__, read, 6)}
        context["side_tables"] = list(side_tables)
        if raw:
            # Even if they cannot be read, so that another choice of line breaks may mend that.
            context["texts"] = []
            line_breaks = request.POST.get("line_breaks", "")
            context |= preview_texts(raw, line_breaks, list(side_tables.values()), notes)
    except PolysemeError as error:
        context["error"] = str(error)
    return {**context, "notes": dict(notes)}


def _read_start(
    choices: Choices, notes: Counter[str], file: Path, progress: Progress
) -> Iterable[Any]:
    records = read_corpus(file, notes=notes, progress=progress, choices=choices)
    return (replace(record, metadata=kept_metadata(record.metadata)) for record in records)


urlpatterns = [
    path("new-corpus/", corpus_upload, name="corpora-upload"),
    path("new-corpus/<uuid:upload_id>/", corpus_preview, name="corpora-preview"),
]
