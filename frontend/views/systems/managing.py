"""Bringing a system in, from a file or from a language model; using it; deleting it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.gold.releases import release_named
from annotation.models import Membership, Role
from annotation.systems.matching import Matched, match_predictions
from annotation.systems.runs import JOB_KIND, request_run
from annotation.systems.servers import offered_servers
from annotation.systems.storing import delete_system, predictions_file
from annotation.systems.suggesting import Use, use_for_suggestions
from core.errors import PolysemeError
from core.progress import Progress
from corpora.formats.predictions import LAYOUT, prediction_format, read_predictions
from frontend.access import campaign_page
from frontend.seen import confirmed
from frontend.uploading import first_records, posted, preview_step, upload_step
from frontend.views.importing.columns import ColumnsForm
from frontend.views.systems.forms import ImportForm, OrderForm


@campaign_page(Role.MANAGER)
def upload(request: HttpRequest, member: Membership) -> HttpResponse:
    template = "frontend/systems/upload.html"
    return upload_step(request, template, "systems-import-preview", member.campaign.name)


@campaign_page(Role.MANAGER)
def preview(request: HttpRequest, member: Membership, upload_id: UUID) -> HttpResponse:
    campaign, release_name = member.campaign, request.GET.get("release", "")

    def look(paths: Sequence[Path]) -> dict[str, Any]:
        file = predictions_file(paths)
        columns = ColumnsForm.of_upload(request.GET, [file], prediction_format, [LAYOUT])
        # Only after a revision can a release's keys differ from today's.
        releases = campaign.releases.only("name") if campaign.senses_version else ()
        context = {"columns": columns, "releases": releases}

        def match(progress: Progress) -> Iterator[Matched]:
            release = release_named(campaign, release_name) if release_name else None
            records = read_predictions(file, columns.choices(), progress)
            yield match_predictions(campaign, records, file.name, release)

        try:
            # Empty if the file is too long to check here; the job checks it in any case.
            checked = first_records(match, 1)
        except PolysemeError as error:
            return context | {"error": str(error)}
        initial = {"system": file.name.partition(".")[0], "release": release_name}
        return context | {
            "form": ImportForm(campaign, posted(request), initial=initial),
            "choices": asdict(columns.choices()),
            "answered": len(checked[0].answers) if checked else 0,
            "items": campaign.items.regular().count(),
            "notes": checked[0].notes if checked else {},
        }

    again, template = (
        reverse("systems-import", args=[campaign.name]),
        "frontend/systems/preview.html",
    )
    return preview_step(request, upload_id, "import_predictions", template, look, again, campaign)


@campaign_page(Role.MANAGER)
def ask(request: HttpRequest, member: Membership) -> HttpResponse:
    campaign, servers = member.campaign, offered_servers()
    earlier = campaign.systems.filter(name=request.GET.get("system", "")).exclude(recipe={}).first()
    initial = earlier.recipe | {"system": earlier.name} if earlier else {}
    form = OrderForm(servers, posted(request), initial=initial)
    # Their consent was to these addresses.
    if confirmed(request, form.is_valid(), [(s.name, s.host, s.model) for s in servers.values()]):
        try:
            return redirect("job", request_run(member, form.order(), back=request.path).pk)
        except PolysemeError as error:
            form.add_error(None, str(error))
    context = {
        "form": form,
        "servers": servers,
        "items": campaign.items.regular().kept().count(),
        "running": member.user.jobs.unfinished().filter(campaign=campaign, kind=JOB_KIND),
    }
    return TemplateResponse(request, "frontend/systems/ask.html", context)


@require_POST
@campaign_page(Role.MANAGER)
def suggest(request: HttpRequest, member: Membership, system_id: int) -> HttpResponse:
    system = member.campaign.systems.get(pk=system_id)
    if (use := request.POST.get("use")) in Use.values:
        use_for_suggestions(system, Use(use), actor=member.user)
        messages.success(request, _("The source of suggestions is saved."))
    return redirect("systems-one", member.campaign.name, system.pk)


@campaign_page(Role.MANAGER)
def delete(request: HttpRequest, member: Membership, system_id: int) -> HttpResponse:
    system = member.campaign.systems.get(pk=system_id)
    if confirmed(request, "confirmed" in request.POST, system.updated_at):
        delete_system(system, actor=member.user)
        messages.success(request, _("“%s” is deleted.") % system.name)
        return redirect("systems", member.campaign.name)
    return TemplateResponse(request, "frontend/systems/delete.html", {"system": system})


_ROOT = "campaigns/<str:name>/systems/"
urlpatterns = [
    path(f"{_ROOT}import/", upload, name="systems-import"),
    path(f"{_ROOT}import/<uuid:upload_id>/", preview, name="systems-import-preview"),
    path(f"{_ROOT}ask/", ask, name="systems-ask"),
    path(f"{_ROOT}<int:system_id>/suggestions/", suggest, name="systems-suggest"),
    path(f"{_ROOT}<int:system_id>/delete/", delete, name="systems-delete"),
]
