"""How much of a campaign is done, and how long the rest may take."""

from dataclasses import dataclass
from datetime import timedelta
from statistics import median

from django.db.models import Count, Q, Sum
from django.utils import timezone

from annotation.models import Item, Label
from annotation.models.selections import Selection, among
from annotation.reports.slots import measured_slots

_RECENT = timedelta(days=14)
_MOST_LABELS = 1000
_FEWEST_LABELS = 10


@dataclass(frozen=True)
class Workload:
    """`checksum` changes whenever a label that agreement counts is replaced."""

    slots: int
    labelled: int
    items: int
    decided: int
    disputed: int
    checksum: int

    @property
    def remaining(self) -> int:
        return self.slots - self.labelled


@dataclass(frozen=True)
class Pace:
    """The time until labelling ends if it goes on as lately, and the annotators' time in it."""

    left: timedelta
    work: timedelta | None


def workload(selection: Selection) -> Workload:
    slots = measured_slots(selection).aggregate(
        slots=Count("pk"), labelled=Count("label"), checksum=Sum("blind_label", default=0)
    )
    items = Item.objects.regular().filter(among(selection)).kept()
    statuses = items.aggregate(
        items=Count("pk"),
        decided=Count("pk", filter=Q(status=Item.Status.DECIDED)),
        disputed=Count("pk", filter=Q(status=Item.Status.DISPUTED)),
    )
    return Workload(**slots, **statuses)


def pace(selection: Selection, remaining: int) -> Pace | None:
    """Extend the pace of the latest labels, or return None if too few are recent."""
    now = timezone.now()
    recent = Label.objects.filter(
        among(selection, "item__"),
        origin__in=[Label.Origin.TYPED, Label.Origin.SIMULATED],
        created_at__gte=now - _RECENT,
    )
    labels = list(recent.order_by("-pk").values_list("created_at", "milliseconds")[:_MOST_LABELS])
    if len(labels) < _FEWEST_LABELS:
        return None
    elapsed = now - min(created_at for created_at, _milliseconds in labels)
    timed = [milliseconds for _created_at, milliseconds in labels if milliseconds]
    work = timedelta(milliseconds=median(timed) * remaining) if timed else None
    return Pace(elapsed / len(labels) * remaining, work)
