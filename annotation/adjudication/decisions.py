"""An adjudicator's acts: deciding, excluding, sending back and undoing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.answers import extent_in
from annotation.labelling.labels import sense_for_answer
from annotation.models import Decision, Item, Label, Membership, Role, Ruling
from annotation.rules import votes
from annotation.rules.automatic import follow_senses
from annotation.rules.carrying.late import answers_today, follow_revisions, key_today
from annotation.rules.extents import check_extent, meant_by
from annotation.rules.items import mark_for_review, put_in_force, refer, reopen, settle_items
from annotation.rules.locks import lock_member, locked
from annotation.rules.offers import sent_back, stranded
from annotation.rules.policies import (
    memberships_of,
    require_may_decide,
    require_role,
    visible_items,
)
from annotation.rules.versions import item_version, require_version
from core.errors import ConflictError, PolysemeError
from core.lookups import find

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
    # The version of the item that they saw; by default, whatever it now is.
    item_version: str = ""


@dataclass(frozen=True)
class Outcome:
    """The item as it stands, and whether that is as the verdict left it."""

    item: Item
    item_version: str
    in_force: bool


def adjudicator_of(user: User, item_id: int) -> Membership:
    """The person's membership of the item's campaign, which must let them adjudicate."""
    member = find(memberships_of(user), campaign__items=item_id)
    require_role(member, Role.ADJUDICATOR)
    return member


@transaction.atomic
def decide(*, adjudicator: User, item_id: int, verdict: Verdict) -> Outcome:
    """Apply a verdict, unless it is a repeat, comes late, or was made on an older state."""
    member = lock_member(adjudicator_of(adjudicator, item_id))
    item = find(locked(visible_items(member).select_related("lemma")), pk=item_id)
    item.campaign = item.lemma.campaign = member.campaign
    require_may_decide(member, item)
    history = list(item.rulings.order_by("pk"))
    own = [ruling for ruling in history if ruling.adjudicator_id == adjudicator.pk]
    if not (ruling := _stored_as(verdict, item, own)):
        require_version(item, verdict.item_version)
        ruling = _record(_in_todays_keys(verdict, item), item, adjudicator, own)
        if not ruling.late:
            _apply(ruling, item, history)
    version = item_version(item)
    return Outcome(item, version, in_force=version == ruling.left_version)


def standing_rulings(items: QuerySet[Item]) -> list[Ruling]:
    """Each item's last ruling that has not been undone, if it has one."""
    rulings = Ruling.objects.filter(item__in=items).select_related("item__lemma", "replaced")
    histories = groupby(rulings.order_by("item", "pk"), attrgetter("item_id"))
    return [last for _item, history in histories if (last := _last_standing(list(history)))]


def take_back(ruling: Ruling, *, by: User) -> None:
    """Undo one of `standing_rulings`, whoever made it. The campaign must be halted."""
    item = ruling.item
    _record(Verdict(action=Action.UNDO), item, by, ())
    _restore(item, ruling)


def _record(verdict: Verdict, item: Item, adjudicator: User, own: Sequence[Ruling]) -> Ruling:
    _check_answers(item, verdict)
    highest = max((ruling.sequence or 0 for ruling in own), default=0)
    return Ruling.objects.create(
        item=item,
        adjudicator=adjudicator,
        action=verdict.action,
        answers=list(verdict.answers),
        inventory_id=item.campaign.inventory_id,
        reason=verdict.reason,
        sequence=verdict.sequence,
        seen_version=verdict.item_version,
        late=verdict.sequence is not None and verdict.sequence < highest,
        replaced_id=item.decision_id,
        needed_review=item.needs_review,
    )


def _apply(ruling: Ruling, item: Item, history: Sequence[Ruling]) -> None:
    if ruling.action == Action.UNDO:
        _undo(item, _last_standing(history), ruling.adjudicator_id)
    elif ruling.action == Action.SEND_BACK:
        _send_back(item, ruling)
    else:
        _put_decision(item, ruling)
    item.refresh_from_db(fields=["status", "decision", "needs_review"])
    ruling.left_version = item_version(item)
    ruling.save(update_fields=["left_version"])


def _in_todays_keys(verdict: Verdict, item: Item) -> Verdict:
    seen = verdict.senses_version
    seen = item.campaign.senses_version if seen is None else seen
    keys = tuple(key_today(item.lemma, key, seen) for key in verdict.answers)
    # Two accepted senses may have been merged.
    return verdict if keys == verdict.answers else replace(verdict, answers=(*dict.fromkeys(keys),))


