"""The adjudicator's pages: what awaits in each lemma or passage, and the screen that decides it."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.adjudication.options import set_adjudication_rules
from annotation.adjudication.queue import Pile, pile_sizes
from annotation.campaigns.guidelines import render_guidelines
from annotation.models import Item, Membership, Role
from annotation.rules.policies import met_lemmas, open_lemmas, visible_items, visible_units
from core import limits
from frontend.access import campaign_page
from frontend.grouping import grouping_of

_LEMMAS_A_PAGE = 100
_SCREENS = {"lemma": "adjudicate-lemma", "unit": "adjudicate-passage"}


class RulesForm(forms.Form):
    named_annotators = forms.BooleanField(
        label=_("Name the annotators"),
        help_text=_("Otherwise adjudicators see the labels unnamed, in a shuffled order."),
        required=False,
    )
    reconciling = forms.BooleanField(
        label=_("Let annotators reconcile their own disputes"),
        help_text=_(
            "For a small team. Someone who is also an adjudicator may then decide an item that "
            "they labelled, once all its annotators have declared its lemma or passage finished."
        ),
        required=False,
    )


def _place_among_adjudicators(member: Membership) -> dict[str, int]:
    """Where the person starts in a list. Managers, who decide less often, come last."""
    team = member.campaign.members.filter(Q(is_adjudicator=True) | Q(is_manager=True))
    ids = list(team.order_by("-is_adjudicator", "pk").values_list("pk", flat=True))
    return {"place": ids.index(member.pk), "adjudicators": len(ids)}


@never_cache
@campaign_page(Role.ADJUDICATOR)
def lemmas(request: HttpRequest, member: Membership) -> HttpResponse:
    grouping = grouping_of(request, member.campaign)
    sizes = pile_sizes(member, grouping.field)
    rows = [(group, counts) for group, counts in sizes.items() if any(counts.values())]
    rows.sort(key=lambda row: not (row[1][Pile.DISPUTED] or row[1][Pile.REVIEW]))
    totals = {pile: sum(counts[pile] for counts in sizes.values()) for pile in Pile.values}
    disputed = visible_items(member).filter(status=Item.Status.DISPUTED).count()
    context = {
        "page": Paginator(rows, _LEMMAS_A_PAGE).get_page(request.GET.get("page")),
        "piles": [(pile.label, totals[pile]) for pile in Pile],
        "first": next((group for group, counts in rows if counts[Pile.DISPUTED]), None),
        "grouping": grouping,
        "route": _SCREENS[grouping.field],
        "hidden": open_lemmas(member).count(),
        "own_disputes": disputed - totals[Pile.DISPUTED],
        "form": RulesForm(initial=vars(member.campaign)),
    }
    return TemplateResponse(request, "frontend/adjudication/lemmas.html", context)


# A page restored by the Back button would hold items that have since been decided.
@never_cache
@campaign_page(Role.ADJUDICATOR)
def screen(request: HttpRequest, member: Membership, pk: int, by: str) -> HttpResponse:
    passages = visible_units(member).filter(lemma=None)
    group = passages.get(pk=pk) if by == "unit" else met_lemmas(member).get(pk=pk)
    pile = next((pile for pile in Pile if pile == request.GET.get("pile")), Pile.DISPUTED)
    sizes = pile_sizes(member, by)
    waiting = [other for other, counts in sizes.items() if counts[pile] and other != group]
    script_data = {
        "name": member.campaign.name,
        "passage" if by == "unit" else "lemma": pk,
        "pile": pile.value,
        "limit": limits.DISPUTE_COUNT,
        **_place_among_adjudicators(member),
    }
    context = {
        "group": group,
        "route": _SCREENS[by],
        "pile": pile,
        "piles": [(other, sizes[group][other]) for other in Pile],
        "following": min(waiting, key=lambda other: (other.pk < pk, other.pk), default=None),
        "script_data": script_data,
        "lemma_guidelines": render_guidelines(getattr(group, "guidelines", "")),
        "campaign_guidelines": render_guidelines(member.campaign.guidelines),
        "reason_limit": limits.COMMENT_CHARACTERS,
    }
    return TemplateResponse(request, "frontend/adjudication/screen.html", context)


@campaign_page(Role.MANAGER)
@require_POST
def rules(request: HttpRequest, member: Membership) -> HttpResponse:
    form = RulesForm(request.POST)
    if form.is_valid():
        set_adjudication_rules(member.campaign, actor=member.user, **form.cleaned_data)
        messages.success(request, _("The rules of adjudication are saved."))
    return redirect("adjudicate", member.campaign.name)


urlpatterns = [
    path("campaigns/<str:name>/adjudicate/", lemmas, name="adjudicate"),
    path(
        "campaigns/<str:name>/adjudicate/<int:pk>/",
        screen,
        {"by": "lemma"},
        name="adjudicate-lemma",
    ),
    path(
        "campaigns/<str:name>/adjudicate/passages/<int:pk>/",
        screen,
        {"by": "unit"},
        name="adjudicate-passage",
    ),
    path("campaigns/<str:name>/adjudicate/rules/", rules, name="adjudicate-rules"),
]
