"""The pages that revise one lemma, and the one that undoes a revision."""

import re

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from annotation.models import CampaignLemma, Membership, Revision, Role
from annotation.revisions import drafting, inbox
from annotation.revisions.undoing import draft_undo
from annotation.rules.policies import visible_items, visible_lemmas
from core import limits
from core.errors import ForbiddenError
from frontend.access import campaign_page
from frontend.views.revisions import forms
from frontend.views.revisions.steps import form_data, form_step, preview_step
from senses.editing import ListedSense, find

_PROPOSALS_A_PAGE = 200


@campaign_page(Role.MANAGER)
def add(request: HttpRequest, member: Membership, lemma_id: int) -> HttpResponse:
    lemma = member.campaign.lemmas.get(pk=lemma_id)
    form = forms.AdditionForm(form_data(request), lemma)

    def draft() -> Revision:
        entry, ask_again = form.cleaned_data.get("entry", 0), form.cleaned_data["ask_again"]
        return drafting.draft_addition(lemma, form.wording(), entry=entry, ask_again=ask_again)

    context = {"lemma": lemma, "title": _("Add a sense")}
    return form_step(request, member, form, draft, "form.html", context)


@campaign_page(Role.MANAGER)
def adopt(request: HttpRequest, member: Membership, lemma_id: int) -> HttpResponse:
    """Add a sense for the inbox's items or, with `?items=1,2`, as the gold of those."""
    lemma = member.campaign.lemmas.get(pk=lemma_id)
    if not visible_lemmas(member).filter(pk=lemma_id).exists():
        raise ForbiddenError(_("Proposals are hidden until you declare this lemma finished."))
    named = [int(pk) for pk in re.findall(r"[0-9]{1,18}", request.GET.get("items", ""))]
    items = inbox.proposed_items(member)
    if named:
        items = visible_items(member).kept().filter(pk__in=named[: limits.MAPPED_POINTS])
    items = items.filter(lemma__in=lemma.peers()).order_by("rank")
    # The lab sends a whole cluster.
    pages = Paginator(items.select_related("occurrence__sentence"), len(named) or _PROPOSALS_A_PAGE)
    page = pages.get_page(request.GET.get("page"))
    proposals = inbox.proposals(list(page))
    form = forms.ProposalsForm(form_data(request), lemma, [item.pk for item in page])
    form.initial["gloss"], ticked = inbox.commonest_gloss(proposals)
    if form.is_bound:
        ticked = {item.pk for item in page if str(item.pk) in request.POST.getlist("items")}
    elif named:
        ticked = set(named)

    def draft() -> Revision:
        entry, chosen = form.cleaned_data.get("entry", 0), form.cleaned_data["items"]
        return drafting.draft_addition(
            lemma, form.wording(), entry=entry, from_items=chosen, as_gold=bool(named)
        )

    context = {"lemma": lemma, "proposals": proposals, "ticked": ticked, "page": page}
    context["as_gold"] = bool(named)
    return form_step(request, member, form, draft, "proposals.html", context)


@campaign_page(Role.MANAGER)
def reword(request: HttpRequest, member: Membership, lemma_id: int) -> HttpResponse:
    lemma, sense = _chosen_sense(request, member, lemma_id)
    form = forms.WordingForm(form_data(request), lemma, sense)

    def draft() -> Revision:
        return drafting.draft_rewording(lemma, sense.key, form.wording())

    context = {
        "lemma": lemma,
        "title": _("Reword sense %s") % sense.number,
        "advice": _("Its labels follow it. If its meaning is to change, split or retire it."),
    }
    return form_step(request, member, form, draft, "form.html", context)


@campaign_page(Role.MANAGER)
def merge(request: HttpRequest, member: Membership, lemma_id: int) -> HttpResponse:
    """With `?sense=KEY&sense=KEY`, this opens at the preview."""
    lemma = member.campaign.lemmas.get(pk=lemma_id)
    data = request.GET if "sense" in request.GET and not request.POST else form_data(request)
    form = forms.MergeForm(data, drafting.senses_of(lemma))

    def draft() -> Revision:
        return drafting.draft_merge(lemma, form.cleaned_data["sense"], form.cleaned_data["gloss"])

    context = {
        "lemma": lemma,
        "title": _("Merge senses"),
        "advice": _("Their labels and examples go to one new sense. No item returns."),
    }
    return form_step(request, member, form, draft, "form.html", context)


@campaign_page(Role.MANAGER)
def split(request: HttpRequest, member: Membership, lemma_id: int) -> HttpResponse:
    lemma, sense = _chosen_sense(request, member, lemma_id)
    form = forms.SplitForm(form_data(request), sense)

    def draft() -> Revision:
        return drafting.draft_split(lemma, sense.key, form.parts())

    context = {
        "lemma": lemma,
        "sense": sense,
        "title": _("Split sense %s") % sense.number,
        "advice": _("Write a gloss for each part. This sense's items return for labelling."),
    }
    return form_step(request, member, form, draft, "form.html", context)


@campaign_page(Role.MANAGER)
def retire(request: HttpRequest, member: Membership, lemma_id: int) -> HttpResponse:
    lemma, sense = _chosen_sense(request, member, lemma_id)
    return preview_step(request, member, drafting.draft_retirement(lemma, sense.key))


@campaign_page(Role.MANAGER)
def group(request: HttpRequest, member: Membership, lemma_id: int) -> HttpResponse:
    lemma = member.campaign.lemmas.get(pk=lemma_id)
    form = forms.GroupsForm(form_data(request), lemma, drafting.senses_of(lemma))

    def draft() -> Revision:
        return drafting.draft_grouping(lemma, form.groups())

    return form_step(request, member, form, draft, "groups.html", {"lemma": lemma})


@campaign_page(Role.MANAGER)
def undo(request: HttpRequest, member: Membership, number: int) -> HttpResponse:
    return preview_step(request, member, draft_undo(member.campaign.revisions.get(number=number)))


@campaign_page(Role.MANAGER)
@require_POST
def refer(request: HttpRequest, member: Membership, lemma_id: int) -> HttpResponse:
    referred = inbox.refer_stranded_items(member, member.campaign.lemmas.get(pk=lemma_id))
    said = ngettext(
        "%d item now waits for a decision.", "%d items now wait for a decision.", referred
    )
    messages.success(request, said % referred)
    return redirect("senses-lemma", member.campaign.name, lemma_id)


def _chosen_sense(
    request: HttpRequest, member: Membership, lemma_id: int
) -> tuple[CampaignLemma, ListedSense]:
    lemma = member.campaign.lemmas.get(pk=lemma_id)
    return lemma, find(drafting.senses_of(lemma), request.GET.get("sense", ""))
