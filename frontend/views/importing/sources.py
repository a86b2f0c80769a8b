"""Adding an inventory, by the steps that a corpus takes too: upload, preview, then a job."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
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
from core.headers import Choices
from core.pos import OPEN_CLASSES
from core.progress import Progress
from frontend.access import library_page, visitor
from frontend.fields import LemmasField, NameField
from frontend.seen import confirmed
from frontend.uploading import first_records, upload_step
from frontend.views.importing.columns import ColumnsForm
from senses import formats as inventory_formats
from senses.formats.reading import read_together
from senses.formats.table import LAYOUTS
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
    ordered_by = forms.ChoiceField(
        label=_("Order of the senses"),
        required=False,
        choices=Inventory.Order,
        help_text=_("Suggestions use it. WordNet has the commonest first; Wiktionary does not."),
    )
    dump_date = forms.DateField(
        label=_("Date of the dump"), required=False, widget=forms.DateInput({"type": "date"})
    )

    def clean_dump_date(self) -> str | None:
        return str(day) if (day := self.cleaned_data["dump_date"]) else None


@library_page
def inventory_upload(request: HttpRequest) -> HttpResponse:
    return upload_step(request, "frontend/imports/inventory_upload.html", "inventories-preview")


@library_page
def inventory_preview(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    upload = visitor(request).uploads.get(pk=upload_id)
    paths = upload_paths(upload.pk)
    form = _InventoryForm(request.POST or None, initial={"name": name_for(paths)})
    columns = ColumnsForm.of_upload(request.GET, paths, inventory_formats.recognise, LAYOUTS)
    choices = columns.choices()
    pressed = form.is_valid() and "start" in request.POST
    if confirmed(
        request, pressed, None, values=[form[name] for name in ("language", "pos", "lemmas")]
    ):
        return start_import(request, "import_inventory", upload_id, form, choices)
    selection = replace(selection_from(getattr(form, "cleaned_data", {})), choices=choices)

    context = {
        "form": form,
        "upload": upload,
        "columns": columns,
        **_preview_entries(paths, selection),
    }
    return TemplateResponse(request, "frontend/imports/inventory_preview.html", context)


def _preview_entries(paths: list[Path], selection: inventory_formats.Selection) -> dict[str, Any]:
    try:
        sources = {first: others for _name, (first, *others) in read_together(paths, None)}
    except PolysemeError as error:
        return {"error": str(error)}

    def read(file: Path, progress: Progress) -> Iterable[Any]:
        return inventory_formats.read_inventory(
            file, selection=selection, progress=progress, along_with=sources[file]
        )

    return preview_files([*sources], inventory_formats.recognise, read, 3)


def preview_files(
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
            records = first_records(partial(read, file), count, to_the_end=name == "table")
            files.append({"name": file.name, "format": name, "records": records})
    except PolysemeError as error:
        return {"formats": formats, "error": str(error)}
    return {"formats": formats, "files": files, "more": [p.name for p in paths[len(files) :]]}


def name_for(paths: list[Path]) -> str:
    """What the files' names have in common."""
    return commonprefix([file.name.split(".")[0] for file in paths]).strip("-_ ")  # noqa: RUF071


def start_import(
    request: HttpRequest, kind: str, upload_id: UUID, form: forms.Form, choices: Choices
) -> HttpResponse:
    parameters = {
        **form.cleaned_data,
        "upload": str(upload_id),
        "back": request.get_full_path(),
        "choices": asdict(choices),
    }
    return redirect("job", enqueue(kind, parameters, requested_by=visitor(request)).pk)


urlpatterns = [
    path("new-inventory/", inventory_upload, name="inventories-upload"),
    path("new-inventory/<uuid:upload_id>/", inventory_preview, name="inventories-preview"),
]
