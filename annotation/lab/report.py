"""A lemma's stored findings, joined with its senses and answers as they are today."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from annotation.agreement import Figures, Statistic
from annotation.answers import MISSING_SENSE
from annotation.lab.adopting import adopted_items
from annotation.lab.arguments.lemma import LemmaArguments
from annotation.lab.material import Material, Specimen
from annotation.lab.pairs import Pair, kappa_after_merge, ranked_pairs
from annotation.lab.renaming import findings_today
from annotation.models import CampaignLemma, LabResult
from annotation.reports.findings import sense_name
from annotation.reports.names import SenseName, sense_names
from senses.lab import FEWEST_POINTS, Findings, Method

# From this score on, pages say that gold looks wrong.
_LIKELY_WRONG = 0.25


@dataclass(frozen=True)
class Suspect:
    specimen: Specimen
    score: float
    rival: str | None
    witnesses: list[Specimen]


@dataclass(frozen=True)
class Cluster:
    """Items that are near each other, and at `gap` or more from every sense."""

    members: list[Specimen]
    gap: float

    @property
    def item_ids(self) -> str:
        return ",".join(member.key for member in self.members)


class LemmaReport:
    """With no stored result, it holds what needs no model."""

    def __init__(
        self, lemma: CampaignLemma, method: Method, figures: Figures | None = None
    ) -> None:
        self.lemma, self.method, self.material = lemma, method, Material(lemma)
        self._figures = figures
        self.result = LabResult.objects.filter(lemma=lemma, **method._asdict()).first()

    @cached_property
    def findings(self) -> Findings | None:
        return findings_today(self.result, self.lemma, stale=self.stale) if self.result else None

    @property
    def stale(self) -> bool:
        return self.result is not None and self.result.state != self.material.state

    @property
    def figures(self) -> Figures:
        """Of its agreement. A list of lemmas has worked them out already."""
        return self._figures or self.material.agreement.overall

    @property
    def kappa(self) -> Statistic:
        kappa: Statistic = self.figures["cohen_kappa"]
        return kappa

    @cached_property
    def gold(self) -> list[Specimen]:
        return [item for item in self.material.items if item.gold]

    @cached_property
    def separability(self) -> dict[str, Any]:
        """The share of the gold that the other points predict, beside the commonest answer's."""
        value, reason = self.result.separability if self.result else None, None
        if value is None or not self.gold:
            too_few = _("The gold has fewer than two different answers.")
            value, reason = None, too_few if self.result else _("It has not been computed yet.")
        counts = Counter(item.gold[0] for item in self.gold)
        return {
            "value": value,
            "reason": reason,
            "baseline": max(counts.values()) / len(self.gold) if counts else None,
            "items": len(self.gold),
            "left_out": len(self.material.items) - len(self.gold),
        }

    @cached_property
    def pairs(self) -> list[Pair]:
        return ranked_pairs(self.material, self.findings)

    @cached_property
    def suspects(self) -> list[Suspect]:
        """Every item whose gold is still the one that was weighed, most suspect first."""
        doubts = self.findings["doubts"] if self.findings else {}
        suspects = [
            Suspect(item, doubt["score"], doubt["rival"], self.specimens(doubt["witnesses"]))
            for item in self.gold
            if (doubt := doubts.get(item.key)) and tuple(doubt["senses"]) == item.gold
        ]
        return sorted(suspects, key=lambda suspect: -suspect.score)

    @cached_property
    def likely_wrong(self) -> list[Suspect]:
        """The suspects worth reading. A sense's only item has nothing that could speak for it."""
        uses = Counter(
            answer for each in self.material.specimens.values() for answer in each.answers
        )
        return [
            suspect
            for suspect in self.suspects
            if suspect.score >= _LIKELY_WRONG
            and suspect.rival in self.names
            and uses[suspect.specimen.gold[0]] > 1
        ]

    @cached_property
    def clusters(self) -> list[Cluster]:
        """Without the items for which a sense has since been added."""
        found = self.findings["clusters"] if self.findings else []
        adopted = adopted_items(self.lemma) if found else set()
        clusters = (
            Cluster(
                [s for s in self.specimens(one["members"]) if s.item not in adopted], one["gap"]
            )
            for one in found
        )
        return [cluster for cluster in clusters if len(cluster.members) >= FEWEST_POINTS]

    @property
    def proposed(self) -> int:
        """The number of items on which someone answered that a sense is missing."""
        return sum(MISSING_SENSE in (*item.labels, *item.gold) for item in self.material.items)

    @cached_property
    def places(self) -> list[tuple[Specimen, float, float]]:
        places = self.findings["places"] if self.findings else {}
        return [
            (specimen, place[0], place[1])
            for key, specimen in self.material.specimens.items()
            if (place := places.get(key))
        ]

    @cached_property
    def arguments(self) -> LemmaArguments:
        return LemmaArguments(self.material)

    @cached_property
    def names(self) -> dict[str, SenseName]:
        return sense_names(self.lemma.campaign, [self.lemma.name], coarse=False)[self.lemma.name]

    def name(self, answer: str) -> SenseName:
        return sense_name(self.names, answer)

    def specimens(self, keys: Iterable[str]) -> list[Specimen]:
        return [self.material.specimens[key] for key in keys if key in self.material.specimens]

    def kappa_after_merge(self, pair: Pair) -> Statistic:
        return kappa_after_merge(self.material.agreement, pair.senses)

    def as_json(self) -> dict[str, Any]:
        return {
            "items": len(self.material.items),
            "kappa": self.kappa,
            "separability": self.separability,
            "duplicates": [
                asdict(pair) | {"kappa_after_merge": self.kappa_after_merge(pair)}
                for pair in self.pairs
            ],
            "missing": [
                {
                    "occurrences": [member.occurrence for member in cluster.members],
                    "gap": cluster.gap,
                }
                for cluster in self.clusters
            ],
            "suspects": [
                {
                    "occurrence": suspect.specimen.occurrence,
                    "gold": suspect.specimen.gold,
                    "rival": suspect.rival,
                    "score": suspect.score,
                }
                for suspect in self.suspects
            ],
            "arguments": self.arguments.as_json(),
            "map": [_place_json(*place) for place in self.places],
        }


def _place_json(specimen: Specimen, x: float, y: float) -> dict[str, Any]:
    return {
        "occurrence": specimen.occurrence or None,
        "example": None if specimen.item else specimen.target.text,
        "answers": specimen.answers,
        "disputed": specimen.disputed,
        "x": x,
        "y": y,
    }
