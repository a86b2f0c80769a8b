"""What the agreement pages measure, as chosen in their query string."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.models import Campaign, SenseGroup
from annotation.models.selections import Selection
from annotation.reports.sheets import HEADLINE
from annotation.reports.study import Study, campaign_study
from annotation.reports.wording import TITLES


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
