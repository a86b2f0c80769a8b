"""From a corpus to an encoder's folder, for a command or a step at a time for a worker."""

import math
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.db.models import QuerySet, Sum
from django.db.models.functions import Length, Mod
from django.utils.translation import gettext as _

from annotation.encoders.requesting import check_order, folder_of
from annotation.jobs.running import RetryLaterError, progress_of
from annotation.lab.arguments.parses import SENTENCES_A_STEP, parse_missing, parses_of
from annotation.models import Campaign, Job
from annotation.tagger.encoders import as_tree
from core import limits
from core.errors import ConflictError, PolysemeError
from core.progress import Progress
from corpora.formats import SentenceRecord
from corpora.formats.tokens import sentence_tokens
from corpora.models import Corpus, Sentence
from corpora.parsing import word_vectors
from senses.wsd.small.folders import config_of
from senses.wsd.small.runs import Config, Run
from senses.wsd.small.words import Word, split

_WAIT_FOR_A_FOLDER = timedelta(seconds=15)


class Training:
    """`pipeline` parses for Dag2vec what has no parse, or lends its word vectors to `awe`."""

    def __init__(
        self, kind: str, corpus: Corpus, folder: Path, epochs: int | None, pipeline: str
    ) -> None:
        check_order(kind, epochs, pipeline)
        self._kind, self._corpus, self._folder, self._pipeline = kind, corpus, folder, pipeline
        # A folder must be found again from wherever the encoder is used.
        found = str(Path(pipeline).resolve()) if pipeline and Path(pipeline).is_dir() else pipeline
        source = {"corpus": corpus.name, "imported": corpus.created_at.isoformat()}
        self._run = Run(folder, {"kind": kind, "epochs": epochs, "pipeline": found, **source})

    def step(self, state: dict[str, Any], progress: Progress) -> Config | None:
        """Do a few seconds' work, which `state` remembers. Return the report once all is done."""
        with self._run.held():
            if self._kind == "awe" and self._pipeline:
                return self._report(self._run.adopt(*word_vectors(self._pipeline)))
            if self._run.begun:
                config = self._run.advance(progress)
                return self._report(config) if config else None
            if not (self._pipeline and self._parse_more(state, progress)):
                self._run.begin(self._words(progress))
            return None

    def _report(self, config: Config) -> Config:
        return config | {"folder": str(self._folder.absolute())}

    def _parse_more(self, state: dict[str, Any], progress: Progress) -> bool:
        if "last" not in state:
            state.update(last=-1, done=0, total=self._sentences(state).count())
        page = list(self._sentences(state).filter(position__gt=state["last"])[:SENTENCES_A_STEP])
        if page:
            parse_missing(page, self._pipeline)
            state.update(last=page[-1].position, done=state["done"] + len(page))
            progress(state["done"], state["total"])
        return bool(page)

    def _sentences(self, state: dict[str, Any]) -> QuerySet[Sentence]:
        """Of a corpus that is too large, one sentence in so many."""
        sentences = self._corpus.sentences.order_by("position")
        if "every" not in state:
            size = sentences.aggregate(size=Sum(Length("text")))["size"] or 1
            state["every"] = math.ceil(size / limits.TRAINING_CHARACTERS)
        return sentences.alias(turn=Mod("position", state["every"])).filter(turn=0)

    def _words(self, progress: Progress) -> Iterator[list[Word]]:
        sentences, done, parsed = self._sentences({}), 0, 0
        total, last = sentences.count(), -1
        while page := list(sentences.filter(position__gt=last)[:SENTENCES_A_STEP]):
            found = self._trees(page) if self._kind == "dag2vec" else [*map(_plain_words, page)]
            yield from found
            last, parsed = page[-1].position, parsed + len(found)
            progress(done := done + len(page), total)
        if parsed < total / 2:
            message = _("Dag2vec needs parses, which “%(name)s” lacks. Name a spaCy pipeline.")
            raise PolysemeError(message % {"name": self._corpus.name})

    def _trees(self, sentences: Sequence[Sentence]) -> list[list[Word]]:
        parses = parses_of(sentences, self._pipeline)
        return [as_tree(one.text, parses[one.pk]) for one in sentences if one.pk in parses]


def train_encoder(
    kind: str, corpus: Corpus, folder: Path, epochs: int | None, pipeline: str, progress: Progress
) -> Config:
    folder, state = folder.expanduser(), dict[str, Any]()
    users = Campaign.objects.filter(encoder__in=[str(folder), str(folder.absolute())])
    if config_of(folder) and (user := users.first()):
        raise ConflictError(f"The campaign “{user.name}” uses {folder}. Choose another folder.")
    training = Training(kind, corpus, folder, epochs, pipeline)
    while (report := training.step(state, progress)) is None:
        pass
    return report


def run_training(job: Job) -> dict[str, Any] | None:
    order, folder = job.parameters, folder_of(job)
    if config := config_of(folder):
        return config | {"folder": str(folder)}
    if not (corpus := Corpus.objects.filter(pk=order["corpus"]).first()):
        raise PolysemeError(_("The corpus has been deleted."))
    training = Training(order["kind"], corpus, folder, order["epochs"], order["pipeline"])
    try:
        return training.step(job.state, progress_of(job))
    except ConflictError as error:
        raise RetryLaterError(str(error), _WAIT_FOR_A_FOLDER) from error


def _plain_words(sentence: Sentence) -> list[Word]:
    """Cut as any text will be, with the lemmas that the corpus gives."""
    record = SentenceRecord(
        sentence.text, source_format=sentence.source_format, source=sentence.source
    )
    lemmas = {(t.start, t.end): t.lemma.strip("_") for t in reversed(sentence_tokens(record))}
    return [w._replace(lemma=lemmas.get((w.start, w.end), "")) for w in split(sentence.text)]
