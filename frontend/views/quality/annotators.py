"""The manager's page on annotators' quality, and the annotator's training page."""

from functools import partial
from typing import Any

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
from annotation.quality.figures import figures_for
from annotation.quality.training import excuse_from_training
from annotation.rules.policies import open_lemmas, visible_units
from core.errors import PolysemeError
from frontend.access import campaign_page
from frontend.seen import in_turn, overtaken, warn
from frontend.views.quality.exercises import ChecksForm, TrainingForm
from frontend.waiting import is_large, worked_out


@campaign_page(Role.MANAGER)
@in_turn
def quality(request: HttpRequest, member: Membership) -> HttpResponse:
    campaign = member.campaign
    draws = TrainingForm(member, request), ChecksForm(member, request)
    changed = overtaken(request, {str(form.prefix): form.present() for form in draws})
    for form in (form for form in draws if form.is_valid()):
        try:
            if form.prefix in changed:
                warn(request, _("The form now shows what is set."))
            else:
                messages.success(request, form.draw())
            return redirect("quality", campaign.name)
        except PolysemeError as error:
            form.add_error(None, str(error))
    annotators = {
        one.user_id: one for one in campaign.members.filter(is_annotator=True, user__is_active=True)
    }
    rows = [
        {"figures": figures, **_exercises(annotators.get(figures.user.pk), member)}
        for figures in worked_out(
            request, _("Quality"), partial(figures_for, member), is_long=is_large(campaign)
        )
    ]
    context = {
        "rows": rows,
        "hidden": open_lemmas(member).count(),
        "training_form": draws[0],
        "checks_form": draws[1],
        "training_items": draws[0].items.count(),
        "checks": draws[1].items.count(),
    }
    return TemplateResponse(request, "frontend/quality/quality.html", context)


def _exercises(annotator: Membership | None, reader: Membership) -> dict[str, Any]:
    """Whether a present annotator is in training, and how many items of each kind they can get."""
    if not annotator:
        return {}
    campaign, units = reader.campaign, visible_units(reader)
    in_use = {
        Item.Purpose.TRAINING: campaign.pass_mark is not None,
        Item.Purpose.CHECK: campaign.has_checks,
    }
    offered = {
        purpose.value: usable_exercises(annotator, purpose).filter(unit__in=units).count()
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
