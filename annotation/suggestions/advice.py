"""A system's predictions as the opinions that suggestions take."""

import time
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from annotation.models import CampaignLemma, Item, Prediction
from annotation.rules.carrying.predictions import Meanings
from annotation.suggestions.dossiers import SPAN
from senses.wsd import Target
from senses.wsd.evidence import Opinions

_RECORD_ITEMS, _RECORD_SECONDS = 200, 60
# Until there is gold, a system is taken to have been right on two items out of three.
_PRIOR_RIGHT, _PRIOR_ITEMS = 2, 3


@dataclass(frozen=True)
class SystemAdviser:
    """Equal for as long as its opinions are, so that they can be kept between two claims."""

    name: str
    system_id: int
    updated_at: datetime
    senses_version: int
    alone: bool

    def opinions(self, lemma: CampaignLemma) -> Opinions:
        # As a cue its worth is learned. Alone, an answer with no confidence must not read 100%.
        trust = _record(self, lemma, time.time() // _RECORD_SECONDS) if self.alone else 1
        return _opinions(self, lemma, trust)


@lru_cache(maxsize=64)
def _opinions(adviser: SystemAdviser, lemma: CampaignLemma, trust: float) -> Opinions:
    meanings, opinions = Meanings(lemma.campaign_id, adviser.senses_version), {}
    senses = list(lemma.senses().values_list("key", flat=True))
    rows = Prediction.objects.filter(system=adviser.system_id, item__lemma=lemma).order_by("item")
    columns = "answers", "senses_version", "confidence", *(f"item__{name}" for name in SPAN)
    for answers, version, confidence, *span in rows.values_list(*columns):
        if keys := [key for key in meanings.of(lemma.pk, answers, version) or () if key in senses]:
            sure = trust if confidence is None else confidence
            opinions[Target(*span)] = _spread(keys, sure, senses)
    return opinions


def _spread(keys: list[str], sure: float, senses: list[str]) -> dict[str, float]:
    """The other senses share what is left, but never pass the system's own."""
    others = [key for key in senses if key not in keys]
    each = sure / len(keys)
    rest = min(each, (1 - sure) / (len(others) or 1))
    return dict.fromkeys(keys, each) | dict.fromkeys(others, rest)


@lru_cache(maxsize=256)
def _record(adviser: SystemAdviser, lemma: CampaignLemma, _minute: float) -> float:
    """How often it is right on the other lemmas' newest gold, in steps too wide to tell an item."""
    gold = Item.objects.regular().corroborated().filter(predictions__system=adviser.system_id)
    columns = "lemma", "decision__answers", "predictions__answers", "predictions__senses_version"
    rows = gold.values_list(*columns).exclude(lemma=lemma).order_by("-decision")[:_RECORD_ITEMS]
    meanings = Meanings(lemma.campaign_id, adviser.senses_version)
    said = [(meanings.of(lemma_id, *given), right) for lemma_id, right, *given in rows]
    hits = [not set(keys).isdisjoint(right) for keys, right in said if keys and right]
    return min(round(20 * (sum(hits) + _PRIOR_RIGHT) / (len(hits) + _PRIOR_ITEMS)), 19) / 20
