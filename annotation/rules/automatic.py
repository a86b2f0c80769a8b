"""Words with one sense in running text. They have no slot, and are gold until someone objects."""

from collections.abc import Collection, Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Assignment, Campaign, CampaignLemma, Claim, Decision, Item, Label
from annotation.rules.items import put_in_force, reopen
from annotation.rules.slots import add_slots, offer_again
from core.bulk import batched
from senses.models import Sense

_IS_AUTOMATIC = Q(decision__kind=Decision.Kind.AUTOMATIC)


def without_slots() -> Q:
    """For a query on items. Unlike an item's decision, this tells nothing of any verdict."""
    return ~Q(Exists(Assignment.objects.filter(item=OuterRef("pk"))))


def only_senses(campaign: Campaign, lemmas: Iterable[CampaignLemma]) -> dict[int, str]:
    """By id, for those of the lemmas that need no label in this campaign, their one sense's key."""
    if not campaign.by_text:
        return {}
    words = {lemma.pk: (lemma.lemma, lemma.pos) for lemma in lemmas}
    offered = Sense.objects.offered(campaign.inventory_id)
    senses = offered.by_word((lemma for lemma, _pos in words.values()), "key")
    return {pk: senses[word][0][0] for pk, word in words.items() if len(senses[word]) == 1}


def follow_senses(campaign: Campaign, items: QuerySet[Item]) -> None:
    """Of the items that nobody has been given: make gold those with one sense, and only those.

    Call it with the items new or locked, or the campaign halted.
    """
    if not campaign.by_text:
        return
    untouched = items.filter(
        Q(status=Item.Status.OPEN) | _IS_AUTOMATIC,
        ~Exists(Claim.objects.filter(assignment__item=OuterRef("pk"))),
        ~Exists(Label.objects.filter(item=OuterRef("pk"))),
        purpose=Item.Purpose.REGULAR,
    )
    keys = only_senses(campaign, campaign.lemmas.filter(pk__in=untouched.values("lemma")))
    for batch in batched(list(untouched.values_list("pk", "lemma", "decision__answers"))):
        make_ordinary(campaign, [pk for pk, lemma, _gold in batch if lemma not in keys])
        due = {
            pk: keys[lemma] for pk, lemma, gold in batch if lemma in keys and gold != [keys[lemma]]
        }
        _make_gold(campaign, due)


def make_ordinary(campaign: Campaign, item_ids: Collection[int]) -> None:
    """Give slots to those that have none, a batch at most. An adjudicator's verdict stands."""
    bare = campaign.items.filter(without_slots(), pk__in=item_ids)
    if ranks := dict(bare.values_list("pk", "rank")):
        reopen(bare.filter(_IS_AUTOMATIC).values_list("pk", flat=True))
        add_slots(campaign.pk, ((pk, rank, campaign.overlap) for pk, rank in ranks.items()))
        offer_again(campaign.pk, min(ranks.values()))


def _make_gold(campaign: Campaign, keys: dict[int, str]) -> None:
    if keys:
        Assignment.objects.filter(item__in=keys).delete()
        made = {"kind": Decision.Kind.AUTOMATIC, "inventory_id": campaign.inventory_id}
        put_in_force([Decision(item_id=pk, answers=[keys[pk]], **made) for pk in keys], lone=True)
