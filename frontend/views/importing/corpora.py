"""Adding a corpus: upload, preview, then import in a job."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _

from annotation.jobs.uploads import upload_paths
from core.progress import Progress
from corpora.formats import read_corpus, recognise
from corpora.formats.reading import RAW_TEXT
from corpora.formats.texts import read_paragraphs
from corpora.models import Corpus
from corpora.pipelines import check_pipeline, installed_pipelines
from frontend.access import library_page, visitor
from frontend.fields import NameField, checked_by
from frontend.uploading import upload_step
from frontend.views.importing.sources import AttributionForm, name_for, preview_files, start_import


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
def corpus_upload(request: HttpRequest) -> HttpResponse:
    return upload_step(request, "frontend/imports/corpus_upload.html", "corpora-preview")


@library_page
def corpus_preview(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    paths = upload_paths(visitor(request).uploads.get(pk=upload_id).pk)
    context = preview_files(paths, recognise, _read_start, 6)
    raw = RAW_TEXT in context["formats"]
    initial = {"name": name_for(paths), "pipeline": raw and next(iter(installed_pipelines()), "")}
    form = (_RawCorpusForm if raw else _CorpusForm)(request.POST or None, initial=initial)
    if form.is_valid():
        return start_import(request, "parse_corpus" if raw else "import_corpus", upload_id, form)
    return TemplateResponse(
        request, "frontend/imports/corpus_preview.html", {"form": form, "raw": raw, **context}
    )


def _read_start(file: Path, progress: Progress) -> Iterable[Any]:
    # Only a worker loads spaCy, so raw text is shown in the paragraphs that it will be given.
    read = read_paragraphs if recognise(file) == RAW_TEXT else read_corpus
    return read(file, progress=progress)


urlpatterns = [
    path("new-corpus/", corpus_upload, name="corpora-upload"),
    path("new-corpus/<uuid:upload_id>/", corpus_preview, name="corpora-preview"),
]
