"""What waits for a manager: proposals of missing senses, and items that nobody can label."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.answers import MISSING_SENSE
from annotation.models import (
    Assignment,
    CampaignLemma,
    Item,
    Label,
    Membership,
    Role,
    WithdrawnDecision,
    WithdrawnLabel,
)
from annotation.rules.event_log import log_event
from annotation.rules.items import refer
from annotation.rules.locks import halt_work
from annotation.rules.offers import stranded
from annotation.rules.policies import require_role, visible_items


@dataclass(frozen=True)
class Proposal:
    """An item for which a sense is said to be missing, with the labels that say so."""

    item: Item
    labels: list[Label]


def proposed_items(member: Membership) -> QuerySet[Item]:
    """Items whose gold is MISSING_SENSE, or that have no gold yet and such a label."""
    said = Assignment.objects.filter(item=OuterRef("pk"), label__answer=MISSING_SENSE)
    items = visible_items(member).kept()
    return items.filter(Q(decision__answers=[MISSING_SENSE]) | Q(Exists(said), decision=None))


def proposals(items: list[Item]) -> list[Proposal]:
    """`items` are visible to the reader."""
    labels = defaultdict(list)
    slots = Assignment.objects.filter(item__in=items, label__answer=MISSING_SENSE)
    for label in Label.objects.filter(pk__in=slots.values("label")).order_by("proposed_gloss"):
        labels[label.item_id].append(label)
    return [Proposal(item, labels[item.pk]) for item in items]


def stranded_items(member: Membership, lemma: CampaignLemma) -> list[int]:
    """The ids of the items that a revision returned, and that nobody is left to label."""
    returned = visible_items(member).filter(
        Exists(WithdrawnLabel.objects.filter(item=OuterRef("pk"), label__isnull=False))
        | Exists(WithdrawnDecision.objects.filter(decision__item=OuterRef("pk"))),
        lemma__in=lemma.peers(),
    )
    return list(returned.filter(stranded(member.campaign)).values_list("pk", flat=True))


@transaction.atomic
def refer_stranded_items(member: Membership, lemma: CampaignLemma) -> int:
    """Queue them for an adjudicator, who decides with the labels that are left."""
    require_role(member, Role.MANAGER)
    halt_work(member.campaign_id)
    if ids := stranded_items(member, lemma):
        refer(ids)
        log_event(member.campaign, member.user, "items_referred", lemma=lemma.name, items=len(ids))
    return len(ids)


def commonest_gloss(found: Sequence[Proposal]) -> tuple[str, set[int]]:
    """The gloss that was proposed most often, and the ids of the items that it was proposed for."""
    glosses = Counter(label.proposed_gloss for each in found for label in each.labels)
    commonest = max(filter(None, glosses), key=glosses.__getitem__, default="")
    items = {p.item.pk for p in found if commonest in (x.proposed_gloss for x in p.labels)}
    return commonest, items
