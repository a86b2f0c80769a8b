"""The jobs that import inventories and corpora."""

from collections import Counter
from datetime import date
from typing import Any

from annotation.jobs.running import made_earlier, progress_of
from annotation.jobs.uploads import upload_paths
from annotation.models import Job
from core.headers import Choices
from corpora import importing as corpus_importing
from corpora.models import Corpus
from senses import importing as inventory_importing
from senses.formats import Selection
from senses.models import Inventory


def selection_from(given: dict[str, Any]) -> Selection:
    pos = (given["pos"],) if given.get("pos") else ()
    return Selection(
        given.get("language", ""),
        pos,
        tuple(given.get("lemmas", ())),
        Choices(**given.get("choices", {})),
    )


def import_inventory(job: Job) -> dict[str, Any]:
    given = job.parameters
    if inventory := made_earlier(job, Inventory):
        return inventory_importing.inventory_report(inventory, selection_from(given), Counter())
    dump_date = given["dump_date"] and date.fromisoformat(given["dump_date"])
    return inventory_importing.import_inventory(
        Inventory(**_attribution(job), dump_date=dump_date, ordered_by=given.get("ordered_by", "")),
        upload_paths(given["upload"]),
        selection=selection_from(given),
        progress=progress_of(job),
    )


def fetch_inventory(job: Job) -> dict[str, Any]:
    """The job's parameters are `name`, `lemmas`, `pos` and `contact`."""
    asked = job.parameters
    selection = Selection(pos=(asked["pos"],), lemmas=tuple(asked["lemmas"]))
    if inventory := made_earlier(job, Inventory):
        return inventory_importing.inventory_report(inventory, selection, Counter())
    return inventory_importing.fetch_inventory(
        Inventory(name=asked["name"]),
        selection,
        contact=asked["contact"],
        progress=progress_of(job),
    )


def import_corpus(job: Job) -> dict[str, Any]:
    if corpus := made_earlier(job, Corpus):
        return corpus_importing.corpus_report(corpus, Counter())
    return corpus_importing.import_corpus(
        Corpus(**_attribution(job), language=job.parameters.get("language", "")),
        upload_paths(job.parameters["upload"]),
        pipeline=job.parameters.get("pipeline", ""),
        line_breaks=job.parameters.get("line_breaks", ""),
        choices=Choices(**job.parameters.get("choices", {})),
        progress=progress_of(job),
    )


def _attribution(job: Job) -> dict[str, str]:
    return {field: job.parameters[field] for field in ("name", "source", "licence")}
