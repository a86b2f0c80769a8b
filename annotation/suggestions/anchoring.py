"""What suggestions do to annotators: the control group beside the other items.

Groups are taken as they were drawn, and in both only the labels for which the model had an answer.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from annotation.agreement import Agreement, LabelTable, Statistic
from annotation.agreement.wilson import share
from annotation.models import Assignment, Campaign, Claim, Label
from annotation.models.selections import Selection
from annotation.reports.slots import measured_slots, time_spent
from annotation.reports.wording import TITLES
from annotation.suggestions.estimates import difference, middle

# An interval that keeps this close to zero, on both sides, shows that suggestions matter little.
_SLIGHT = 0.05


class _Answer(NamedTuple):
    """`predicted` is the model's first sense, shown or not; blank if it had none.

    It, `first` and `given` are in the senses of their day; `answer` and `gold` in today's.
    """

    item: int
    control: bool
    lemma: int
    annotator: int
    first: str
    given: str
    answer: str
    milliseconds: int | None
    predicted: str
    gold: list[str] | None


@dataclass(frozen=True)
class Comparison:
    name: str
    suggested: Statistic
    control: Statistic
    in_seconds: bool = False

    @property
    def difference(self) -> Statistic:
        return difference(self.suggested, self.control)

    @property
    def clear(self) -> bool:
        """Whether the difference's interval leaves out zero."""
        low, high = self.difference["low"], self.difference["high"]
        return low is not None and high is not None and not low <= 0 <= high


@dataclass(frozen=True)
class Anchoring:
    """`swayed` is for `after` mode: how often a first choice gave way to the model's."""

    suggested_items: int
    control_items: int
    unpredicted_labels: int
    comparisons: list[Comparison]
    model_accuracy: Statistic
    judged_items: int
    swayed: Statistic | None
    simulated: bool

    @property
    def conclusion(self) -> str:
        """One sentence on whether people choose the model's answer more for having seen it."""
        followed = self.comparisons[0]
        low, high = followed.difference["low"], followed.difference["high"]
        if low is None or high is None:
            return self._why_untold()
        if low > 0:
            answer = _("Yes: %s.")
        elif high < 0:
            answer = _("Yes, away from the model: %s.")
        elif max(-low, high) <= _SLIGHT:
            answer = _("No, or hardly: %s.")
        else:
            answer = _("It is too early to tell, as chance could explain the figures: %s.")
        shown, withheld = (
            round(100 * (group["value"] or 0)) for group in (followed.suggested, followed.control)
        )
        return answer % (
            _(
                "annotators chose the model’s answer %(shown)d%% of the time when it was shown, "
                "and %(withheld)d%% when it was withheld"
            )
            % {"shown": shown, "withheld": withheld}
        )

    def _why_untold(self) -> str:
        if self.suggested_items:
            return _("It cannot be told until items of a control group are labelled too.")
        if self.unpredicted_labels and not self.control_items:
            return _("Not so far: the model had no answer for any item when it was labelled.")
        return _("It cannot be told until items have been labelled with a suggestion.")


def measure_anchoring(campaign: Campaign, selection: Selection) -> Anchoring:
    slots = measured_slots(selection).filter(blind_label__isnull=False)
    after = slots.in_mode(campaign, Campaign.Suggestions.AFTER)
    # There the first choice is blind in both groups, so it is the last one that may be anchored.
    revised = after.filter(unblinded=False, label__isnull=False)
    seconded = [*_answers(revised, "label"), *_answers(after.filter(unblinded=True))]
    answers = [*seconded, *_answers(slots.in_mode(campaign, Campaign.Suggestions.SHOWN))]
    suggested, control = _groups(answers)
    judged = [answer for answer in control if answer.gold]
    return Anchoring(
        suggested_items=_count_items(suggested),
        control_items=_count_items(control),
        unpredicted_labels=sum(not answer.predicted for answer in answers),
        comparisons=_compare(suggested, control),
        model_accuracy=_share_by_item(
            judged,
            lambda answer: answer.predicted in (answer.gold or ()),
            _("No control item has both a decision and an answer from the model."),
        ),
        judged_items=_count_items(judged),
        swayed=_swayed(a for a in seconded if not a.control) if seconded else None,
        simulated=slots.filter(blind_label__origin=Label.Origin.SIMULATED).exists(),
    )


