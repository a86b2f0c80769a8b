"""Tagging a corpus for a manager in the browser. The table is kept as an upload of theirs."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.jobs.queueing import enqueue
from annotation.jobs.running import progress_of
from annotation.jobs.uploads import save_upload
from annotation.models import Job, Membership
from annotation.rules.policies import visible_lemmas
from annotation.suggestions.sources import encoder_of, source_of
from annotation.suggestions.tagging import unsampled, write_tags
from annotation.suggestions.vectors import VectorWriter
from core.errors import ConflictError
from corpora.models import Corpus, Occurrence
from senses.wsd import Target


def request_tagging(member: Membership, corpus: Corpus, *, back: str) -> Job:
    if not _visible(member, corpus).exists():
        raise ConflictError(
            _(
                "There is nothing to tag: that corpus has no occurrence of the lemmas that you may "
                "see, beyond those that the campaign sampled. Choose another corpus, or import one."
            )
        )
    parameters = {"member": member.pk, "corpus": corpus.name, "back": back}
    return enqueue("disambiguate", parameters, requested_by=member.user, campaign=member.campaign)


def run_tagging(job: Job) -> dict[str, Any] | None:
    member = Membership.objects.get(pk=job.parameters["member"])
    campaign = member.campaign
    occurrences = _visible(member, Corpus.named(job.parameters["corpus"]))
    if "total" not in job.state:
        job.state |= {"total": occurrences.count(), "encoded": 0, "last": 0}
    if _encode_more(job, source_of(campaign).writer(), occurrences):
        return None
    with TemporaryDirectory() as folder:
        path = Path(folder, "model-labelled.csv")
        tagged = write_tags(campaign, occurrences, path, progress=progress_of(job))
        with path.open("rb") as file:
            upload = save_upload(member.user, [UploadedFile(file, path.name)])
    return {
        "tagged": tagged,
        "left_out": job.state["total"] - tagged,
        "upload": str(upload.pk),
        "encoder": encoder_of(campaign),
        "inventory": campaign.inventory.name,
    }


def _visible(member: Membership, corpus: Corpus) -> QuerySet[Occurrence]:
    """Tags follow a lemma's decisions, so they are as blind as those."""
    return unsampled(member.campaign, [corpus], visible_lemmas(member))


def _encode_more(job: Job, writer: VectorWriter, occurrences: QuerySet[Occurrence]) -> bool:
    """A step at a time, so that annotators' sentences get their turn."""
    later = occurrences.filter(pk__gt=job.state["last"]).order_by("pk")
    rows = list(later.values_list("pk", "sentence__text", "start", "end")[: writer.step])
    if rows:
        writer.add(writer.missing(Target(*row[1:]) for row in rows))
        job.state |= {"last": rows[-1][0], "encoded": job.state["encoded"] + len(rows)}
        progress_of(job)(job.state["encoded"], job.state["total"])
    return bool(rows)
