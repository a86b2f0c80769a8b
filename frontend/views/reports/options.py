"""What the agreement pages measure, as chosen in their query string."""

from dataclasses import dataclass
from typing import Any, Self

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.models import Campaign, CampaignLemma, Membership, SenseGroup
from annotation.models.items import ItemQuerySet
from annotation.models.selections import Selection
from annotation.reports.sheets import HEADLINE
from annotation.reports.study import Study, campaign_study
from annotation.reports.wording import TITLES
from annotation.rules.policies import met_lemmas, visible_items


@dataclass(frozen=True)
class Subject:
    """What a lemma's page is about: that lemma or, with `?tagset=yes`, all that share its list."""

    lemma: CampaignLemma
    items: ItemQuerySet
    is_tagset: bool

    @classmethod
    def of(cls, request: HttpRequest, member: Membership, pk: int) -> Self:
        lemma, visible = met_lemmas(member).get(pk=pk), visible_items(member)
        if "tagset" in request.GET and lemma.has_tagset:
            return cls(lemma, visible.filter(lemma__pos=lemma.pos), is_tagset=True)
        return cls(lemma, visible.filter(lemma=lemma), is_tagset=False)

    @property
    def name(self) -> str:
        return self.lemma.list_name if self.is_tagset else self.lemma.name

    def study(self, options: "MeasureForm") -> Study:
        study = options.study(self.items)
        return study if self.is_tagset else study.by_lemma()


class MeasureForm(forms.Form):
    """A choice that is absent, or no longer on offer, is the default."""

    coefficient = forms.ChoiceField(label=_("Coefficient"), choices=TITLES, initial=HEADLINE)
    special = forms.ChoiceField(
        label=_("Special answers"),
        choices={"counted": _("Counted"), "left-out": pgettext_lazy("answers", "Left out")},
        initial="counted",
    )
    level = forms.ChoiceField(
        label=_("Level"),
        choices={"fine": _("Senses"), "coarse": _("Groups of senses")},
        initial="fine",
    )

    def __init__(self, request: HttpRequest, campaign: Campaign) -> None:
        super().__init__(label_suffix="")
        self.campaign = campaign
        if not SenseGroup.objects.filter(lemma__campaign=campaign).exists():
            del self.fields["level"]
        field: Any
        for name, field in self.fields.items():
            asked = request.GET.get(name)
            self.initial[name] = asked if field.valid_value(asked) else field.initial

    @property
    def chosen_coefficient(self) -> str:
        return str(self.initial["coefficient"])

    @property
    def coarse(self) -> bool:
        return bool(self.initial.get("level") == "coarse")

    @property
    def senses_only(self) -> bool:
        return bool(self.initial["special"] == "left-out")

    def study(self, selection: Selection) -> Study:
        study = campaign_study(self.campaign, selection, coarse=self.coarse)
        return study.without_special_answers() if self.senses_only else study
