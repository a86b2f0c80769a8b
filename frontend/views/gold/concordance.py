"""The gold as a concordance, with the senses' shares, and one item with its history."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from annotation.adjudication.history import answers_in_words, item_history, label_act
from annotation.adjudication.votes import votes_on
from annotation.gold.concordance import Filters, concordance_csv, gold_ids, gold_lines
from annotation.gold.redeciding import redecide
from annotation.gold.shares import sense_shares
from annotation.labelling.own_work import sentences_around
from annotation.models import CampaignLemma, Membership, Role
from annotation.reports.charts import as_pdf
from annotation.rules.policies import open_lemmas, visible_items
from core.errors import PolysemeError
from corpora.formats.metadata import all_fields
from frontend.access import campaign_page
from frontend.downloads import attachment
from frontend.views.gold.filters import FilterForm, VerdictForm
from frontend.waiting import is_large, worked_out

_LINES_A_PAGE = 50


# A page restored by the Back button would show gold that has since been changed.
@never_cache
@campaign_page(Role.ADJUDICATOR)
def concordance(request: HttpRequest, member: Membership) -> HttpResponseBase:
    form = FilterForm(member, request.GET)
    context, status = _carry_out(request, member, form.chosen)
    if status == 302:
        return redirect(request.get_full_path())
    context |= {"form": form, "hidden_lemmas": open_lemmas(member).count()}
    if form.is_valid():
        ids = gold_ids(member, form.filters(), request.GET.get("order", ""))
        page = Paginator(ids, _LINES_A_PAGE).get_page(request.GET.get("page"))
        context |= {"page": page, "lines": gold_lines(member, list(page))}
        if form.chosen:
            context["shares"] = sense_shares(member, form.filters(), form.cleaned_data["by"])
    return TemplateResponse(request, "frontend/gold/concordance.html", context, status=status)


@never_cache
@campaign_page(Role.ADJUDICATOR)
def item_page(request: HttpRequest, member: Membership, pk: int) -> HttpResponseBase:
    item = visible_items(member).select_related("lemma").get(pk=pk)
    context, status = _carry_out(request, member, item.lemma)
    if status == 302:
        return redirect(request.get_full_path())
    [gold] = gold_lines(member, [item.occurrence_id])
    sentence = gold.item.occurrence.sentence
    votes = votes_on(member.campaign, [gold.item])[pk]
    given = answers_in_words(label_act(vote.label, "", None) for vote in votes)
    acts = item_history(member.campaign, gold.item)
    context |= {
        "gold": gold,
        "around": sentences_around(sentence),
        "facts": all_fields(sentence.document, sentence.metadata).items(),
        "votes": list(zip(votes, given, strict=True)),
        "history": list(zip(acts, answers_in_words(acts), strict=True)),
    }
    return TemplateResponse(request, "frontend/gold/item.html", context, status=status)


@campaign_page(Role.ADJUDICATOR)
def table(request: HttpRequest, member: Membership) -> HttpResponseBase:
    write = partial(
        _table, member, _checked(member, request).filters(), request.GET.get("order", "")
    )
    name = f"{member.campaign.name}-concordance.csv"
    return StreamingHttpResponse(
        worked_out(request, name, write, is_long=is_large(member.campaign)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def _table(member: Membership, filters: Filters, order: str) -> Iterable[str]:
    return concordance_csv(member, gold_ids(member, filters, order))


@campaign_page(Role.ADJUDICATOR)
def chart(request: HttpRequest, member: Membership, suffix: str) -> HttpResponseBase:
    form = FilterForm(member, request.GET)
    if not (form.is_valid() and form.chosen):
        raise Http404
    shares = sense_shares(member, form.filters(), form.cleaned_data["by"])
    if not shares.rows:
        raise Http404
    svg, name = shares.chart(), slugify(shares.title, allow_unicode=True)
    return attachment(as_pdf(svg) if suffix == ".pdf" else svg.encode(), name + suffix)


def _checked(member: Membership, request: HttpRequest) -> FilterForm:
    form = FilterForm(member, request.GET)
    if not form.is_valid():
        raise PolysemeError(" ".join(str(each) for of in form.errors.values() for each in of))
    return form


def _carry_out(
    request: HttpRequest, member: Membership, lemma: CampaignLemma | None
) -> tuple[dict[str, Any], int]:
    """Apply the verdict that was sent, if any. Return what its form needs, and the status."""
    if request.method != "POST":
        return {"verdict_form": VerdictForm(member, lemma)}, 200
    form, status = VerdictForm(member, lemma, request.POST), 400
    try:
        if form.is_valid():
            count = redecide(member, form.versions(), form.as_verdict())
            done = ngettext("Done for %(count)d item.", "Done for %(count)d items.", count)
            messages.success(request, done % {"count": count})
            return {}, 302
    except PolysemeError as error:
        messages.error(request, str(error), extra_tags="pinned")
        status = error.http_status
    return {"verdict_form": form, "ticked": form.versions()}, status


_ROOT = "campaigns/<str:name>/gold/"

urlpatterns = [
    path(f"{_ROOT}items/", concordance, name="gold-items"),
    path(f"{_ROOT}items/<int:pk>/", item_page, name="gold-item"),
    path(f"{_ROOT}items.csv", table, name="gold-items-csv"),
    path(f"{_ROOT}shares.svg", chart, {"suffix": ".svg"}, name="gold-items-svg"),
    path(f"{_ROOT}shares.pdf", chart, {"suffix": ".pdf"}, name="gold-items-pdf"),
]
