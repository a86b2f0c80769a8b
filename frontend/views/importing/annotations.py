"""Pages that bring in work done elsewhere: upload, preview, then a job."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse

from annotation.campaigns.lifecycle import require_not_closed
from annotation.importing import dataset_files, labels_file, match_labels
from annotation.importing.assembly import Annotations
from annotation.importing.authors import team_of
from annotation.importing.dataset import read_dataset
from annotation.importing.undoing import imports_of, request_undoing
from annotation.models import Campaign, Membership, Role
from annotation.rules.policies import visible_units
from core.errors import PolysemeError
from core.headers import Choices
from core.progress import Progress
from corpora.formats import SentenceRecord, read_labels
from corpora.formats.labels import LAYOUTS as LABEL_LAYOUTS
from corpora.formats.webanno import survey_project
from frontend.access import campaign_page, library_page, visitor
from frontend.uploading import first_records, posted, preview_step, upload_step
from frontend.views.importing.authors import AuthorsForm
from frontend.views.importing.columns import ColumnsForm
from frontend.views.importing.forms import DatasetForm, WebAnnoForm

_ROWS_SHOWN = 8
# For the names in a table that is too long to check.
_ROWS_READ = 20_000
_FILES_SURVEYED = 40

_Context = dict[str, Any]


@library_page
def dataset_upload(request: HttpRequest) -> HttpResponse:
    return upload_step(request, "frontend/imports/dataset_upload.html", "corpora-dataset-preview")


@library_page
def dataset_preview(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    def look(paths: Sequence[Path]) -> _Context:
        data, keys = dataset_files(paths)
        gold: dict[str, Annotations] = {}

        def read(progress: Progress) -> Iterator[SentenceRecord]:
            nonlocal gold
            found, gold = read_dataset(data, keys, Counter(), progress)
            return found

        targets = [(s.text, found) for s in first_records(read, 200) for found in s.occurrences]
        rows = [(text, o, gold[o.key].decision if o.key in gold else ()) for text, o in targets]
        form = DatasetForm(posted(request), initial={"name": _stem(data)})
        return {"form": form, "rows": rows[:_ROWS_SHOWN], "key_lines": keys and len(gold)}

    return _preview(request, upload_id, "dataset", look, reverse("corpora-dataset"))


@library_page
def webanno_upload(request: HttpRequest) -> HttpResponse:
    return upload_step(request, "frontend/imports/webanno_upload.html", "corpora-webanno-preview")


@library_page
def webanno_preview(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    def look(paths: Sequence[Path]) -> _Context:
        survey = survey_project(paths, None if "all" in request.GET else _FILES_SURVEYED)
        if survey.is_partial and not survey.features:
            survey = survey_project(paths)
        team, initial = team_of(visitor(request), None), {"name": _stem(paths[0])}
        form = WebAnnoForm(paths, survey, posted(request), team=team, initial=initial)
        return {"form": form, "survey": survey, "notes": dict(survey.notes)}

    return _preview(request, upload_id, "webanno", look, reverse("corpora-webanno"))


@campaign_page(Role.MANAGER)
def labels_upload(request: HttpRequest, member: Membership) -> HttpResponse:
    template = "frontend/imports/labels_upload.html"
    earlier = imports_of(member.campaign).select_related("event__actor").defer("labels", "marked")
    of_a_system = request.POST.get("whose") == "system"
    then = "systems-import-preview" if of_a_system else "import-labels-preview"
    return upload_step(request, template, then, member.campaign.name, imports=earlier)


@campaign_page(Role.MANAGER)
def labels_undo(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    record = imports_of(member.campaign).get(pk=pk)
    if request.method == "POST" and not record.undone:
        back = reverse("import-labels", args=[member.campaign.name])
        return redirect("job", request_undoing(member, pk, back=back).pk)
    return TemplateResponse(request, "frontend/imports/labels_undo.html", {"record": record})


@campaign_page(Role.MANAGER)
def labels_preview(request: HttpRequest, member: Membership, upload_id: UUID) -> HttpResponse:
    campaign, units = member.campaign, visible_units(member)

    def look(paths: Sequence[Path]) -> _Context:
        require_not_closed(campaign)
        table = labels_file(paths)
        columns = ColumnsForm(request.GET, table, LABEL_LAYOUTS)
        try:
            return {"columns": columns, **read(table, columns.choices())}
        except PolysemeError as error:
            return {"columns": columns, "error": str(error)}

    def read(table: Path, choices: Choices) -> _Context:
        notes: Counter[str] = Counter()
        # Empty if the table is too long to check here; the job checks it in any case.
        checked = first_records(
            lambda p: [match_labels(campaign, table, units, notes, p, choices)], 1
        )
        labels = checked[0] if checked else []
        rows = list(
            islice(read_labels(table, choices=choices), _ROWS_SHOWN if labels else _ROWS_READ)
        )
        names = {label.annotator for label in labels} or {row.annotator for row in rows}
        return {
            "form": AuthorsForm(posted(request), names=names, team=team_of(member.user, campaign)),
            "choices": asdict(choices),
            "rows": rows[:_ROWS_SHOWN],
            "labels": len(labels),
            "items": len({label.item_id for label in labels}),
            "annotators": sorted(names),
            "notes": dict(notes) if checked else {},
        }

    again = reverse("import-labels", args=[campaign.name])
    return _preview(request, upload_id, "labels", look, again, campaign)


def _preview(
    request: HttpRequest,
    upload_id: UUID,
    kind: str,
    look: Callable[[Sequence[Path]], _Context],
    again: str,
    campaign: Campaign | None = None,
) -> HttpResponse:
    template = f"frontend/imports/{kind}_preview.html"
    return preview_step(request, upload_id, f"import_{kind}", template, look, again, campaign)


def _stem(file: Path) -> str:
    return Path(file.stem).stem if file.stem.endswith(".data") else file.stem


urlpatterns = [
    path("new-corpus/dataset/", dataset_upload, name="corpora-dataset"),
    path("new-corpus/dataset/<uuid:upload_id>/", dataset_preview, name="corpora-dataset-preview"),
    path("new-corpus/webanno/", webanno_upload, name="corpora-webanno"),
    path("new-corpus/webanno/<uuid:upload_id>/", webanno_preview, name="corpora-webanno-preview"),
    path("campaigns/<str:name>/import-labels/", labels_upload, name="import-labels"),
    path(
        "campaigns/<str:name>/import-labels/<int:pk>/undo/", labels_undo, name="import-labels-undo"
    ),
    path(
        "campaigns/<str:name>/import-labels/<uuid:upload_id>/",
        labels_preview,
        name="import-labels-preview",
    ),
]
