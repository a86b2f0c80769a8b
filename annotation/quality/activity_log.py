"""Reading the activity log: events, labels and decisions, merged by time."""

import heapq
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q, QuerySet
from django.db.models.fields.json import KT
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.adjudication.history import Act, decision_act, label_act, ruling_act
from annotation.models import Campaign, CampaignLemma, Decision, Item, Label, Ruling, Unit
from annotation.models.selections import met_in
from annotation.quality.events import event_act

LINES_A_PAGE = 50


class Source(models.TextChoices):
    EVENTS = "events", _("Management")
    LABELS = "labels", _("Labels")
    RULINGS = "rulings", _("Adjudication")
    DECISIONS = "decisions", _("Unanimous and imported gold")


class Line(NamedTuple):
    source: str
    row_id: int
    act: Act
    item: Item | None


@dataclass(frozen=True)
class LogQuery:
    """`before` gives, for each source, the id of the last row already read."""

    sources: Collection[str]
    before: Mapping[str, int]
    person: User | None = None
    lemma: CampaignLemma | None = None


def read_log(
    campaign: Campaign, units: QuerySet[Unit], query: LogQuery
) -> tuple[list[Line], dict[str, int] | None]:
    """A page of the log, the last act first, and the `before` of the next page if there is one."""
    streams = []
    for source, rows in _rows(campaign, units, query).items():
        if source in query.sources:
            earlier = rows.filter(pk__lt=query.before[source]) if source in query.before else rows
            streams.append(_lines(source, earlier))
    merged = heapq.merge(*streams, key=lambda line: line.act.at, reverse=True)
    lines = list(islice(merged, LINES_A_PAGE))
    more = next(merged, None) is not None
    return lines, {**query.before, **{line.source: line.row_id for line in lines}} if more else None


def _rows(campaign: Campaign, units: QuerySet[Unit], query: LogQuery) -> dict[str, QuerySet[Any]]:
    # An event names a lemma and no passage, so it shows once all of the lemma's items do.
    lemmas = campaign.lemmas.exclude(met_in(campaign, campaign.units.exclude(pk__in=units)))
    seen = Q(item__unit__in=units)
    if query.lemma:
        lemmas, seen = lemmas.filter(pk=query.lemma.pk), seen & Q(item__lemma=query.lemma)
    readable = Q(lemma_name__in=lemmas.values("name"))
    if not query.lemma:
        readable |= ~Q(details__has_key="lemma")
    events = campaign.events.alias(lemma_name=KT("details__lemma")).filter(readable)
    labels = Label.objects.filter(seen).exclude(origin=Label.Origin.REVISION)
    rulings = Ruling.objects.filter(seen)
    decisions = Decision.objects.filter(seen, carried_from=None)
    decisions = decisions.exclude(kind=Decision.Kind.ADJUDICATED)
    if person := query.person:
        events, labels = events.filter(actor=person), labels.filter(annotator=person)
        rulings, decisions = rulings.filter(adjudicator=person), decisions.none()
    item = ("item__lemma", "item__occurrence__sentence")
    return {
        Source.EVENTS: events.select_related("actor"),
        Source.LABELS: labels.select_related("annotator", "sense", *item),
        Source.RULINGS: rulings.select_related("adjudicator", *item),
        Source.DECISIONS: decisions.select_related(*item),
    }


def _lines(source: str, rows: QuerySet[Any]) -> list[Line]:
    # Ids first, so that the database sorts numbers and not whole joined rows.
    ids = list(rows.order_by("-pk").values_list("pk", flat=True)[: LINES_A_PAGE + 1])
    return [
        Line(source, row.pk, _ACTS[source](row), getattr(row, "item", None))
        for row in rows.filter(pk__in=ids).order_by("-pk")
    ]


def _label_act(label: Label) -> Act:
    titles = {
        Item.Purpose.TRAINING: _("Answered in training"),
        Item.Purpose.CHECK: _("Labelled a hidden check"),
        Item.Purpose.REGULAR: pgettext_lazy("an act", "Labelled"),
    }
    what = str(titles[Item.Purpose(label.item.purpose)])
    if label.origin != Label.Origin.TYPED:
        what += f" ({label.get_origin_display().lower()})"
    return label_act(label, what, label.annotator.username)


_ACTS: dict[str, Callable[[Any], Act]] = {
    Source.EVENTS: event_act,
    Source.LABELS: _label_act,
    Source.RULINGS: ruling_act,
    Source.DECISIONS: decision_act,
}