def _answers(slots: QuerySet[Assignment], label: str = "blind_label") -> Iterator[_Answer]:
    claim = Claim.objects.filter(assignment=OuterRef("pk"), annotator=OuterRef("annotator"))
    first, given = (
        Coalesce(f"{each}__carried_from__answer", f"{each}__answer")
        for each in ("blind_label", label)
    )
    imported = Label.Origin.IMPORTED
    typed = slots.exclude(**{f"{label}__origin": imported}).exclude(
        **{f"{label}__carried_from__origin": imported}
    )
    rows = typed.values_list(
        *("item", "item__control", "item__lemma", "annotator", first, given, f"{label}__answer"),
        *(time_spent(), f"{label}__shown__0__key", f"{label}__carried_from__shown__0__key"),
        *(Subquery(claim.values("prediction")), f"{label}__carried_from"),
        "item__decision__answers",
    )
    for *start, shown, shown_then, prediction, carried, gold in rows.iterator(chunk_size=10_000):
        predicted = str((shown_then if carried else shown) or prediction or "")
        # After a revision, the model's key may not mean in the gold what it meant.
        yield _Answer._make([*start, predicted, None if carried else gold])


def _compare(suggested: Sequence[_Answer], control: Sequence[_Answer]) -> list[Comparison]:
    one, other = (
        Agreement(
            LabelTable.from_rows((a.item, str(a.lemma), str(a.annotator), a.answer) for a in group)
        ).overall
        for group in (suggested, control)
    )
    return [
        Comparison(_("Chose the model’s answer"), _followed(suggested), _followed(control)),
        Comparison(str(TITLES["observed"]), one["observed"], other["observed"]),
        Comparison(str(TITLES["cohen_kappa"]), one["cohen_kappa"], other["cohen_kappa"]),
        Comparison(_("Median seconds an item"), _time(suggested), _time(control), in_seconds=True),
    ]


def _followed(answers: Iterable[_Answer]) -> Statistic:
    return _share_by_item(
        answers,
        lambda answer: answer.given == answer.predicted,
        _("The model had no answer for these items when they were labelled."),
    )


def _swayed(answers: Iterable[_Answer]) -> Statistic:
    return _share_by_item(
        (answer for answer in answers if answer.predicted not in ("", answer.first)),
        lambda answer: answer.given == answer.predicted,
        _("No first choice has differed from the model’s."),
    )


def _share_by_item(
    answers: Iterable[_Answer], is_hit: Callable[[_Answer], bool], reason_if_empty: str
) -> Statistic:
    items: dict[int, list[int]] = defaultdict(lambda: [0, 0])
    for answer in answers:
        items[answer.item][0] += is_hit(answer)
        items[answer.item][1] += 1
    return share(items.values(), reason_if_empty)


def _time(answers: Iterable[_Answer]) -> Statistic:
    items = defaultdict(list)
    for answer in answers:
        if answer.milliseconds is not None:
            items[answer.item].append(answer.milliseconds / 1000)
    return middle([fmean(seconds) for seconds in items.values()])


def _groups(answers: list[_Answer]) -> tuple[list[_Answer], list[_Answer]]:
    """Of those for which the model had an answer: the suggested ones, and the control group."""
    predicted = [answer for answer in answers if answer.predicted]
    return [a for a in predicted if not a.control], [a for a in predicted if a.control]


def _count_items(answers: Iterable[_Answer]) -> int:
    return len({answer.item for answer in answers})
