"""A set of labels with all that a page or a report says about their agreement."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from django.db.models import ExpressionWrapper, F, Field, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from annotation.agreement import Agreement, Figures, LabelRow, LabelTable
from annotation.models import Campaign, CampaignLemma, Label, Unit
from annotation.models.selections import Selection, among, lemmas_of
from annotation.reports.extents import Extents, without_extents
from annotation.reports.names import SenseName, expression_names, sense_names
from annotation.reports.slots import measured_slots
from annotation.reports.wording import small_lemmas_note
from annotation.revisions.groups import coarse_keys
from core.errors import PolysemeError

_PERIODS = 10
_ITEMS_A_PERIOD = 20


class Period(NamedTuple):
    """Items that got their last label one after another, the last of them at `end`."""

    end: datetime
    figures: Figures


@dataclass
class Study:
    """Labels from a campaign or, with a name and an agreement alone, from a file.

    `control_items` is None unless someone was shown a suggestion. `last_labels` maps an item
    to the id of its newest label. In `agreement`, the lemmas that share a tagset are one, under
    the name that `tagsets` gives each; in `apart`, they are not.
    """

    name: str
    agreement: Agreement
    campaign: Campaign | None = None
    selection: Selection | None = None
    coarse: bool = False
    control_items: Collection[int] | None = None
    last_labels: Mapping[int, int] = field(default_factory=dict)
    tagsets: Mapping[str, str] = field(default_factory=dict)
    apart: Agreement | None = None
    # None unless someone has said that a target is part of an expression.
    extents: Extents | None = None

    def report(self) -> dict[str, Any]:
        report: dict[str, Any] = self.agreement.report() | {
            "control": self.control and self.control.overall
        }
        own = self.apart.report() if self.apart else report
        members = defaultdict(list)
        for lemma in filter(self.tagsets.get, own["lemmas"]):
            members[self.tagsets[lemma]].append(lemma)
        report["tagsets"] = {n: report["lemmas"][n] | {"lemmas": members[n]} for n in members}
        report["lemmas"] = own["lemmas"]
        report["without_special_answers"]["lemmas"] = own["without_special_answers"]["lemmas"]
        return report | {"extents": self.extents and self.extents.figures}

    def without_special_answers(self) -> "Study":
        apart = self.apart and self.apart.without_special_answers
        return replace(self, agreement=self.agreement.without_special_answers, apart=apart)

    def by_lemma(self) -> "Study":
        return replace(self, agreement=self.apart, tagsets={}, apart=None) if self.apart else self

    @property
    def lemmas(self) -> QuerySet[CampaignLemma] | None:
        if self.campaign is None or self.selection is None:
            return None
        return lemmas_of(self.campaign, self.selection)

    @cached_property
    def hidden_lemmas(self) -> int:
        """How many have items that are left out."""
        if self.campaign is None or self.selection is None:
            return 0
        if self.selection.model is Unit:
            return lemmas_of(
                self.campaign, self.campaign.units.exclude(pk__in=self.selection)
            ).count()
        return self.campaign.lemmas.count() - lemmas_of(self.campaign, self.selection).count()

    @cached_property
    def simulated(self) -> bool:
        """Whether some of the labels were given by simulated annotators."""
        labels = Label.objects.filter(origin=Label.Origin.SIMULATED)
        return (
            self.selection is not None and labels.filter(among(self.selection, "item__")).exists()
        )

    @cached_property
    def control(self) -> Agreement | None:
        """Agreement on the items that nobody saw with a suggestion, if others were."""
        if self.control_items is None:
            return None
        table = self.agreement.table
        kept = [item in self.control_items for item in table.item_occurrence]
        return Agreement(table.of_items(np.array(kept, dtype=bool)))

    @cached_property
    def periods(self) -> list[Period]:
        """The shared items in equal runs, in the order in which they were labelled."""
        table = self.agreement.table
        shared = np.flatnonzero(table.labels_per_item() > 1)
        count = min(_PERIODS, len(shared) // _ITEMS_A_PERIOD)
        if count < 2 or not self.last_labels:
            return []
        last = np.array([self.last_labels[item] for item in table.item_occurrence])
        runs = np.array_split(shared[np.argsort(last[shared])], count)
        closing = Label.objects.in_bulk([int(last[run[-1]]) for run in runs])
        period = np.full(len(last), -1)
        for number, run in enumerate(runs):
            period[run] = number
        return [
            Period(
                closing[last[run[-1]]].created_at,
                Agreement(table.of_items(period == number)).overall,
            )
            for number, run in enumerate(runs)
        ]

    @property
    def caveat(self) -> str:
        return small_lemmas_note(self.agreement.lemmas)

    def sense_names(self, lemmas: Collection[str]) -> dict[str, dict[str, SenseName]]:
        if self.campaign is None:
            return {lemma: {} for lemma in lemmas}
        names = sense_names(self.campaign, lemmas, coarse=self.coarse)
        if not self.extents:
            return names
        others = expression_names(self.campaign, self.agreement.table.category_labels)
        return {lemma: own | others for lemma, own in names.items()}


def campaign_study(campaign: Campaign, selection: Selection, *, coarse: bool = False) -> Study:
    """Read the blind labels of these items, in one query."""
    keys = coarse_keys(campaign) if coarse else {}
    if coarse and not keys:
        raise PolysemeError(_("This campaign has no groups of senses, so it has no coarse level."))
    control_items: set[int] = set()
    last_labels: dict[int, int] = {}
    suggested = False

    def rows() -> Iterator[LabelRow]:
        nonlocal suggested
        for item, lemma, annotator, answer, label, control, shown in _blind_labels(selection):
            if label > last_labels.get(item, 0):
                last_labels[item] = label
            suggested = suggested or shown
            if control:
                control_items.add(item)
            yield (
                item,
                lemma,
                annotator,
                keys[lemma].get(answer, answer) if lemma in keys else answer,
            )

    table, extents = without_extents(LabelTable.from_rows(rows()))
    control = control_items if suggested else None
    study = Study(
        campaign.name,
        Agreement(table),
        campaign,
        selection,
        coarse,
        control,
        last_labels,
        extents=extents,
    )
    # An audit's answers judge tags, whichever list those come from.
    if campaign.is_audit or not (tagsets := campaign.tagset_names()):
        return study
    merged = Agreement(table.merging(tagsets))
    return replace(study, agreement=merged, tagsets=tagsets, apart=study.agreement)


def _blind_labels(selection: Selection) -> Iterator[tuple[Any, ...]]:
    # Django would convert each value of a typed expression in Python, a row at a time.
    untyped = partial(ExpressionWrapper, output_field=Field())
    return (
        measured_slots(selection)
        .filter(blind_label__isnull=False)
        .values_list(
            "item",
            "item__lemma__name",
            "blind_label__annotator__username",
            "blind_label__answer",
            untyped(Coalesce("blind_label__carried_from", "blind_label")),
            untyped(F("item__control")),
            untyped(Q(blind_label__shown__isnull=False)),
        )
        .iterator(chunk_size=10_000)
    )
