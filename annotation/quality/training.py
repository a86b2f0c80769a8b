"""The training round. An answer is a label on a training item; its sequence is the attempt."""

import random
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.labelling.exercises import usable_exercises
from annotation.labelling.labels import sense_for_answer
from annotation.models import Decision, Item, Label, Membership
from annotation.quality.scoring import marked
from annotation.rules.event_log import log_event
from annotation.rules.extents import check_extent
from annotation.rules.locks import lock_member
from core.errors import ConflictError
from core.lookups import find


@dataclass(frozen=True)
class Attempt:
    """A pass through the round. `left` holds the items yet to be answered, the next first."""

    number: int
    answered: int
    right: int
    left: list[Item]

    def reaches(self, pass_mark: int) -> bool:
        return not self.left and 100 * self.right >= pass_mark * self.answered


def latest_attempt(member: Membership) -> Attempt:
    training = member.campaign.items.filter(purpose=Item.Purpose.TRAINING, exercise__isnull=False)
    labels = member.user.labels.filter(item__in=training)
    number = max((n or 1 for n in labels.values_list("sequence", flat=True)), default=1)
    return attempt_of(member, number)


def attempt_of(member: Membership, number: int) -> Attempt:
    usable = usable_exercises(member, Item.Purpose.TRAINING)
    marks = marked(member.user.labels.filter(item__in=usable, sequence=number))
    left = usable.exclude(pk__in=[label.item_id for label, _right in marks])
    items = list(left.select_related("lemma", "occurrence__sentence"))
    # A lemma at a time, as in the real work, and in another order at each attempt.
    items.sort(key=lambda item: (item.lemma_id, random.Random(f"{item.pk} {number}").random()))
    return Attempt(number, len(marks), sum(right for _label, right in marks), items)


@transaction.atomic
def answer_exercise(
    member: Membership, item_id: int, *, answer: str, attempt: int
) -> tuple[Label, Decision]:
    """Store the answer and return it with the gold. Within an attempt, the first answer stands."""
    member = lock_member(member)
    item = find(usable_exercises(member, Item.Purpose.TRAINING), pk=item_id)
    gold = item.exercise.source.decision
    assert gold
    if given := item.labels.filter(annotator=member.user, sequence=attempt).first():
        return given, gold
    latest = latest_attempt(member)
    if attempt != (latest.number if latest.left else latest.number + 1):
        raise ConflictError(_("That is not the attempt in progress. Reload the page."))
    check_extent(item, answer)
    sense = sense_for_answer(item.lemma, answer)
    label = item.labels.create(annotator=member.user, answer=answer, sense=sense, sequence=attempt)
    _conclude(member, attempt_of(member, attempt))
    return label, gold


@transaction.atomic
def excuse_from_training(member: Membership, *, actor: User) -> None:
    if Membership.objects.filter(pk=member.pk, trained=False).update(trained=True):
        log_event(member.campaign, actor, "training_excused", user=member.user_id)


def _conclude(member: Membership, attempt: Attempt) -> None:
    if attempt.left:
        return
    passed = attempt.reaches(member.campaign.pass_mark or 0)
    member.trained |= passed
    member.save(update_fields=["trained"])
    action = "training_passed" if passed else "training_failed"
    log_event(member.campaign, member.user, action, attempt=attempt.number)
