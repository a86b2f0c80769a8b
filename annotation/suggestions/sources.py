"""Where a campaign's suggestions come from. Preparing, serving and tagging know only this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from django.conf import settings

from annotation.models import Campaign, CampaignLemma, System
from annotation.suggestions.advice import SystemAdviser
from annotation.suggestions.dossiers import Dossier
from annotation.suggestions.vectors import VectorWriter
from senses.wsd import DEFAULT_READING, Classifier, Lemma, Ranking, Reading, Usage
from senses.wsd.evidence import Opinions


class Model(Protocol):
    """What a source has learned. A worker stores it, and the web process calls it at each claim."""

    def __call__(
        self, lemma: Lemma, known: Sequence[Usage], queries: Sequence[Usage]
    ) -> list[Ranking | None]:
        """Rank each query's senses from `known`, which holds nothing said of its sentence."""

    def nearest(self, query: Usage, usages: Sequence[Usage]) -> Usage:
        """Choose the usage that best explains a suggestion."""

    def to_bytes(self) -> bytes: ...


class Adviser(Protocol):
    """Answers that were made elsewhere, and rest on no label of the lemma."""

    @property
    def name(self) -> str: ...

    def opinions(self, lemma: CampaignLemma) -> Opinions: ...


@dataclass(frozen=True)
class Source:
    """How texts become vectors, and how a model is learned from them and read back.

    An adviser is one more cue for that model or, if `alone`, is shown in its place.
    """

    encoder: str
    adviser: Adviser | None = None
    alone: bool = False
    reading: Reading = DEFAULT_READING
    learn: Callable[[Sequence[Lemma]], Model] = Classifier.learn
    load: Callable[[bytes], Model] = Classifier.from_bytes
    pipeline: str = ""

    def identity(self) -> dict[str, str]:
        """The fields that tell its preparations from another source's, with no model loaded."""
        return {"encoder": self.encoder, "reading": repr(self.reading)}

    def writer(self) -> VectorWriter:
        """This loads the encoder, so only workers and commands may call it."""
        return VectorWriter(self.encoder, self.reading, self.pipeline)

    def opinions(self, lemma: CampaignLemma) -> Opinions:
        return self.adviser.opinions(lemma) if self.adviser else {}

    def advised(self, dossier: Dossier, lemma: CampaignLemma) -> Dossier:
        return replace(dossier, opinions=self.opinions(lemma))


def encoder_of(campaign: Campaign) -> str:
    return campaign.encoder or str(settings.DEFAULT_ENCODER)


def source_of(campaign: Campaign) -> Source:
    system = System.objects.filter(pk=campaign.system_id).first() if campaign.system_id else None
    source = Source(encoder_of(campaign), pipeline=campaign.pipeline)
    if system is None:
        return source
    state = system.pk, system.updated_at, campaign.senses_version, campaign.system_alone
    return replace(source, adviser=SystemAdviser(system.name, *state), alone=campaign.system_alone)
