"""Asking a worker to train an encoder."""

from pathlib import Path

from django.conf import settings
from django.db.models import QuerySet
from django.utils.text import slugify
from django.utils.translation import gettext as _

from annotation.jobs.queueing import enqueue
from annotation.models import Campaign, Job, Membership
from core import limits
from core.errors import PolysemeError
from core.text import digest
from corpora.models import Corpus
from corpora.pipelines import check_pipeline

JOB_KIND = "train_encoder"


def check_order(kind: str, epochs: int | None, pipeline: str) -> None:
    if epochs is not None and not 0 <= epochs <= limits.TRAINING_EPOCHS:
        raise PolysemeError(f"--epochs is from 0 to {limits.TRAINING_EPOCHS}.")
    if pipeline and kind == "context2vec":
        raise PolysemeError(_("context2vec has no use for a pipeline. Name none."))
    if pipeline:
        check_pipeline(pipeline)


def request_training(
    member: Membership, kind: str, corpus: Corpus, epochs: int | None, pipeline: str, *, back: str
) -> Job:
    """The folder is named for the order, so asking again finds the work that was done."""
    order = {"kind": kind, "corpus": corpus.pk, "epochs": epochs, "pipeline": pipeline}
    mark = f"{digest(repr((order, corpus.created_at))) % 16**8:08x}"
    name = f"{kind}-{slugify(corpus.name)[:40]}-{mark}"
    parameters = order | {"name": name, "back": back}
    own = trainings(member.campaign).filter(requested_by=member.user, parameters__name=name)
    return own.filter(finished_at=None).first() or enqueue(
        JOB_KIND,
        parameters,
        requested_by=member.user,
        campaign=member.campaign,
        key=f"{JOB_KIND} {member.pk} {name}",
    )


def trainings(campaign: Campaign) -> QuerySet[Job]:
    return campaign.jobs.filter(kind=JOB_KIND).order_by("-pk")


def folder_of(job: Job) -> Path:
    return Path(settings.ENCODERS, job.parameters["name"])
