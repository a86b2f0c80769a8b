"""The jobs that get a spaCy pipeline, parse raw text, and describe a corpus's texts."""

from typing import Any

from django.utils.translation import gettext as _

from annotation.importing.library_jobs import import_corpus
from annotation.jobs.running import progress_of
from annotation.jobs.uploads import upload_paths
from annotation.models import Job
from core.errors import PolysemeError
from corpora import downloading
from corpora.describing import describe_corpus
from corpora.models import Corpus
from corpora.pipelines import PUBLISHED, check_pipeline


def download_pipeline(job: Job) -> dict[str, Any]:
    return downloading.download_pipeline(job.parameters["pipeline"], progress_of(job))


def pipeline_parameters(pipeline: str, *, may_download: bool) -> dict[str, Any]:
    """What `parse_corpus` needs to know of the pipeline, if this person can have it."""
    if not pipeline:
        raise PolysemeError(_("Choose the language of the texts."))
    download = may_download and pipeline in PUBLISHED.values()
    if not download:
        check_pipeline(pipeline)
    return {"pipeline": pipeline, "download": download}


def parse_corpus(job: Job) -> dict[str, Any]:
    if job.parameters.get("download"):
        download_pipeline(job)
    return import_corpus(job)


def import_metadata(job: Job) -> dict[str, Any]:
    corpus = Corpus.objects.filter(pk=job.parameters["corpus"]).first()
    if corpus is None:
        raise PolysemeError(_("The corpus has been deleted."))
    return describe_corpus(corpus, upload_paths(job.parameters["upload"])[0], progress_of(job))
