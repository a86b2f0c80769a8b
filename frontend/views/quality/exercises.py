"""The forms that set the training round and the hidden checks. They open on what is set."""

from collections import Counter
from typing import Any, ClassVar

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from annotation.models import Item, Membership
from annotation.quality.exercises import (
    exercises_of,
    gold_sources,
    receivable_checks,
    set_checks,
    set_training,
)
from annotation.rules.policies import visible_units
from core import limits


class _SourceField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return str(obj.campaign.name)


class _SentencesField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return _("%(name)s: %(value)s") % {"name": obj.lemma, "value": obj.occurrence.sentence.text}


class _DrawForm(forms.Form):
    purpose: ClassVar[Item.Purpose]
    source = _SourceField(
        None,
        label=_("Gold from"),
        help_text=_("This campaign, or another that you manage with the same inventory."),
        empty_label=None,
    )

    def __init__(self, manager: Membership, request: HttpRequest) -> None:
        super().__init__(request.POST if request.POST.get("form") == self.prefix else None)
        self.manager, self.items = manager, exercises_of(manager.campaign, self.purpose)
        self.fields["source"].queryset = sources = gold_sources(manager)  # type: ignore[attr-defined]
        last = self.items.values_list("exercise__source__campaign", flat=True).last()
        self.initial = {"source": sources.filter(campaign=last).first() or manager}
        if manager.campaign.items.filter(purpose=self.purpose).exists():
            self.initial |= self.present()

    def present(self) -> dict[str, Any]:
        """The values that are in force."""
        raise NotImplementedError

    def draw(self) -> str:
        """Do what the form asks, and say what came of it."""
        raise NotImplementedError


class TrainingForm(_DrawForm):
    prefix, purpose = "training", Item.Purpose.TRAINING
    size = forms.IntegerField(
        label=_("Items"),
        help_text=_("With 0, there is no round."),
        min_value=0,
        max_value=limits.TRAINING_ITEMS,
        initial=20,
    )
    pass_mark = forms.IntegerField(
        label=_("Pass mark, in %"),
        help_text=_("With 0, nobody is held back."),
        min_value=0,
        max_value=100,
        initial=80,
    )
    remove = _SentencesField(
        None, label=_("Remove these items"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, manager: Membership, request: HttpRequest) -> None:
        super().__init__(manager, request)
        # They were gold, which a manager who still labels their unit must not learn.
        listed = self.items.filter(unit__in=visible_units(manager))
        self.fields["remove"].queryset = listed.select_related("lemma", "occurrence__sentence")  # type: ignore[attr-defined]

    def present(self) -> dict[str, Any]:
        return {"size": self.items.count(), "pass_mark": self.manager.campaign.pass_mark}

    def draw(self) -> str:
        size = set_training(self.manager, **self.cleaned_data)
        return _("Items in the training round: %d.") % size


class ChecksForm(_DrawForm):
    prefix, purpose = "checks", Item.Purpose.CHECK
    per_lemma = forms.IntegerField(
        label=_("Checks for each lemma"),
        help_text=_("With 0, no more are handed out."),
        min_value=0,
        max_value=limits.CHECKS_A_LEMMA,
        initial=3,
    )

    def present(self) -> dict[str, Any]:
        by_lemma = Counter(self.items.values_list("lemma", flat=True))
        return {"per_lemma": max(by_lemma.values(), default=0)}

    def receivable(self) -> int:
        return receivable_checks(self.manager)

    def draw(self) -> str:
        return _("Hidden checks: %d.") % set_checks(self.manager, **self.cleaned_data)
