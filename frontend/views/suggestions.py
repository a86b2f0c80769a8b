"""A campaign's model, how encoders compare on its gold, and what suggestions do to annotators."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.gold.taggers import require_may_take_tagger
from annotation.jobs.queueing import enqueue
from annotation.jobs.uploads import upload_paths
from annotation.models import Membership, Role
from annotation.reports.charts import interval_chart
from annotation.rules.policies import open_lemmas, visible_units
from annotation.suggestions import change_encoder, encoder_of, suggestion_status
from annotation.suggestions.anchoring import Anchoring, measure_anchoring
from annotation.suggestions.comparing import own_evaluations, request_evaluation
from annotation.suggestions.evaluation import learning_curve
from annotation.suggestions.tagging_job import request_tagging
from core import limits
from core.errors import ConflictError
from corpora.models import Corpus
from frontend.access import campaign_page
from frontend.downloads import attachment

_RECIPES = {
    "default": _("The one that annotators get"),
    "thesis": _("Nearest mean in the last layer"),
    "mfs": _("Most frequent sense"),
}


class EncoderForm(forms.Form):
    encoder = forms.CharField(
        label=_("Encoder"),
        help_text=_(
            "A name on the Hugging Face hub, or a folder on the worker's machine. "
            "Leave it blank for the site's default."
        ),
        required=False,
        max_length=limits.KEY_CHARACTERS,
    )


class TrialForm(forms.Form):
    encoder = forms.CharField(label=_("Encoder to test"), max_length=limits.KEY_CHARACTERS)
    recipe = forms.ChoiceField(label=_("Recipe"), choices=_RECIPES)


class TaggingForm(forms.Form):
    corpus = forms.ModelChoiceField(Corpus.objects.all(), label=_("Corpus"), empty_label=None)


@campaign_page(Role.MANAGER)
def suggestions(request: HttpRequest, member: Membership) -> HttpResponse:
    campaign = member.campaign
    form = EncoderForm(request.POST or None, initial={"encoder": campaign.encoder})
    if form.is_valid():
        change_encoder(campaign, form.cleaned_data["encoder"], actor=member.user)
        messages.success(request, _("The encoder is saved."))
        return redirect(request.path)
    return _page(request, member, form=form)


@require_POST
@campaign_page(Role.MANAGER)
def evaluate(request: HttpRequest, member: Membership) -> HttpResponse:
    form = TrialForm(request.POST, prefix="trial")
    if not form.is_valid():
        return _page(request, member, trial_form=form)
    back = reverse("suggestions", args=[member.campaign.name])
    return redirect("job", request_evaluation(member, **form.cleaned_data, back=back).pk)


@require_POST
@campaign_page(Role.MANAGER)
def disambiguate(request: HttpRequest, member: Membership) -> HttpResponse:
    form = TaggingForm(request.POST)
    back = reverse("suggestions", args=[member.campaign.name])
    if form.is_valid():
        try:
            job = request_tagging(member, form.cleaned_data["corpus"], back=back)
        except ConflictError as error:
            form.add_error("corpus", str(error))
        else:
            return redirect("job", job.pk)
    return _page(request, member, tagging_form=form)


@require_POST
@campaign_page(Role.MANAGER)
def tagger(request: HttpRequest, member: Membership) -> HttpResponse:
    require_may_take_tagger(member)
    back = {"back": reverse("suggestions", args=[member.campaign.name])}
    job = enqueue("export_tagger", back, requested_by=member.user, campaign=member.campaign)
    return redirect("job", job.pk)


@campaign_page(Role.MANAGER)
def tags(request: HttpRequest, member: Membership, upload_id: UUID) -> FileResponse:
    member.campaign.jobs.get(kind="disambiguate", report__upload=str(upload_id))
    table = upload_paths(member.user.uploads.get(pk=upload_id).pk)[0]
    name = f"{member.campaign.name}-{table.name}"
    return FileResponse(table.open("rb"), as_attachment=True, filename=name)


@campaign_page(Role.MANAGER)
def curve(request: HttpRequest, member: Membership, pk: int) -> FileResponse:
    svg = learning_curve(own_evaluations(member).get(pk=pk).report)
    return attachment(svg.encode(), f"{member.campaign.name}-learning-curve.svg")


@campaign_page(Role.MANAGER)
def anchoring(request: HttpRequest, member: Membership) -> HttpResponse:
    measured = measure_anchoring(member.campaign, visible_units(member))
    context = {
        "anchoring": measured,
        "chart": _anchoring_chart(measured),
        "hidden": open_lemmas(member).count(),
    }
    return TemplateResponse(request, "frontend/suggestions/anchoring.html", context)


@campaign_page(Role.MANAGER)
def anchoring_chart(request: HttpRequest, member: Membership) -> FileResponse:
    svg = _anchoring_chart(measure_anchoring(member.campaign, visible_units(member)))
    return attachment(svg.encode(), f"{member.campaign.name}-anchoring.svg")


def _page(request: HttpRequest, member: Membership, **bound: forms.Form) -> HttpResponse:
    campaign = member.campaign
    context = {
        "status": suggestion_status(campaign),
        "encoder": encoder_of(campaign),
        "form": EncoderForm(initial={"encoder": campaign.encoder}),
        "trial_form": TrialForm(initial={"encoder": encoder_of(campaign)}, prefix="trial"),
        "tagging_form": TaggingForm(initial={"corpus": campaign.corpora.first()}),
        "evaluations": [(job, _RECIPES[job.report["recipe"]]) for job in own_evaluations(member)],
    }
    return TemplateResponse(request, "frontend/suggestions/suggestions.html", context | bound)


def _anchoring_chart(measured: Anchoring) -> str:
    rows = []
    for comparison in measured.comparisons:
        if not comparison.in_seconds:
            rows.append((comparison.name, comparison.suggested))
            rows.append((gettext("in the control group"), comparison.control))
    return interval_chart(gettext("With suggestions, and without"), rows)


_ROOT = "campaigns/<str:name>/suggestions/"
urlpatterns = [
    path(_ROOT, suggestions, name="suggestions"),
    path(f"{_ROOT}tests/", evaluate, name="suggestions-evaluate"),
    path(f"{_ROOT}tests/<int:pk>.svg", curve, name="suggestions-curve"),
    path(f"{_ROOT}tagger/", tagger, name="suggestions-tagger"),
    path(f"{_ROOT}tags/", disambiguate, name="suggestions-disambiguate"),
    path(f"{_ROOT}tags/<uuid:upload_id>.csv", tags, name="suggestions-tags"),
    path(f"{_ROOT}anchoring/", anchoring, name="suggestions-anchoring"),
    path(f"{_ROOT}anchoring.svg", anchoring_chart, name="suggestions-anchoring-chart"),
]
