"""The studies of attention, which a lemma's page shows with its argument structure."""

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from annotation.lab.arguments.attention.requesting import own_studies, request_study
from annotation.lab.arguments.attention.telling import findings
from annotation.models import Job, Membership, Role
from annotation.rules.policies import visible_lemmas
from frontend.access import campaign_page
from frontend.downloads import attachment


@campaign_page(Role.ADJUDICATOR)
@require_POST
def study(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    lemma = visible_lemmas(member).get(pk=pk)
    back = reverse("lab-lemma", args=[member.campaign.name, lemma.pk], fragment="attention")
    return redirect("job", request_study(member, back=back).pk)


@campaign_page(Role.ADJUDICATOR)
def chart(request: HttpRequest, member: Membership, job_id: int, kind: str) -> FileResponse:
    found = findings(own_studies(member).get(pk=job_id, status=Job.Status.DONE).report).get(kind)
    if not (found and found.chart):
        raise Http404
    return attachment(found.chart.encode(), f"{member.campaign.name}-attention-{kind}.svg")


_ROOT = "campaigns/<str:name>/lab/"
urlpatterns = [
    path(f"{_ROOT}<int:pk>/attention/", study, name="lab-attention"),
    path(f"{_ROOT}attention/<int:job_id>/<slug:kind>.svg", chart, name="lab-attention-chart"),
]
