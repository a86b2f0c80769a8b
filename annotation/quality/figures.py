"""Each annotator's speed and accuracy, on the lemmas that the reader may see."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from annotation.adjudication.estimates import estimate_on
from annotation.agreement.dawid_skene import Accuracy
from annotation.agreement.wilson import wilson_interval
from annotation.models import (
    Assignment,
    Campaign,
    Decision,
    Item,
    Label,
    Membership,
)
from annotation.models.items import ItemQuerySet
from annotation.models.selections import Selection, among
from annotation.quality.outliers import hasty, well_below
from annotation.quality.scoring import marked
from annotation.reports.slots import time_spent
from annotation.rules.policies import visible_units

# An item, an annotator and their answer.
_Said = tuple[int, int, str]

_FEWEST_COMPARED = 5


@dataclass(frozen=True)
class Share:
    """Right answers among at least one, with Wilson's 95% interval.

    `low` says that it is well below the colleagues' shares.
    """

    right: int
    total: int
    low: bool = field(default=False, compare=False)

    @property
    def value(self) -> float:
        return self.right / self.total

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.value, self.total)


@dataclass(frozen=True)
class AnnotatorFigures:
    """A figure is None where there is nothing to compute it on.

    `gold` is None too while `undecided` of the person's items are disputes: without those, most
    of the gold is there only because the person agreed.
    """

    user: User
    labels: int
    median_seconds: float | None
    hasty: bool
    training: Share | None
    attempts: int
    checks: Share | None
    colleagues: Share | None
    gold: Share | None
    undecided: int
    adjudicated: Share | None
    estimate: Accuracy | None


def people_of(campaign: Campaign, selection: Selection) -> QuerySet[User]:
    """By name, the members and the authors of imported labels, who need not be members."""
    authors = Label.objects.filter(among(selection, "item__")).values("annotator")
    known = Q(pk__in=campaign.members.values("user")) | Q(pk__in=authors)
    return User.objects.filter(known).order_by("username")


def figures_for(reader: Membership) -> list[AnnotatorFigures]:
    return annotator_figures(reader.campaign, visible_units(reader))


def annotator_figures(campaign: Campaign, selection: Selection) -> list[AnnotatorFigures]:
    """For those who annotate or once did, by name."""
    items = Item.objects.filter(among(selection), campaign=campaign)
    sample = items.regular().kept()
    times = _times(sample)
    labels = list(
        _blind_slots(sample).values_list("item", "blind_label__annotator", "blind_label__answer")
    )
    colleagues = _agreement_with_colleagues(labels)
    gold, adjudicated = _agreement_with_decisions(sample, labels)
    undecided = _in_disputes(sample, labels)
    gold = _compared({user: share for user, share in gold.items() if not undecided[user]})
    seconds = {
        user: [each / 1000 for each in spent if each is not None] for user, spent in times.items()
    }
    too_fast = hasty(seconds)
    training, attempts = _training(items)
    checks = _shares((label.annotator_id, right) for label, right in marked(_check_labels(items)))
    annotators = set(campaign.members.filter(is_annotator=True).values_list("user", flat=True))
    estimates = estimate_on(sample, campaign.tagset_names()).accuracies
    return [
        AnnotatorFigures(
            user=user,
            labels=len(times[user.pk]),
            # A median, so that a coffee break does not count.
            median_seconds=median(seconds[user.pk]) if seconds.get(user.pk) else None,
            hasty=user.pk in too_fast,
            training=training.get(user.pk),
            attempts=attempts.get(user.pk, 0),
            checks=checks.get(user.pk),
            colleagues=colleagues.get(user.pk),
            gold=gold.get(user.pk),
            undecided=undecided[user.pk],
            adjudicated=adjudicated.get(user.pk),
            estimate=estimates.get(user.username),
        )
        for user in people_of(campaign, selection)
        if user.pk in annotators or times[user.pk]
    ]


def _blind_slots(items: ItemQuerySet) -> QuerySet[Assignment]:
    return Assignment.objects.filter(item__in=items, blind_label__isnull=False)


def _shares(marks: Iterable[tuple[int, bool]]) -> dict[int, Share]:
    counts = Counter(marks)
    return _compared(
        {
            user: Share(counts[user, True], counts[user, True] + counts[user, False])
            for user, _right in counts
        }
    )


def _compared(shares: dict[int, Share]) -> dict[int, Share]:
    telling = {user: share for user, share in shares.items() if share.total >= _FEWEST_COMPARED}
    low = well_below({user: (share.value, share.interval[1]) for user, share in telling.items()})
    return {user: replace(share, low=user in low) for user, share in shares.items()}


def _in_disputes(sample: ItemQuerySet, labels: list[tuple[int, int, str]]) -> Counter[int]:
    disputes = set(sample.filter(status=Item.Status.DISPUTED).values_list("pk", flat=True))
    return Counter(user for item, user, _answer in labels if item in disputes)


def _times(items: ItemQuerySet) -> dict[int, list[int | None]]:
    times: dict[int, list[int | None]] = defaultdict(list)
    rows = _blind_slots(items).values_list("blind_label__annotator", time_spent())
    for user, milliseconds in rows.iterator():
        times[user].append(milliseconds)
    return times


def _agreement_with_colleagues(labels: Sequence[_Said]) -> dict[int, Share]:
    """Decisions flatter while disputes wait; this counts every shared item."""
    sizes = Counter(item for item, _user, _answer in labels)
    votes = Counter((item, answer) for item, _user, answer in labels)
    return _shares(
        (user, 2 * (votes[item, answer] - 1) >= sizes[item] - 1)
        for item, user, answer in labels
        if sizes[item] > 1
    )


def _agreement_with_decisions(
    items: ItemQuerySet, labels: Sequence[_Said]
) -> tuple[dict[int, Share], dict[int, Share]]:
    """With all the gold, and with the adjudicated part. A lone label is not its own judge."""
    rows = items.corroborated().values_list("pk", "decision__kind", "decision__answers")
    gold = {pk: (kind, answers) for pk, kind, answers in rows.iterator() if answers}
    marks = [
        (gold[item][0], user, answer in gold[item][1])
        for item, user, answer in labels
        if item in gold
    ]
    hard = (mark for mark in marks if mark[0] == Decision.Kind.ADJUDICATED)
    return _shares(mark[1:] for mark in marks), _shares(mark[1:] for mark in hard)


def _check_labels(items: ItemQuerySet) -> QuerySet[Label]:
    slots = _blind_slots(items.filter(purpose=Item.Purpose.CHECK))
    # As their authors gave them, before any revision.
    given = Coalesce("blind_label__carried_from", "blind_label")
    return Label.objects.filter(pk__in=slots.values(given=given))


def _training(items: ItemQuerySet) -> tuple[dict[int, Share], dict[int, int]]:
    """The score of the first attempt, the only one made before seeing answers, and how many."""
    marks = marked(Label.objects.filter(item__in=items.filter(purpose=Item.Purpose.TRAINING)))
    attempts: dict[int, int] = defaultdict(int)
    for label, _right in marks:
        attempts[label.annotator_id] = max(attempts[label.annotator_id], label.sequence or 0)
    first = ((label.annotator_id, right) for label, right in marks if label.sequence == 1)
    return _shares(first), attempts
