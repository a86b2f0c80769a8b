"""Bringing decisions in line with what their answers mean today."""

from dataclasses import dataclass, field

from django.db.models import Max

from annotation.models import Decision, Item, WithdrawnDecision
from annotation.rules.carrying.scope import Scope
from annotation.rules.items import mark_for_review, put_in_force, reopen
from core.bulk import batched


@dataclass
class DecisionPlan:
    """What becomes of the decisions that people took or imported; `write` stores it.

    Those that come from the labels or the senses are only dropped, to be made anew.
    """

    scope: Scope
    carried: list[Decision] = field(default_factory=list)
    withdrawn: list[WithdrawnDecision] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._taken = Decision.objects.filter(item__in=self.scope.items, carried_from=None).exclude(
            kind__in=Decision.DERIVED
        )
        self._flagged: list[int] = []
        self._dropped: list[int] = []
        self._settled: list[int] = []
        # The items on which a person's decision will be in force.
        self.standing: set[int] = set()
        # Those whose decision an earlier revision withdrew, and that still wait for another.
        self.waiting: set[int] = set()
        decided = self.scope.items.filter(decision__isnull=False).select_related(
            "decision__carried_from"
        )
        for item in decided:
            self._follow(item)
        self._restore()

    @property
    def item_ids(self) -> set[int]:
        return {*self._dropped, *(decision.item_id for decision in self.carried)}

    def write(self) -> None:
        reopen(self._dropped)
        for decisions in batched(self.carried):
            put_in_force(decisions)
        mark_for_review(self._flagged)
        for ids in batched(self._settled):
            WithdrawnDecision.objects.filter(pk__in=ids).delete()
        WithdrawnDecision.objects.bulk_create(self.withdrawn)

    def _follow(self, item: Item) -> None:
        assert item.decision
        current, original = item.decision, item.decision.carried_from or item.decision
        elsewhere = current.inventory_id != self.scope.inventory_id
        if current.kind in Decision.DERIVED:
            if elsewhere:
                self._dropped.append(item.pk)
        elif (answers := self.scope.lineage(item.pk).of_decision(original)) is None:
            self._dropped.append(item.pk)
            self.withdrawn.append(
                WithdrawnDecision(decision=original, needs_review=item.needs_review)
            )
        elif elsewhere or answers != current.answers:
            self._carry(original, answers, item.needs_review)
        else:
            self.standing.add(item.pk)

    def _restore(self) -> None:
        """Put back each decision whose senses are back, unless someone has decided anew."""
        rows = WithdrawnDecision.objects.filter(decision__item__in=self.scope.items)
        # A dropped item's waits until the item is brought back.
        rows = rows.exclude(decision__item__status=Item.Status.DROPPED)
        latest = dict(self._taken.values_list("item").annotate(Max("pk")))
        for row in rows.select_related("decision__item"):
            decision = row.decision
            answers = self.scope.lineage(decision.item_id).of_decision(decision)
            is_latest = latest[decision.item_id] == decision.pk
            if answers is not None:
                self._settled.append(row.pk)
                if is_latest:
                    self._carry(decision, answers, row.needs_review)
            elif is_latest and decision.item.status == Item.Status.DISPUTED:
                self.waiting.add(decision.item_id)

    def _carry(self, original: Decision, answers: list[str], needs_review: bool) -> None:
        self.standing.add(original.item_id)
        if needs_review:
            self._flagged.append(original.item_id)
        self.carried.append(
            Decision(
                item_id=original.item_id,
                kind=original.kind,
                answers=answers,
                inventory_id=self.scope.inventory_id,
                adjudicator_id=original.adjudicator_id,
                reason=original.reason,
                carried_from_id=original.pk,
            )
        )
