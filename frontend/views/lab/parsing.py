"""The spaCy pipeline that parses a campaign's sentences."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _

from annotation.lab.arguments.jobs import change_pipeline, latest_parsing
from annotation.models import Membership, Queue, Role, Worker
from core import limits
from corpora.pipelines import check_pipeline, installed_pipelines
from frontend.access import campaign_page
from frontend.fields import checked_by


class PipelineForm(forms.Form):
    pipeline = forms.CharField(
        label=_("spaCy pipeline"),
        help_text=_("A name, such as fr_core_news_md, or a folder. Leave it blank for none."),
        required=False,
        max_length=limits.KEY_CHARACTERS,
        widget=forms.TextInput(attrs={"list": "pipelines"}),
    )

    def clean_pipeline(self) -> str:
        if pipeline := str(self.cleaned_data["pipeline"]):
            checked_by(check_pipeline, pipeline)
        return pipeline


@campaign_page(Role.MANAGER)
def parsing(request: HttpRequest, member: Membership) -> HttpResponse:
    campaign = member.campaign
    form = PipelineForm(request.POST or None, initial={"pipeline": campaign.pipeline})
    if form.is_valid():
        change_pipeline(campaign, form.cleaned_data["pipeline"], actor=member.user)
        messages.success(request, _("Saved."))
        return redirect(request.path)
    context = {
        "form": form,
        "pipelines": installed_pipelines(),
        "job": latest_parsing(campaign),
        "has_worker": Worker.objects.serving(Queue.MODELS).exists(),
    }
    return TemplateResponse(request, "frontend/arguments/parsing.html", context)


urlpatterns = [path("campaigns/<str:name>/parsing/", parsing, name="parsing")]
