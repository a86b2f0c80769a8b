"""Starting an audit from automatic tags, and reading its report."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from annotation.audits import Plan, audit_report, tag_files, write_judged_tags
from annotation.audits.document import html_report, report_context
from annotation.importing import check_names
from annotation.models import Membership, Role
from annotation.rules.policies import visible_lemmas
from core import limits
from corpora.formats.tags import read_tags
from frontend.access import campaign_page, library_page
from frontend.downloads import attachment
from frontend.fields import checked_by
from frontend.uploading import first_records, posted, preview_step, upload_step
from senses.models import Inventory

_ROWS_SHOWN = 6
_LEMMAS_A_PAGE = 100


def _inventory_choices() -> list[tuple[str, str]]:
    return [(name, name) for name in Inventory.objects.values_list("name", flat=True)]


class AuditForm(forms.Form):
    inventory = forms.ChoiceField(
        label=_("Inventory"),
        choices=_inventory_choices,
        help_text=_("The one that the tagger used: dictionaries renumber senses."),
    )
    name = forms.CharField(
        label=_("Name"),
        max_length=limits.NAME_CHARACTERS,
        help_text=_("For the corpus and the campaign."),
    )
    tagger = forms.CharField(
        label=_("Tagger"),
        max_length=limits.KEY_CHARACTERS,
        help_text=_("What made the tags, for the report."),
    )
    sample = forms.IntegerField(
        label=_("Tags to draw"),
        min_value=1,
        required=False,
        help_text=_("400 give an interval within 5 points either way. Leave empty for all."),
    )
    per_lemma = forms.IntegerField(
        label=_("Or tags for each lemma"),
        min_value=1,
        required=False,
        help_text=_("To compare lemmas. The overall figure is then weighted."),
    )
    seed = forms.IntegerField(label=_("Seed"), min_value=0, initial=0)
    overlap = forms.IntegerField(
        label=_("Judges for each tag"), min_value=1, max_value=limits.OVERLAP, initial=2
    )

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        if not self.errors:
            inventory = Inventory.named(chosen["inventory"])
            chosen["name"] = checked_by(lambda name: check_names(name, inventory), chosen["name"])
            checked_by(Plan.check, Plan(**{f.name: chosen[f.name] for f in fields(Plan)}))
        return chosen


@library_page
def upload(request: HttpRequest) -> HttpResponse:
    return upload_step(request, "frontend/audits/upload.html", "new-audit-preview")


@library_page
def preview(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    def look(paths: Sequence[Path]) -> dict[str, Any]:
        data, keys = tag_files(paths)
        rows = first_records(
            lambda progress: (
                (sentence.text, *tag)
                for sentence, tags in read_tags(data, keys, notes=Counter(), progress=progress)
                for tag in tags
            ),
            _ROWS_SHOWN,
        )
        initial = {"name": data.name.partition(".")[0], "tagger": (keys or data).name}
        form = AuditForm(posted(request), initial=initial | request.GET.dict())
        return {"form": form, "rows": rows, "has_inventory": Inventory.objects.exists()}

    template, again = "frontend/audits/preview.html", reverse("new-audit")
    return preview_step(request, upload_id, "create_audit", template, look, again)


@never_cache
@campaign_page(Role.ADJUDICATOR)
def report(request: HttpRequest, member: Membership) -> HttpResponse:
    context = report_context(audit_report(member.campaign, visible_lemmas(member)))
    page = Paginator(context["lemmas"], _LEMMAS_A_PAGE).get_page(request.GET.get("page"))
    context |= {"lemmas": page, "page": page}
    return TemplateResponse(request, "frontend/audits/report.html", context)


@campaign_page(Role.ADJUDICATOR)
def report_file(request: HttpRequest, member: Membership) -> FileResponse:
    campaign = member.campaign
    html = html_report(campaign, audit_report(campaign, visible_lemmas(member)))
    return attachment(html.encode(), f"{campaign.name}-audit.html")


@campaign_page(Role.ADJUDICATOR)
def judged_tags(request: HttpRequest, member: Membership, suffix: str) -> FileResponse:
    with TemporaryDirectory() as folder:
        table = Path(folder, f"tags{suffix}")
        write_judged_tags(member.campaign, visible_lemmas(member), table)
        return attachment(table.read_bytes(), f"{member.campaign.name}-judged-tags{suffix}")


_ROOT = "campaigns/<str:name>/precision/"
urlpatterns = [
    path("new-audit/", upload, name="new-audit"),
    path("new-audit/<uuid:upload_id>/", preview, name="new-audit-preview"),
    path(_ROOT, report, name="precision"),
    path(f"{_ROOT}report.html", report_file, name="precision-report"),
    path(f"{_ROOT}tags.csv", judged_tags, {"suffix": ".csv"}, name="precision-csv"),
    path(f"{_ROOT}tags.xlsx", judged_tags, {"suffix": ".xlsx"}, name="precision-xlsx"),
]
