"""The manager's page on annotators' quality, and the annotator's training page."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.labelling.exercises import must_train, usable_exercises
from annotation.models import Item, Membership, Role
from annotation.quality.exercises import gold_sources, set_checks, set_training
from annotation.quality.figures import annotator_figures
from annotation.quality.training import excuse_from_training
from annotation.rules.policies import open_lemmas, visible_lemmas
from core import limits
from core.errors import PolysemeError
from frontend.access import campaign_page


class _SourceField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return str(obj.campaign.name)


class _DrawForm(forms.Form):
    source = _SourceField(
        None,
        label=_("Gold from"),
        help_text=_("This campaign, or another that you manage with the same inventory."),
        empty_label=None,
    )

    def __init__(self, manager: Membership, request: HttpRequest) -> None:
        posted = request.POST if request.POST.get("form") == self.prefix else None
        campaign = manager.campaign
        initial = {} if campaign.pass_mark is None else {"pass_mark": campaign.pass_mark}
        super().__init__(posted, initial={"source": manager, **initial})
        self.manager = manager
        self.fields["source"].queryset = gold_sources(manager)  # type: ignore[attr-defined]

    def draw(self) -> str:
        """Do what the form asks, and say what came of it."""
        raise NotImplementedError


class TrainingForm(_DrawForm):
    prefix = "training"
    size = forms.IntegerField(
        label=_("Items"), min_value=1, max_value=limits.TRAINING_ITEMS, initial=20
    )
    pass_mark = forms.IntegerField(
        label=_("Pass mark, in %"),
        help_text=_("With 0, nobody is held back."),
        min_value=0,
        max_value=100,
        initial=80,
    )

    def draw(self) -> str:
        return _("Items in the training round: %d.") % set_training(
            self.manager, **self.cleaned_data
        )


class ChecksForm(_DrawForm):
    prefix = "checks"
    per_lemma = forms.IntegerField(
        label=_("Checks for each lemma"),
        help_text=_("With 0, no more are handed out."),
        min_value=0,
        max_value=limits.CHECKS_A_LEMMA,
        initial=3,
    )

    def draw(self) -> str:
        return _("Hidden checks in use: %d.") % set_checks(self.manager, **self.cleaned_data)


@campaign_page(Role.MANAGER)
def quality(request: HttpRequest, member: Membership) -> HttpResponse:
    campaign = member.campaign
    draws = TrainingForm(member, request), ChecksForm(member, request)
    for form in (form for form in draws if form.is_valid()):
        try:
            messages.success(request, form.draw())
            return redirect("quality", campaign.name)
        except PolysemeError as error:
            form.add_error(None, str(error))
    annotators = {one.user_id: one for one in campaign.members.filter(is_annotator=True)}
    rows = [
        {"figures": figures, **_exercises(annotators.get(figures.user.pk), member)}
        for figures in annotator_figures(campaign, visible_lemmas(member))
    ]
    context = {
        "rows": rows,
        "hidden": open_lemmas(member).count(),
        "training_form": draws[0],
        "checks_form": draws[1],
        "training_items": campaign.items.filter(purpose=Item.Purpose.TRAINING).count(),
        "checks": campaign.items.filter(purpose=Item.Purpose.CHECK).count() * campaign.has_checks,
    }
    return TemplateResponse(request, "frontend/quality/quality.html", context)


def _exercises(annotator: Membership | None, reader: Membership) -> dict[str, Any]:
    """Whether a present annotator is in training, and how many items of each kind they can get."""
    if not annotator:
        return {}
    campaign, lemmas = reader.campaign, visible_lemmas(reader)
    in_use = {
        Item.Purpose.TRAINING: campaign.pass_mark is not None,
        Item.Purpose.CHECK: campaign.has_checks,
    }
    offered = {
        purpose.value: usable_exercises(annotator, purpose).filter(lemma__in=lemmas).count()
        for purpose, used in in_use.items()
        if used
    }
    return {"member": annotator, "must_train": must_train(annotator), "offered": offered}


@campaign_page(Role.MANAGER)
@require_POST
def excuse(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    excuse_from_training(member.campaign.members.get(pk=pk), actor=member.user)
    return redirect("quality", member.campaign.name)


@never_cache
@campaign_page(Role.ANNOTATOR)
def training(request: HttpRequest, member: Membership) -> HttpResponse:
    return TemplateResponse(request, "frontend/quality/training.html")


urlpatterns = [
    path("campaigns/<str:name>/quality/", quality, name="quality"),
    path("campaigns/<str:name>/quality/excuse/<int:pk>/", excuse, name="quality-excuse"),
    path("campaigns/<str:name>/label/training/", training, name="label-training"),
]
