"""The agreement report and its charts, as files."""

from functools import partial
from io import BytesIO

from django.http import FileResponse, Http404, HttpRequest
from django.urls import path
from django.utils.text import slugify

from annotation.models import Membership, Role
from annotation.reports import findings
from annotation.reports.archive import write_report
from annotation.reports.study import campaign_study
from annotation.rules.policies import visible_units
from frontend.access import campaign_page
from frontend.downloads import attachment
from frontend.views.reports.options import MeasureForm, Subject
from frontend.waiting import is_large, worked_out


@campaign_page(Role.ADJUDICATOR)
def report(request: HttpRequest, member: Membership, suffix: str) -> FileResponse:
    options = MeasureForm(request, member.campaign)
    write = partial(_report, member, suffix, options.chosen_coefficient, coarse=options.coarse)
    name = f"{member.campaign.name}-agreement{suffix}"
    content = worked_out(request, name, write, is_long=is_large(member.campaign))
    return attachment(content, name)


def _report(member: Membership, suffix: str, coefficient: str, *, coarse: bool) -> bytes:
    study, file = campaign_study(member.campaign, visible_units(member), coarse=coarse), BytesIO()
    write_report(study, suffix, file, coefficient)
    return file.getvalue()


@campaign_page(Role.ADJUDICATOR)
def chart(request: HttpRequest, member: Membership, kind: str) -> FileResponse:
    if kind not in findings.CHARTS:
        raise Http404
    options = MeasureForm(request, member.campaign)
    svg = findings.CHARTS[kind](options.study(visible_units(member)), options.chosen_coefficient)
    if svg is None:
        raise Http404
    return attachment(svg.encode(), f"{member.campaign.name}-{kind}.svg")


@campaign_page(Role.ADJUDICATOR)
def confusion_chart(request: HttpRequest, member: Membership, pk: int) -> FileResponse:
    subject = Subject.of(request, member, pk)
    name, study = subject.name, subject.study(MeasureForm(request, member.campaign))
    if not study.agreement.overall["items"]:
        raise Http404
    matrix = findings.confusion_matrix(study.agreement, name, study.sense_names([name])[name])
    svg = findings.confusion_chart(name, matrix)
    return attachment(svg.encode(), f"{study.name}-{slugify(name, allow_unicode=True)}.svg")


_ROOT = "campaigns/<str:name>/agreement/"
urlpatterns = [
    path(f"{_ROOT}report.html", report, {"suffix": ".html"}, name="agreement-report"),
    path(f"{_ROOT}report.zip", report, {"suffix": ".zip"}, name="agreement-archive"),
    path(f"{_ROOT}<slug:kind>.svg", chart, name="agreement-chart"),
    path(f"{_ROOT}<int:pk>/confusions.svg", confusion_chart, name="agreement-confusions"),
]
