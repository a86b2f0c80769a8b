"""Trying an encoder on a campaign's own gold, as a job."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.jobs.queueing import enqueue
from annotation.jobs.running import progress_of
from annotation.models import Job, Membership
from annotation.rules.policies import visible_items, visible_lemmas
from annotation.suggestions.evaluation import Evaluation, Experiment, gold_targets
from annotation.suggestions.gold import campaign_gold
from annotation.suggestions.vectors import VectorWriter
from core.errors import ConflictError
from senses.wsd import RECIPES

JOB_KIND = "evaluate"
_SEEDS = 3


def request_evaluation(member: Membership, encoder: str, recipe: str, *, back: str) -> Job:
    if not visible_items(member).filter(decision__isnull=False).exists():
        raise _no_gold()
    parameters = {"encoder": encoder, "recipe": recipe, "member": member.pk, "back": back}
    return enqueue(JOB_KIND, parameters, requested_by=member.user, campaign=member.campaign)


def own_evaluations(member: Membership) -> QuerySet[Job]:
    """A colleague's may tell of lemmas to which this person is blind."""
    done = member.campaign.jobs.filter(kind=JOB_KIND, status=Job.Status.DONE)
    return done.filter(requested_by=member.user).order_by("-pk")


def run_evaluation(job: Job) -> dict[str, Any] | None:
    member = Membership.objects.get(pk=job.parameters["member"])
    gold, pipeline = campaign_gold(visible_lemmas(member)), member.campaign.pipeline
    if not gold.answers:
        raise _no_gold()
    encoder, recipe = job.parameters["encoder"], job.parameters["recipe"]
    experiment = Experiment(encoder, recipe, "online", _SEEDS, pipeline=pipeline)
    if reading := RECIPES[experiment.recipe].reading:
        # A step at a time, so that annotators' sentences get their turn.
        writer, targets = VectorWriter(encoder, reading, pipeline), gold_targets(gold)
        if missing := writer.missing(targets):
            writer.add(missing[: writer.step])
            progress_of(job)(len(targets) - len(missing), len(targets))
            return None
    evaluation = Evaluation(gold, experiment, progress_of(job))
    return evaluation.report() | {"curve": evaluation.curve()}


def _no_gold() -> ConflictError:
    return ConflictError(_("There is no gold to test on yet, among the lemmas that you may see."))
