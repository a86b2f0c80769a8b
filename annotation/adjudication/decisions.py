"""An adjudicator's acts: deciding, excluding, sending back and undoing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.adjudication.queue import decidable_items, members_still_labelling
from annotation.labelling.labels import sense_for_answer
from annotation.models import Campaign, Claim, Decision, Item, Membership, Role, Ruling
from annotation.rules.carrying.late import answers_today, key_today
from annotation.rules.items import put_in_force, settle_items
from annotation.rules.policies import memberships_of, require_role, visible_items
from core.errors import ConflictError, ForbiddenError, PolysemeError

Action = Ruling.Action


@dataclass(frozen=True)
class Verdict:
    """What an adjudicator sends. Only deciding takes `answers`: one, or two senses."""

    answers: tuple[str, ...] = ()
    action: str = Action.DECIDE
    reason: str = ""
    sequence: int | None = None
    # The version of the senses that they chose from; by default, today's.
    senses_version: int | None = None


def adjudicator_of(user: User, item_id: int) -> Membership:
    """The person's membership of the item's campaign, which must let them adjudicate."""
    member = memberships_of(user).get(campaign__items=item_id)
    require_role(member, Role.ADJUDICATOR)
    return member


@transaction.atomic
def decide(*, adjudicator: User, item_id: int, verdict: Verdict) -> Item:
    """Apply a verdict, unless it is a repeat or comes late, and return the item as it stands."""
    item = _locked_item(adjudicator_of(adjudicator, item_id), item_id)
    history = list(item.rulings.order_by("pk"))
    own = [ruling for ruling in history if ruling.adjudicator_id == adjudicator.pk]
    if verdict.sequence is None or not _is_repeat(verdict, item, own):
        verdict = _in_todays_keys(verdict, item)
    if _is_repeat(verdict, item, own):
        return item
    _check_answers(item, verdict)
    highest = max((ruling.sequence or 0 for ruling in own), default=0)
    ruling = Ruling.objects.create(
        item=item,
        adjudicator=adjudicator,
        action=verdict.action,
        answers=list(verdict.answers),
        inventory_id=item.campaign.inventory_id,
        reason=verdict.reason,
        sequence=verdict.sequence,
        late=verdict.sequence is not None and verdict.sequence < highest,
        replaced_id=item.decision_id,
        needed_review=item.needs_review,
    )
    if ruling.late:
        return item
    if verdict.action == Action.UNDO:
        _undo(item, _last_standing(history), adjudicator)
    elif verdict.action == Action.SEND_BACK:
        _send_back(item, ruling)
    else:
        _put_decision(item, ruling)
    item.refresh_from_db(fields=["status", "decision", "needs_review"])
    return item


def _locked_item(member: Membership, item_id: int) -> Item:
    items = (
        visible_items(member).select_for_update(no_key=True, of=["self"]).select_related("lemma")
    )
    item = items.get(pk=item_id)
    # A revision may have changed the inventory while this waited for the lock.
    member.campaign.refresh_from_db(fields=["inventory", "senses_version"])
    item.campaign = item.lemma.campaign = member.campaign
    if decidable_items(member).filter(pk=item_id).exists():
        return item
    if member.campaign.reconciling:
        raise ForbiddenError(
            _("You labelled this item. Reconcile it once all its annotators finish the lemma.")
        )
    raise ForbiddenError(_("You labelled this item, so someone else must decide it."))


def _in_todays_keys(verdict: Verdict, item: Item) -> Verdict:
    seen = verdict.senses_version
    seen = item.campaign.senses_version if seen is None else seen
    keys = tuple(key_today(item.lemma, key, seen) for key in verdict.answers)
    # Two accepted senses may have been merged.
    return verdict if keys == verdict.answers else replace(verdict, answers=(*dict.fromkeys(keys),))


def _is_repeat(verdict: Verdict, item: Item, own: Sequence[Ruling]) -> bool:
    if verdict.sequence is not None:
        return any(ruling.sequence == verdict.sequence for ruling in own)
    last = next((ruling for ruling in reversed(own) if not ruling.late), None)
    said = (verdict.action, list(verdict.answers), verdict.reason)
    if not last or said != (last.action, last.answers, last.reason):
        return False
    # The same decision on a flagged item is a new statement: it confirms the old one.
    return last.action == Action.UNDO or (_stands(last, item) and not item.needs_review)


def _stands(ruling: Ruling, item: Item) -> bool:
    """Whether the item is still as the ruling left it."""
    if ruling.action == Action.SEND_BACK:
        return item.status == Item.Status.OPEN
    decision = item.decision
    if decision is None or decision.adjudicator_id != ruling.adjudicator_id:
        return False
    return bool(decision.answers == ruling.answers)


def _check_answers(item: Item, verdict: Verdict) -> None:
    answers = verdict.answers
    if verdict.action != Action.DECIDE and answers:
        raise PolysemeError(_("Only a decision takes a label."))
    if verdict.action == Action.DECIDE and len(answers) not in (1, 2):
        raise PolysemeError(_("A decision needs a label, and may have a second one."))
    if len(answers) == 2 and len(set(answers) - set(item.campaign.fixed_answers)) < 2:
        raise PolysemeError(_("To accept two answers, choose two different senses."))
    for answer in answers:
        sense_for_answer(item.lemma, answer)


def _require_labels_in(item: Item) -> None:
    if item.status == Item.Status.DROPPED:
        raise ConflictError(_("This item has been dropped from the campaign."))
    # Labels that were asked for again, or that can no longer come, need not be waited for.
    awaited = item.status == Item.Status.OPEN and item.campaign.status != Campaign.Status.CLOSED
    if awaited and not item.assignments.filter(unblinded=True).exists():
        raise ConflictError(_("This item is still waiting for labels."))


def _put_decision(item: Item, ruling: Ruling) -> None:
    _require_labels_in(item)
    decision = Decision(
        item=item,
        kind=Decision.Kind.ADJUDICATED,
        answers=ruling.answers,
        inventory_id=item.campaign.inventory_id,
        adjudicator_id=ruling.adjudicator_id,
        reason=ruling.reason,
        sequence=ruling.sequence,
    )
    if item.status == Item.Status.OPEN:
        for sending in item.rulings.filter(action=Action.SEND_BACK).order_by("-pk"):
            _restore_labels(item, sending)
    put_in_force([decision])


def _send_back(item: Item, ruling: Ruling) -> None:
    """Ask again those who may still revise. Agreement keeps the labels that they gave blind."""
    _require_labels_in(item)
    able = members_still_labelling(item.campaign).exclude(finished_lemmas=item.lemma)
    labelled = item.assignments.filter(label__isnull=False, annotator__in=able.values("user"))
    slots = list(labelled.select_for_update(no_key=True, of=["self"]))
    if not slots:
        raise ConflictError(_("None of this item's annotators can label it again."))
    ruling.returned_labels.add(*(slot.label_id for slot in slots if slot.label_id))
    labelled.update(label=None, unblinded=True)
    # An imported label came with no claim.
    claims = [Claim(assignment=slot, annotator=slot.annotator) for slot in slots if slot.annotator]
    Claim.objects.bulk_create(claims, ignore_conflicts=True)
    _reopen(item)


def _last_standing(history: Sequence[Ruling]) -> Ruling | None:
    standing: list[Ruling] = []
    for ruling in (ruling for ruling in history if not ruling.late):
        standing = standing[:-1] if ruling.action == Action.UNDO else [*standing, ruling]
    return standing[-1] if standing else None


def _undo(item: Item, undone: Ruling | None, adjudicator: User) -> None:
    if not undone or undone.adjudicator_id != adjudicator.pk or not _stands(undone, item):
        raise ConflictError(_("The last change to this item is not yours to undo."))
    _restore_labels(item, undone)
    earlier = undone.replaced
    relabelled = item.labels.filter(created_at__gt=undone.created_at).exists()
    if not earlier and not relabelled and not item.assignments.filter(label=None).exists():
        # A revision may make a dispute of labels that agree; they must not turn into gold.
        Item.objects.filter(pk=item.pk).update(status=Item.Status.DISPUTED, decision=None)
        return
    if not earlier or earlier.kind == Decision.Kind.UNANIMOUS:
        _reopen(item)
        if undone.needed_review:
            decided = Item.objects.filter(pk=item.pk, status=Item.Status.DECIDED)
            decided.update(needs_review=True)
        return
    restored = Decision(
        item=item,
        kind=earlier.kind,
        answers=answers_today(item.lemma, earlier),
        inventory_id=item.campaign.inventory_id,
        adjudicator_id=earlier.adjudicator_id,
        reason=earlier.reason,
    )
    put_in_force([restored])
    Item.objects.filter(pk=item.pk).update(needs_review=undone.needed_review or item.needs_review)


def _restore_labels(item: Item, sending: Ruling) -> None:
    """Call a send-back off, for those who have not answered it."""
    for label in sending.returned_labels.select_related("sense"):
        sense = label.sense
        if not sense or (sense.inventory_id == item.campaign.inventory_id and not sense.retired):
            item.assignments.awaited().filter(annotator=label.annotator_id).update(label=label)


def _reopen(item: Item) -> None:
    """Take away any decision, and let the labels say what the item is."""
    item.status, item.decision, item.needs_review = Item.Status.OPEN, None, False
    item.save(update_fields=["status", "decision", "needs_review"])
    settle_items([item], changed=False)
