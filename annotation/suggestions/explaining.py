"""Why a sense was suggested.

A worker encodes the sentence without each of its words, which takes no label. The web process
ranks those as it ranks a claim, from what this annotator's suggestions may learn.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, Literal, NamedTuple

from django.utils import timezone

from annotation.jobs.queueing import enqueue, has_worker
from annotation.models import Campaign, Claim, Item, Job, Membership
from annotation.suggestions.serving import grounds_for, target_of
from annotation.suggestions.sources import source_of
from annotation.suggestions.vectors import stored_vectors
from senses.wsd import Target
from senses.wsd.explaining import Span, chances, weightiest, without, words_to_try

_KIND = "explain_suggestion"
_REST = timedelta(minutes=1)

State = Literal["ready", "waiting", "no_worker", "unavailable"]


class Explanation(NamedTuple):
    """The spans of the words that weigh most, the heaviest first."""

    state: State
    spans: Sequence[Span] = ()


def explain(member: Membership, claim: Claim, sense: str | None) -> Explanation:
    """Only a ranking that was sent to the person is explained: by default, its first sense."""
    item, campaign = claim.assignment.item, member.campaign
    sent = [each["key"] for each in claim.suggestion or ()]
    is_off = item.suggestion_mode(campaign) == Campaign.Suggestions.OFF
    sense = sense or next(iter(sent), "")
    if sense not in sent or is_off or source_of(campaign).alone:
        return Explanation("unavailable")
    # Read before the vectors, so that a job that ends in between is not taken for a failure.
    job = campaign.jobs.filter(kind=_KIND, key=_key(item)).order_by("pk").last()
    words, variants = _variants(item)
    for grounds in grounds_for(member, claim.assignment):
        vectors = stored_vectors(grounds.vector_set_id, variants)
        if all(variant in vectors for variant in variants):
            others = [(variant, vectors[variant]) for variant in variants]
            asked = grounds.model, grounds.evidence, grounds.queries[0], sense
            return Explanation("ready", weightiest(words, chances(*asked, others)))
    return Explanation(_ask_worker(campaign, item, job))


def run_encoding(job: Job) -> dict[str, Any]:
    if item := Item.objects.filter(pk=job.parameters["item"]).first():
        writer = source_of(item.campaign).writer()
        writer.add(writer.missing(_variants(item)[1]))
    return {}


def _ask_worker(campaign: Campaign, item: Item, job: Job | None) -> State:
    if job and job.finished_at and job.finished_at > timezone.now() - _REST:
        return "unavailable"
    if job is None or job.finished:
        job = enqueue(
            _KIND, {"item": item.pk}, requested_by=None, campaign=campaign, key=_key(item)
        )
    return "waiting" if has_worker(job) else "no_worker"


def _variants(item: Item) -> tuple[list[Span], list[Target]]:
    target = target_of(item)
    words = words_to_try(target, item.occurrence.spans)
    return words, [without(target, [word]) for word in words]


def _key(item: Item) -> str:
    return f"{_KIND} {item.pk}"