def _stored_as(verdict: Verdict, item: Item, own: Sequence[Ruling]) -> Ruling | None:
    """The ruling of which the verdict is a repeat, if any."""
    if verdict.sequence is not None:
        return next((ruling for ruling in own if ruling.sequence == verdict.sequence), None)
    if seen := verdict.item_version:
        return next((r for r in own if r.seen_version == seen and _says(r, verdict)), None)
    return _last_if_same(verdict, item, own)


def _last_if_same(verdict: Verdict, item: Item, own: Sequence[Ruling]) -> Ruling | None:
    """A verdict that has no number and names no version can repeat only its author's last."""
    last = next((ruling for ruling in reversed(own) if not ruling.late), None)
    if not last or not _says(last, _in_todays_keys(verdict, item)):
        return None
    # The same decision on an item to review is a new statement: it confirms the old one.
    unchanged = last.action == Action.UNDO or (_stands(last, item) and not item.needs_review)
    return last if unchanged else None


def _says(ruling: Ruling, verdict: Verdict) -> bool:
    said = verdict.action, list(verdict.answers), verdict.reason
    return said == (ruling.action, ruling.answers, ruling.reason)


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
    keys = {meant_by(item.lemma, answer)[1] for answer in answers}
    if len(set(map(extent_in, answers))) > 1:
        raise PolysemeError(_("To accept two senses, choose both for the same words."))
    if len(answers) == 2 and len(keys - set(item.campaign.fixed_answers)) < 2:
        raise PolysemeError(_("To accept two answers, choose two different senses."))
    for answer in answers:
        check_extent(item, answer)
        sense_for_answer(item.lemma, answer)


def _require_labels_in(item: Item) -> None:
    if item.status == Item.Status.DROPPED:
        raise ConflictError(_("This item has been dropped from the campaign."))
    # Labels that were asked for again, or that can no longer come, need not be waited for.
    incomplete = Item.objects.filter(sent_back() | stranded(item.campaign), pk=item.pk)
    if item.status == Item.Status.OPEN and not incomplete.exists():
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
    _call_off(item, Label.objects.filter(pk__in=item.assignments.values("returned_label")))
    put_in_force([decision])


def _send_back(item: Item, ruling: Ruling) -> None:
    _require_labels_in(item)
    if not (label_ids := votes.send_back(item)):
        raise ConflictError(_("None of this item's annotators can label it again."))
    ruling.returned_labels.add(*label_ids)
    reopen([item.pk])


def _last_standing(history: Sequence[Ruling]) -> Ruling | None:
    standing: list[Ruling] = []
    for ruling in (ruling for ruling in history if not ruling.late):
        standing = standing[:-1] if ruling.action == Action.UNDO else [*standing, ruling]
    return standing[-1] if standing else None


def _undo(item: Item, undone: Ruling | None, adjudicator_id: int) -> None:
    if not undone or undone.adjudicator_id != adjudicator_id or not _stands(undone, item):
        raise ConflictError(_("The last change to this item is not yours to undo."))
    _restore(item, undone)


def _restore(item: Item, undone: Ruling) -> None:
    _call_off(item, undone.returned_labels.all())
    earlier = undone.replaced
    if earlier and earlier.kind not in Decision.DERIVED:
        put_in_force([_anew(earlier, item)])
        if undone.needed_review or item.needs_review:
            mark_for_review([item.pk])
    elif earlier or _labels_have_moved(item, undone):
        reopen([item.pk])
        item.refresh_from_db(fields=["status", "decision"])
        settle_items([item])
        if earlier and earlier.kind == Decision.Kind.AUTOMATIC:
            follow_senses(item.campaign, Item.objects.filter(pk=item.pk))
        if undone.needed_review:
            mark_for_review(
                Item.objects.filter(pk=item.pk).exclude(decision=None).values_list("pk", flat=True)
            )
    else:
        # A revision may make a dispute of labels that agree; they must not turn into gold.
        refer([item.pk])


def _labels_have_moved(item: Item, ruling: Ruling) -> bool:
    relabelled = item.labels.filter(created_at__gt=ruling.created_at).exists()
    return relabelled or item.assignments.filter(label=None).exists()


def _anew(earlier: Decision, item: Item) -> Decision:
    return Decision(
        item=item,
        kind=earlier.kind,
        answers=answers_today(item.lemma, earlier),
        inventory_id=item.campaign.inventory_id,
        adjudicator_id=earlier.adjudicator_id,
        reason=earlier.reason,
    )


def _call_off(item: Item, sent: QuerySet[Label]) -> None:
    if labels := list(sent):
        votes.call_off(item, labels)
        follow_revisions(item)
