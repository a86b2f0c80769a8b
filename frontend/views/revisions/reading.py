"""The pages that show a campaign's senses, their history and the inbox."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Min, Q
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from annotation.models import Assignment, Membership, Revision, Role
from annotation.revisions.applying import may_see_effect
from annotation.revisions.groups import groups_by_word, groups_of
from annotation.revisions.inbox import proposed_items, stranded_items
from annotation.revisions.undoing import undoable
from annotation.rules.policies import open_lemmas, visible_items
from frontend.access import campaign_page
from frontend.views.revisions.summaries import summary
from senses.revising import read_senses

_LEMMAS_A_PAGE = 100
_REVISIONS_A_PAGE = 20
_RECENT_REVISIONS = 3


@campaign_page(Role.MANAGER)
def lemmas(request: HttpRequest, member: Membership) -> HttpResponse:
    campaign = member.campaign
    # One lemma stands for all those of a tagset.
    firsts = campaign.lemmas.values("pos").annotate(first=Min("pk")).values("first")
    listed = campaign.lemmas.filter(~Q(pos__in=campaign.tagsets) | Q(pk__in=firsts))
    page = Paginator(listed.order_by("name"), _LEMMAS_A_PAGE).get_page(request.GET.get("page"))
    senses = read_senses(campaign.inventory_id, {lemma.listed_as for lemma in page})
    groups = groups_by_word(campaign)
    revised = campaign.revisions.exclude(lemma=None).values_list("lemma__lemma", "lemma__pos")
    revisions = Counter(campaign.listed_as(*word) for word in revised)
    rows = [
        (lemma, len(senses[word := lemma.listed_as]), len(groups[word]), revisions[word])
        for lemma in page
    ]
    context = {"page": page, "rows": rows, "proposed": proposed_items(member).count()}
    return TemplateResponse(request, "frontend/revisions/lemmas.html", context)


@campaign_page(Role.MANAGER)
def lemma_senses(request: HttpRequest, member: Membership, lemma_id: int) -> HttpResponse:
    lemma = member.campaign.lemmas.get(pk=lemma_id)
    peers = lemma.peers()
    items = visible_items(member).filter(lemma__in=peers).kept()
    slots = Assignment.objects.filter(item__in=items)
    labels = Counter(slots.values_list("label__answer", flat=True))
    groups = {key: group.gloss for group in groups_of(lemma) for key in group.senses}
    senses = lemma.senses().select_related("entry")
    revisions = member.campaign.revisions.filter(lemma__in=peers)
    context = {
        "lemma": lemma,
        "rows": [(sense, labels[sense.key], groups.get(sense.key)) for sense in senses],
        "several_entries": len({sense.entry_id for sense in senses}) > 1,
        "blind": open_lemmas(member).filter(pk__in=peers).exists(),
        "proposed": proposed_items(member).filter(lemma__in=peers).count(),
        "stranded": len(stranded_items(member, lemma)),
        "records": _records(member, revisions.reverse()[:_RECENT_REVISIONS]),
    }
    return TemplateResponse(request, "frontend/revisions/lemma.html", context)


@campaign_page(Role.MANAGER)
def history(request: HttpRequest, member: Membership) -> HttpResponse:
    revisions = member.campaign.revisions.reverse().select_related("lemma", "actor")
    page = Paginator(revisions, _REVISIONS_A_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "records": _records(member, page)}
    return TemplateResponse(request, "frontend/revisions/history.html", context)


@campaign_page(Role.MANAGER)
def inbox(request: HttpRequest, member: Membership) -> HttpResponse:
    proposed = proposed_items(member).values_list("lemma", flat=True)
    named = {lemma.pk: lemma for lemma in member.campaign.lemmas.filter(pk__in=proposed)}
    standing = {lemma.listed_as: lemma for lemma in named.values()}
    counts = Counter(standing[named[pk].listed_as] for pk in proposed if pk in named)
    context = {
        "rows": counts.most_common(),
        "hidden": open_lemmas(member).count(),
    }
    return TemplateResponse(request, "frontend/revisions/inbox.html", context)


def _records(member: Membership, revisions: Iterable[Revision]) -> list[dict[str, Any]]:
    numbers = undoable(member.campaign)
    return [
        {
            **summary(revision, revision.effect if may_see_effect(member, revision) else None),
            "undoable": revision.number in numbers,
        }
        for revision in revisions
    ]
