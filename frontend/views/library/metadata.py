"""Adding a side table to a corpus: upload, preview, then a job."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse
from django.utils.translation import gettext as _

from core.errors import PolysemeError
from corpora.describing import documents_of
from corpora.formats.side_table import match_rows, read_side_table
from corpora.models import Corpus
from frontend.access import library_page
from frontend.uploading import posted, preview_step, upload_step


class _Confirmation(forms.Form):
    def __init__(self, request: HttpRequest, corpus: Corpus) -> None:
        super().__init__(posted(request))
        self._corpus = corpus

    def clean(self) -> dict[str, Any]:
        return {"corpus": self._corpus.pk}


@library_page
def metadata_upload(request: HttpRequest, name: str) -> HttpResponse:
    template = "frontend/corpora/metadata_upload.html"
    return upload_step(
        request, template, "corpora-metadata-preview", Corpus.objects.get(name=name).name
    )


@library_page
def metadata_preview(request: HttpRequest, name: str, upload_id: UUID) -> HttpResponse:
    corpus = Corpus.objects.get(name=name)

    def look(paths: Sequence[Path]) -> dict[str, Any]:
        if len(paths) > 1:
            raise PolysemeError(_("Upload one table at a time."))
        matching = match_rows(read_side_table(paths[0]), documents_of(corpus))
        matching.require_some()
        return {"form": _Confirmation(request, corpus), "matching": matching, **matching.report()}

    template, again = (
        "frontend/corpora/metadata_preview.html",
        reverse("corpora-metadata", args=[name]),
    )
    return preview_step(request, upload_id, "import_metadata", template, look, again)


urlpatterns = [
    path("corpora/<str:name>/metadata/", metadata_upload, name="corpora-metadata"),
    path(
        "corpora/<str:name>/metadata/<uuid:upload_id>/",
        metadata_preview,
        name="corpora-metadata-preview",
    ),
]
