"""Taking items out of the work and the gold, and bringing them back. The campaign is halted."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Exists, Min, OuterRef, Q, QuerySet, Subquery

from annotation.models import (
    Assignment,
    Campaign,
    Decision,
    DroppedItem,
    Item,
    Label,
    WithdrawnDecision,
)
from annotation.rules.automatic import follow_senses
from annotation.rules.carrying.plan import Plan
from annotation.rules.carrying.scope import Scope
from annotation.rules.items import mark_for_review, refer, reopen, settle_items, undecide
from annotation.rules.slots import offer_again
from core.bulk import batched, insert_rows

_REMEMBERED = "item_id", "alone", "disputed", "decision_id", "needs_review"


def drop(items: QuerySet[Item], *, alone: bool) -> None:
    """Their labels stay in their slots, where revisions go on carrying them over."""
    kept = items.exclude(status=Item.Status.DROPPED)
    rows = [
        (pk, alone, status == Item.Status.DISPUTED, decision if _stands(kind) else None, review)
        for pk, status, decision, kind, review in kept.values_list(
            "pk", "status", "decision", "decision__kind", "needs_review"
        )
    ]
    insert_rows(DroppedItem, _REMEMBERED, rows)
    undecide((row[0] for row in rows), Item.Status.DROPPED)


def follow_drops(campaign: Campaign, items: QuerySet[Item] | None = None) -> None:
    """Drop the items of dropped lemmas and draws, and bring back those of the others."""
    items = campaign.items.all() if items is None else items
    out = Q(lemma__dropped=True) | Q(draw__in=campaign.dropped_draws)
    drop(items.filter(out), alone=False)
    _bring_back(campaign, items.filter(~out, dropping__alone=False))


@contextmanager
def undropped(campaign: Campaign, item_ids: list[int]) -> Iterator[None]:
    """Let a change act on dropped items as on any other, for them to come back with its effect."""
    dropped = dict(DroppedItem.objects.filter(item__in=item_ids).values_list("item", "alone"))
    _bring_back(campaign, campaign.items.filter(pk__in=dropped))
    yield
    for alone in set(dropped.values()):
        drop(
            campaign.items.filter(pk__in=[pk for pk in dropped if dropped[pk] == alone]),
            alone=alone,
        )


def _stands(kind: str | None) -> bool:
    return kind not in (None, *Decision.DERIVED)


def _bring_back(campaign: Campaign, items: QuerySet[Item]) -> None:
    ids = list(items.order_by("pk").values_list("pk", flat=True))
    revisions = list(campaign.revisions.defer("before", "after"))
    for some in batched(ids):
        batch, rows = Item.objects.filter(pk__in=some), DroppedItem.objects.filter(item__in=some)
        _put_back(rows)
        if revisions:
            # Its slots were carried over meanwhile, and its decision was not.
            Plan(Scope(campaign, batch, revisions, campaign.inventory_id)).write()
        settle_items(list(batch.exclude(_overruled())), changed=False)
        follow_senses(campaign, batch)
        rows.delete()
        offer_again(campaign.pk, batch.aggregate(first=Min("rank"))["first"])


def _put_back(rows: QuerySet[DroppedItem]) -> None:
    """Answers on their way when an item was dropped are in its slots, and have their effect now."""
    later = Label.objects.filter(
        item=OuterRef("item"), carried_from=None, created_at__gt=OuterRef("created_at")
    )
    ruled = rows.exclude(decision=None)
    reopen(rows.values_list("item", flat=True))
    refer(rows.filter(~Exists(later), disputed=True).values_list("item", flat=True))
    Item.objects.filter(pk__in=ruled.values("item")).update(
        status=Item.Status.DECIDED,
        decision=Subquery(ruled.filter(item=OuterRef("pk")).values("decision")),
    )
    mark_for_review(
        ruled.filter(Q(needs_review=True) | Exists(later)).values_list("item", flat=True)
    )


def _overruled() -> Q:
    """Labels that an adjudicator overruled do not become gold for the ruling's being gone."""
    withdrawn = WithdrawnDecision.objects.filter(decision__item=OuterRef("pk"))
    lacking = Assignment.objects.filter(item=OuterRef("pk"), label=None)
    return Q(Exists(withdrawn), ~Exists(lacking), status=Item.Status.DISPUTED)
