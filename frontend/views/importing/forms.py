"""The choices that a manager makes on the preview of a dataset or of a WebAnno project."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.importing import check_names, check_project
from annotation.importing.senses import word_in_key
from core import limits
from core.errors import PolysemeError
from core.lemmas import Word
from core.pos import UD_TAGS, VERB
from core.progress import Progress
from corpora.formats.webanno import Survey, read_layer
from frontend.fields import checked_by
from frontend.uploading import first_records
from frontend.views.importing.authors import AuthorsForm
from senses.models import Inventory


def _inventory_choices() -> list[tuple[str, Any]]:
    names = Inventory.objects.values_list("name", flat=True)
    return [("", _("Make one from the answers")), *((name, name) for name in names)]


class DatasetForm(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        max_length=limits.NAME_CHARACTERS,
        help_text=_("For the corpus and the campaign."),
    )
    inventory = forms.ChoiceField(
        label=_("Inventory"),
        choices=_inventory_choices,
        required=False,
        help_text=_("Choose only the one that the annotators used: dictionaries renumber senses."),
    )

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        if "name" in chosen:
            inventory = Inventory.objects.filter(name=chosen.get("inventory")).first()
            try:
                chosen["name"] = check_names(chosen["name"], inventory)
            except PolysemeError as error:
                self.add_error("name", str(error))
        return chosen


class WebAnnoForm(AuthorsForm, DatasetForm):
    pos = forms.ChoiceField(
        label=_("Part of speech"),
        choices=[(tag, tag) for tag in UD_TAGS],
        initial=VERB,
        help_text=_("For the spans of which the project tells none."),
    )
    lemma = forms.CharField(
        label=_("Lemma"),
        required=False,
        max_length=limits.LEMMA_CHARACTERS,
        help_text=_("For the spans of which the project tells none."),
    )
    overlap = forms.IntegerField(
        label=_("Overlap"),
        min_value=1,
        max_value=limits.OVERLAP,
        initial=2,
        help_text=_("Labels wanted for an item that has one or none."),
    )
    as_gold = forms.BooleanField(
        label=_("These files hold the curator's decisions"), required=False
    )

    def __init__(
        self, paths: Sequence[Path], survey: Survey, *arguments: Any, **options: Any
    ) -> None:
        super().__init__(*arguments, names=survey.annotators, **options)
        survey.require_values()
        self._paths = paths
        self._features = {f"{found.layer}|{found.feature}": found for found in survey.features}
        self.fields["senses"] = forms.ChoiceField(
            choices=[(key, key) for key in self._features],
            initial=next(iter(self._features)),
            widget=forms.RadioSelect,
        )
        if not survey.has_lone_files:
            self.fields["as_gold"].widget = forms.HiddenInput()

    def choices(self) -> list[tuple[Any, Any, int]]:
        """Each radio button with its feature, and how many of its annotations have no lemma."""
        return [
            (radio, found, sum(n for key, n in found.without_lemma.items() if not word_in_key(key)))
            for radio, found in zip(self["senses"], self._features.values(), strict=True)
        ]

    def clean(self) -> dict[str, Any]:
        chosen = super().clean()
        if found := self._features.get(chosen.get("senses", "")):
            chosen |= {"layer": found.layer, "feature": found.feature}
        if not self.errors and chosen["inventory"]:
            # A project too large to be checked here is checked by its job.
            checked_by(partial(first_records, count=1), self._check_answers)
        return chosen

    def _check_answers(self, progress: Progress) -> list[None]:
        chosen = self.cleaned_data
        options = {name: chosen[name] for name in ("layer", "feature", "as_gold")}
        annotated = read_layer(self._paths, **options, notes=Counter(), progress=progress)
        default = Word(chosen["lemma"], chosen["pos"])
        check_project(annotated, Inventory.named(chosen["inventory"]), default)
        return []
