"""Training a small encoder on one of the site's corpora."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _

from annotation.encoders.requesting import check_order, request_training, trainings
from annotation.models import Job, Membership, Role
from annotation.suggestions import encoder_of
from core import limits
from corpora.models import Corpus
from corpora.pipelines import installed_pipelines
from frontend.access import campaign_page
from frontend.fields import checked_by

_KINDS = {
    "context2vec": _("context2vec: reads the words on either side"),
    "dag2vec": _("Dag2vec: reads the parse"),
    "awe": _("Averaged word embeddings: the quickest"),
}


class TrainingForm(forms.Form):
    kind = forms.ChoiceField(label=_("Model"), choices=_KINDS)
    corpus = forms.ModelChoiceField(Corpus.objects.all(), label=_("Corpus"), empty_label=None)
    epochs = forms.IntegerField(
        label=_("Passes over the corpus"),
        help_text=_("Leave it blank for what suits the corpus's size."),
        required=False,
        min_value=0,
        max_value=limits.TRAINING_EPOCHS,
    )
    pipeline = forms.CharField(
        label=_("spaCy pipeline"),
        help_text=_(
            "Optional. For Dag2vec, it parses the sentences that have no parse. "
            "For averaged embeddings, its word vectors are taken, and nothing is trained."
        ),
        required=False,
        max_length=limits.KEY_CHARACTERS,
        widget=forms.TextInput(attrs={"list": "pipelines"}),
    )

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            order = [self.cleaned_data[name] for name in ("kind", "epochs", "pipeline")]
            checked_by(lambda given: check_order(*given), order)
        return self.cleaned_data


@campaign_page(Role.MANAGER)
def encoders(request: HttpRequest, member: Membership) -> HttpResponse:
    campaign = member.campaign
    form = TrainingForm(request.POST or None, initial={"corpus": campaign.corpora.first()})
    if form.is_valid():
        return redirect("job", request_training(member, **form.cleaned_data, back=request.path).pk)
    done = trainings(campaign).filter(status=Job.Status.DONE)
    context = {
        "form": form,
        "pipelines": installed_pipelines(),
        "in_use": encoder_of(campaign),
        "running": trainings(campaign).filter(finished_at=None, requested_by=member.user),
        "trained": {job.report["folder"]: job.report for job in done}.values(),
    }
    return TemplateResponse(request, "frontend/suggestions/encoders.html", context)


urlpatterns = [path("campaigns/<str:name>/encoders/", encoders, name="encoders")]
