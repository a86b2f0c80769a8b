"""The specialists' choices under the sense lab's pairs of senses."""

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from annotation.lab.pairs import Pair
from senses.lab import Method


class LabForm(forms.Form):
    """Read from the address. What is absent or unknown takes its first choice."""

    order = forms.ChoiceField(
        label=_("Rank by"),
        choices=[
            ("score", _("All the evidence")),
            ("gap", _("Their sentences")),
            ("neighbourhood", _("Words used alike")),
            ("knowledge_base", _("The dictionary")),
            ("confusion", _("Annotators’ confusion")),
        ],
    )
    decomposition = forms.ChoiceField(
        label=_("Find the effects of tense and person by"),
        choices=[("pca", _("PCA")), ("robust", _("Robust PCA"))],
    )
    removal = forms.ChoiceField(
        label=_("Set them aside by"),
        choices=[("projection", _("Projection")), ("map", _("Fitted map"))],
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET, label_suffix="", use_required_attribute=False)
        self.is_valid()
        self.method = Method(**{k: v for k, v in self.cleaned_data.items() if k in Method._fields})
        self._order = self.cleaned_data.get("order", "score")
        self.chosen = bool(self.cleaned_data)
        self.errors.clear()

    def ranked(self, pairs: list[Pair]) -> list[Pair]:
        """Likeliest first by the chosen detector, and last those that it says nothing about."""

        def place(pair: Pair) -> float:
            value: float | None = getattr(pair, self._order)
            return float("inf") if value is None else value if self._order == "gap" else -value

        return sorted(pairs, key=place)
