"""Which training and check items a person may be given without learning what they must not."""

from django.db.models import Exists, OuterRef, Q

from annotation.models import Claim, Item, Label, Membership
from annotation.models.items import ItemQuerySet
from annotation.rules.policies import rights


def usable_exercises(member: Membership, purpose: Item.Purpose) -> ItemQuerySet:
    """Those whose gold still holds, and whose sentence the person cannot be asked to label."""
    gold = {
        "exercise__retired": False,
        "exercise__source__status": Item.Status.DECIDED,
        "exercise__source__needs_review": False,
        "exercise__source__campaign__inventory": member.campaign.inventory_id,
    }
    exercises = Item.objects.kept().filter(campaign=member.campaign, purpose=purpose, **gold)
    twins = _within_reach(member).filter(
        lemma__lemma=OuterRef("lemma__lemma"),
        occurrence__sentence__fingerprint=OuterRef("occurrence__sentence__fingerprint"),
    )
    return exercises.exclude(exercise__source__decision__answers=[]).filter(~Exists(twins))


def must_train(member: Membership) -> bool:
    """Whether the person has a training round to pass before they are given items."""
    if not member.campaign.pass_mark or member.trained or not member.is_annotator:
        return False
    return usable_exercises(member, Item.Purpose.TRAINING).exists()


def _within_reach(member: Membership) -> ItemQuerySet:
    """The items, of any campaign, that the person may still label or revise."""
    claimed = Claim.objects.filter(assignment__item=OuterRef("pk"), annotator=member.user)
    labelled = Label.objects.filter(item=OuterRef("pk"), annotator=member.user)
    return Item.objects.regular().filter(
        Q(status=Item.Status.OPEN) | Q(Exists(claimed)) | Q(Exists(labelled)),
        unit__in=rights().filter(user=member.user).values("unit"),
    )
