"""Where a manager writes the guidelines of a campaign and of its lemmas."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _

from annotation.campaigns.guidelines import render_guidelines, set_guidelines
from annotation.models import Membership, Role
from core import limits
from frontend.access import campaign_page
from frontend.seen import in_turn, overtaken, warn


class GuidelinesForm(forms.Form):
    guidelines = forms.CharField(
        label=_("Guidelines"),
        help_text=_("Markdown: # heading, **bold**, *italic*, - list, [link](https://…), tables."),
        required=False,
        max_length=limits.GUIDELINES_CHARACTERS,
        widget=forms.Textarea({"rows": 16}),
    )


@campaign_page(Role.MANAGER)
@in_turn
def guidelines(request: HttpRequest, member: Membership, pk: int | None = None) -> HttpResponse:
    campaign = member.campaign
    lemma = None if pk is None else campaign.lemmas.get(pk=pk)
    markdown = (lemma or campaign).guidelines
    form = GuidelinesForm(request.POST or None, initial={"guidelines": markdown})
    changed = overtaken(request, {"guidelines": markdown})
    if changed:
        warn(request, _("The guidelines as they now stand are shown beside yours."))
    elif form.is_valid():
        markdown = form.cleaned_data["guidelines"]
        if "preview" not in request.POST:
            set_guidelines(campaign, lemma, markdown, actor=member.user)
            messages.success(request, _("The guidelines are saved."))
            return redirect(request.path)
    context = {
        "form": form,
        "unsaved": form.is_valid() and not changed,
        "lemma": lemma,
        "lemmas": campaign.lemmas.order_by("name"),
        "preview": render_guidelines(markdown),
    }
    return TemplateResponse(request, "frontend/workspace/guidelines.html", context)


urlpatterns = [
    path("campaigns/<str:name>/guidelines/", guidelines, name="guidelines"),
    path("campaigns/<str:name>/guidelines/<int:pk>/", guidelines, name="guidelines-lemma"),
]
