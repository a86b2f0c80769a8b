"""The job that encodes a campaign and learns its classifiers, a few seconds at a time."""

import time
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotation.jobs.running import JobCancelledError, RetryLaterError
from annotation.models import Assignment, Campaign, Item, Job, Preparation
from annotation.suggestions.dossiers import inventory_dossier, item_targets, lemma_dossier
from annotation.suggestions.learning import Teachers, folds_of, store_classifier
from annotation.suggestions.scheduling import last_decision_id
from annotation.suggestions.sources import encoder_of, source_of
from annotation.suggestions.vectors import stored_vectors
from core.errors import PolysemeError
from senses.wsd import Target

_FIRST_RETRY = timedelta(seconds=30)
_MOST_DOUBLINGS = 5
_SECONDS_OF_LEARNING = 3
_PAGE = 500
_MOST_AWAITED = 500
# Learning is due again when decisions have grown by this share, and by at least this many.
_GROWTH = 0.25
_FEWEST_NEW_DECISIONS = 20


def prepare_suggestions(job: Job) -> dict[str, Any] | None:
    campaign = Campaign.objects.get(pk=job.campaign_id or 0)
    wanted = campaign.suggestions != Campaign.Suggestions.OFF and not source_of(campaign).alone
    if not wanted or encoder_of(campaign) != job.parameters["encoder"]:
        return {}
    try:
        finished = _Chunk(job, campaign).run()
    except PolysemeError as error:
        # The hub may come back, the folder may be filled, the GPU may be freed.
        failures = job.state["failures"] = job.state.get("failures", 0) + 1
        delay = _FIRST_RETRY * 2 ** min(failures - 1, _MOST_DOUBLINGS)
        raise RetryLaterError(str(error), delay) from error
    return {} if finished else None


class _Chunk:
    """One step of the job. Whatever it stores is right by itself, so it may run twice."""

    def __init__(self, job: Job, campaign: Campaign) -> None:
        self._job, self._campaign = job, campaign
        self._source = source_of(campaign)
        self._writer = self._source.writer()
        self._preparation = self._adopt_vector_set()
        if job.state.get("vector_set") != self._writer.vector_set.pk:
            self._start()
        self._state = job.state

    def run(self) -> bool:
        """Do the most pressing thing, and tell whether all is done."""
        awaited = self._encode_awaited()
        items_left = self._state["pass"] < len(self._passes())
        if self._state["folds"]:
            self._learn()
        elif awaited:
            self._learn_first()
        elif not self._state["taught"] and (self._job.done >= _PAGE or not items_left):
            self._encode_teachers()
        elif items_left:
            self._encode_next()
        else:
            done = {name: self._state[name] for name in ("draws", "next_decision")}
            Preparation.objects.filter(pk=self._preparation.pk).update(stale=False, **done)
            self._campaign.preparations.exclude(pk=self._preparation.pk).delete()
            return True
        return False

    @transaction.atomic
    def _adopt_vector_set(self) -> Preparation:
        # The encoder may have been changed while this one was loading.
        if not Job.objects.unfinished().filter(pk=self._job.pk).exists():
            raise JobCancelledError
        return self._campaign.preparations.update_or_create(
            vector_set=self._writer.vector_set, defaults=self._source.identity()
        )[0]

    def _start(self) -> None:
        free = Assignment.objects.free().filter(campaign=self._campaign).order_by("rank")
        self._job.done, self._job.total = 0, self._campaign.items.count()
        self._job.state = {
            "vector_set": self._writer.vector_set.pk,
            "draws": len(self._campaign.draws),
            # Work goes on from the first free slot.
            "front": free.values_list("rank", flat=True).first() or 0,
            "pass": 0,
            "rank": -1,
            "folds": [],
            "learned": False,
            "taught": False,
        }

    def _passes(self) -> list[QuerySet[Item]]:
        items = self._campaign.items.exclude(purpose=Item.Purpose.TRAINING)
        front = self._state["front"]
        return [items.filter(rank__gte=front), items.filter(rank__lt=front)]

    def _encode_awaited(self) -> bool:
        """Encode the items that annotators hold, then their lemmas' evidence, if need be."""
        slots = Assignment.objects.awaited().filter(campaign=self._campaign).order_by("rank")
        held = list(slots.values_list("item", flat=True)[:_MOST_AWAITED])
        items = Item.objects.filter(pk__in=held).order_by("rank")
        lemmas = self._campaign.lemmas.filter(pk__in=items.values("lemma"))
        missing = self._missing(items) or self._writer.missing(
            target for lemma in lemmas for target in lemma_dossier(lemma).targets()
        )
        self._writer.add(missing[: self._writer.step])
        return bool(missing)

    def _encode_next(self) -> None:
        items = self._passes()[self._state["pass"]].filter(rank__gt=self._state["rank"])
        page = items.order_by("rank")[: max(_PAGE, self._writer.step)]
        ranks, missing = list(page.values_list("rank", flat=True)), self._missing(page)
        self._writer.add(missing[: self._writer.step])
        if not ranks:
            self._state.update({"pass": self._state["pass"] + 1, "rank": -1})
        elif len(missing) <= self._writer.step:
            self._state["rank"] = ranks[-1]
            self._job.done += len(ranks)
        self._learn_first()

    def _missing(self, items: QuerySet[Item]) -> list[Target]:
        """What the items need, lemma by lemma: the senses first, then the items."""
        lemma_ids = list(items.values_list("lemma", flat=True))
        lemmas = self._campaign.lemmas.in_bulk(set(lemma_ids))
        targets = []
        for lemma_id, target in zip(lemma_ids, item_targets(items), strict=False):
            if lemma := lemmas.pop(lemma_id, None):
                targets += inventory_dossier(lemma).targets()
            targets.append(target)
        return self._writer.missing(targets)

    def _encode_teachers(self) -> None:
        teachers = Teachers(self._campaign)
        missing = self._writer.missing(teachers.targets())
        self._writer.add(missing[: self._writer.step])
        if len(missing) <= self._writer.step:
            wait = max(_FEWEST_NEW_DECISIONS, round(_GROWTH * teachers.labels))
            self._state.update(
                taught=True, folds=folds_of(self._campaign), next_decision=last_decision_id() + wait
            )

    def _learn_first(self) -> None:
        """Learn from the first few vectors, so that annotators need not wait for the rest."""
        if not self._state["learned"]:
            known = set(self._preparation.classifiers.values_list("fold", flat=True))
            folds = [fold for fold in folds_of(self._campaign) if fold not in known]
            self._state.update(learned=True, folds=folds)

    def _learn(self) -> None:
        teachers = Teachers(self._campaign)
        vectors = stored_vectors(self._writer.vector_set.pk, teachers.targets())
        deadline = time.monotonic() + _SECONDS_OF_LEARNING
        while self._state["folds"] and time.monotonic() < deadline:
            store_classifier(self._preparation, self._state["folds"].pop(0), teachers, vectors)
