"""The order of the sense lab's lemmas."""

from math import inf

from django.db.models import QuerySet

from annotation.agreement import Figures
from annotation.models import Campaign, CampaignLemma, LabResult
from annotation.reports.study import campaign_study
from senses.lab import Method


def hardest_first(
    campaign: Campaign, lemmas: QuerySet[CampaignLemma]
) -> dict[CampaignLemma, Figures | None]:
    """By kappa; then, for those that have none, by how little of their gold a model finds.

    Each comes with its figures of agreement, if it has labels.
    """
    figures = campaign_study(campaign, lemmas).by_lemma().agreement.lemmas
    results = LabResult.objects.filter(lemma__in=lemmas, **Method()._asdict())
    separability = dict(results.values_list("lemma", "separability"))

    def place(lemma: CampaignLemma) -> list[float]:
        kappa = figures[lemma.name]["cohen_kappa"]["value"] if lemma.name in figures else None
        return [inf if value is None else value for value in (kappa, separability.get(lemma.pk))]

    return {lemma: figures.get(lemma.name) for lemma in sorted(lemmas, key=place)}
