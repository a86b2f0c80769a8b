"""The forms that set a campaign's rules and draw its sample."""

from dataclasses import fields
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.campaigns.sampling import Sampling
from annotation.models import Campaign
from core import limits
from core.pos import OPEN_CLASSES
from corpora.describing import check_strata, field_names
from corpora.models import Corpus
from corpora.strata import EQUAL, PROPORTIONAL
from frontend.fields import LemmasField, NameField, checked_by
from senses.models import Inventory


class _PercentField(forms.IntegerField):
    """A share from 0 to 1, typed as a percentage."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=100, **options)

    def prepare_value(self, value: Any) -> Any:
        return round(value * 100) if isinstance(value, float) else value

    def clean(self, value: Any) -> float:
        return float(super().clean(value) / 100)


def _bound(label: Any, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=1, max_value=10**9, required=False, **options)


def _corpus_field(label: Any, *, required: bool) -> forms.ModelChoiceField:
    empty = None if required else _("None")
    return forms.ModelChoiceField(
        Corpus.objects.order_by("-created_at"), label=label, required=required, empty_label=empty
    )


class SamplingForm(forms.Form):
    """Once valid, `cleaned_data` has `corpora` and `sampling`."""

    corpus = _corpus_field(_("Corpus"), required=True)
    second_corpus = _corpus_field(_("Then, if it falls short"), required=False)
    third_corpus = _corpus_field(_("And then"), required=False)
    lemmas = LemmasField(label=_("Lemmas"), required=False)
    per_lemma = _bound(_("Occurrences per lemma"), help_text=_("Leave empty for all."))
    pos = forms.ChoiceField(
        label=_("Part of speech"),
        required=False,
        choices=[("", _("All in the inventory")), *((tag, tag) for tag in OPEN_CLASSES)],
    )
    seed = forms.IntegerField(
        label=_("Seed"), initial=0, help_text=_("The same seed draws the same sample.")
    )
    min_senses = forms.IntegerField(label=_("Fewest senses"), min_value=1, initial=2)
    max_senses = _bound(_("Most senses"))
    min_frequency = _bound(_("Lowest frequency"))
    max_frequency = _bound(_("Highest frequency"))
    drop_repeats = forms.BooleanField(label=_("Drop repeated sentences"), required=False)
    drop_examples = forms.BooleanField(label=_("Drop the inventory's examples"), required=False)
    auxiliaries = forms.BooleanField(label=_("Take auxiliary uses of verbs too"), required=False)
    strata = forms.ChoiceField(
        label=_("Strata"),
        required=False,
        choices=lambda: [("", _("None")), *((n, n) for n in field_names(Corpus.objects.all()))],
        help_text=_("Share each lemma's occurrences among the values of this field."),
    )
    shares = forms.TypedChoiceField(
        label=_("Shares"),
        required=False,
        empty_value=EQUAL,
        choices=[(EQUAL, _("Equal")), (PROPORTIONAL, _("Proportional to the corpora"))],
    )

    def clean_pos(self) -> list[str]:
        return [self.cleaned_data["pos"]] if self.cleaned_data["pos"] else []

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            corpora = data["corpus"], data["second_corpus"], data["third_corpus"]
            data["corpora"] = list(dict.fromkeys(filter(None, corpora)))
            checked_by(lambda name: check_strata(name, data["corpora"]), data["strata"])
            data.setdefault("order", self.initial.get("order", Sampling.order))
            given = {field.name: data[field.name] for field in fields(Sampling)}
            data["sampling"] = checked_by(lambda values: Sampling(**values), given)
        return data


class RulesForm(forms.Form):
    """The rules that an item keeps from its first label on."""

    overlap = forms.IntegerField(
        label=_("Labels per item"), min_value=1, max_value=limits.OVERLAP, initial=2
    )
    overlap_share = _PercentField(
        label=_("For this share (%)"), initial=1.0, help_text=_("The other items get one label.")
    )
    suggestions = forms.ChoiceField(label=_("Suggestions"), choices=Campaign.Suggestions.choices)
    control_share = _PercentField(
        label=_("Control group (%)"),
        initial=0.2,
        help_text=_("Shown to all without a suggestion, to measure the model's influence."),
    )


class NewCampaignForm(SamplingForm, RulesForm):
    name = NameField(Campaign)
    inventory = forms.ModelChoiceField(
        Inventory.objects.order_by("-created_at"), label=_("Inventory"), empty_label=None
    )
    order = forms.TypedChoiceField(
        label=_("Order of work"),
        choices=Campaign.Order.choices,
        required=False,
        empty_value=Campaign.Order.LEMMA.value,
    )


class IdleForm(forms.Form):
    idle_minutes = forms.IntegerField(
        label=_("Minutes before an idle annotator's items return to the pool"),
        min_value=1,
        max_value=60 * 24 * 365,
    )
