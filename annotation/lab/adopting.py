"""Adding a sense and making it the gold of its sentences, as one revision that can be undone.

The labels stay what their authors said. The gold is the manager's verdict on each item.
"""

from collections import Counter
from functools import partial

from annotation.adjudication.decisions import Verdict, decide, standing_rulings, take_back
from annotation.answers import MISSING_SENSE
from annotation.models import CampaignLemma, Item, Membership, Revision, Ruling
from annotation.revisions.applying import apply_revision, preview_revision
from annotation.rules.carrying.lineage import revisions_of
from annotation.rules.items import mark_for_review
from annotation.rules.policies import decidable_items, visible_items


def preview_with_gold(member: Membership, draft: Revision) -> Counter[str] | None:
    """As `preview_revision`, with what becomes of the items that a new sense is given to."""
    if (effect := preview_revision(member, draft)) is None:
        return None
    fates = Counter(_fates(member, draft).values())
    back = _verdicts_to_take_back(draft)
    replaced = Counter(decisions_carried=len(back))
    return effect + fates + Counter(items_taken_back=len(back)) - replaced


def apply_with_gold(member: Membership, draft: Revision, reason: str) -> Revision:
    """Apply any revision of one lemma, with the verdicts that it gives or takes back."""
    return apply_revision(member, draft, reason, then=partial(_rule, member))


def adopted_items(lemma: CampaignLemma) -> set[int]:
    """The items for which a sense has been added."""
    additions = revisions_of(lemma).filter(kind=Revision.Kind.ADD, undone_by=None)
    return {pk for ids in additions.values_list("only_items", flat=True) for pk in ids or ()}


def _rule(member: Membership, revision: Revision) -> None:
    fates = _fates(member, revision)
    given = Item.objects.filter(pk__in=[pk for pk in fates if fates[pk] == "items_given"])
    for pk, gold in given.order_by("pk").values_list("pk", "decision__answers"):
        if gold != [key := revision.after["gold"]]:
            verdict = Verdict((key,), reason=revision.reason)
            decide(adjudicator=member.user, item_id=pk, verdict=verdict)
    referred = Item.objects.filter(pk__in=[pk for pk in fates if fates[pk] == "items_referred"])
    mark_for_review(referred.exclude(decision=None).values_list("pk", flat=True))
    for ruling in _verdicts_to_take_back(revision):
        take_back(ruling, by=member.user)


def _fates(member: Membership, revision: Revision) -> dict[int, str]:
    """By item, the figure of the preview that counts it."""
    if "gold" not in revision.after:
        return {}
    items = visible_items(member).kept().filter(pk__in=revision.only_items)
    decidable = set(decidable_items(member).filter(pk__in=items).values_list("pk", flat=True))
    fates = {}
    for pk, status, gold in items.values_list("pk", "status", "decision__answers"):
        if status == Item.Status.OPEN:
            fates[pk] = "items_unfinished"
        elif pk in decidable or gold in ([MISSING_SENSE], [revision.after["gold"]]):
            fates[pk] = "items_given"
        else:
            fates[pk] = "items_referred"
    return fates


def _verdicts_to_take_back(undo: Revision) -> list[Ruling]:
    """Those that gave the sense which is going, and that no other has replaced."""
    if not undo.undoes or "gold" not in undo.before:
        return []
    items = Item.objects.filter(pk__in=undo.undoes.only_items, status=Item.Status.DECIDED)
    return [ruling for ruling in standing_rulings(items) if ruling.answers == [undo.before["gold"]]]
