"""Where a manager drops a draw or a lemma, and brings it back, or an item."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from annotation.campaigns import dropping
from annotation.jobs.queueing import enqueue
from annotation.models import Item, Membership, Role
from core import limits
from frontend.access import campaign_page
from frontend.waiting import can_wait

_LEMMAS_A_PAGE = 100
_ITEMS_SHOWN = 200


@campaign_page(Role.MANAGER)
def sample(request: HttpRequest, member: Membership) -> HttpResponse:
    campaign = member.campaign
    lemmas = campaign.lemmas.defer("guidelines").order_by("name")
    page = Paginator(lemmas, _LEMMAS_A_PAGE).get_page(request.GET.get("page"))
    items = Item.objects.regular().filter(campaign=campaign).exclude(dropping__alone=True)
    by_draw, by_lemma = (
        dict(items.values_list(by).annotate(Count("pk"))) for by in ("draw", "lemma")
    )
    alone = dropping.dropped_alone(member).select_related("lemma", "occurrence__sentence")
    context = {
        "draws": [(n, draw, by_draw.get(n, 0)) for n, draw in enumerate(campaign.draws, 1)],
        "page": page,
        "lemmas": [(lemma, by_lemma.get(lemma.pk, 0)) for lemma in page],
        "items": alone.order_by("-dropping__created_at")[:_ITEMS_SHOWN],
    }
    return TemplateResponse(request, "frontend/campaigns/dropping.html", context)


@require_POST
@campaign_page(Role.MANAGER)
def draw(request: HttpRequest, member: Membership, number: int) -> HttpResponse:
    dropped = "drop" in request.POST
    return _as_a_job(request, member, draw=number) or _done(
        request, member, dropping.set_draw_dropped(member, number, dropped=dropped)
    )


@require_POST
@campaign_page(Role.MANAGER)
def lemma(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    dropped = "drop" in request.POST
    return _as_a_job(request, member, lemma=pk) or _done(
        request, member, dropping.set_lemma_dropped(member, pk, dropped=dropped)
    )


@require_POST
@campaign_page(Role.MANAGER)
def item(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    return _done(request, member, dropping.bring_back_item(member, pk))


def _as_a_job(request: HttpRequest, member: Membership, **which: int) -> HttpResponse | None:
    """If the items are many."""
    campaign = member.campaign
    if not (
        campaign.items.filter(**which)[limits.REVISED_AT_ONCE :].exists() and can_wait(request)
    ):
        return None
    back = reverse("dropping", args=[campaign.name])
    given = {**which, "dropped": "drop" in request.POST, "back": back}
    return redirect("job", enqueue("drop", given, requested_by=member.user, campaign=campaign).pk)


def _done(request: HttpRequest, member: Membership, count: int) -> HttpResponse:
    if "drop" in request.POST:
        text = ngettext("%d item is dropped.", "%d items are dropped.", count)
    else:
        text = ngettext("%d item is back.", "%d items are back.", count)
    messages.success(request, text % count)
    page = request.POST.get("page", "")
    query = {"page": page} if page not in ("", "1") else None
    return redirect(reverse("dropping", args=[member.campaign.name], query=query))


_HERE = "campaigns/<str:name>/dropping/"
urlpatterns = [
    path(_HERE, sample, name="dropping"),
    path(f"{_HERE}draws/<int:number>/", draw, name="dropping-draw"),
    path(f"{_HERE}lemmas/<int:pk>/", lemma, name="dropping-lemma"),
    path(f"{_HERE}items/<int:pk>/", item, name="dropping-item"),
]
