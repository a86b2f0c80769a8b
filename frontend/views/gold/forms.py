"""The forms of the gold page."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.exports import FORMATS, Options
from annotation.exports.options import parse_split
from annotation.gold.releases import check_release
from annotation.models import Campaign
from core import limits
from core.errors import PolysemeError

# The other formats have proper names.
_TITLES = {"flue": _("XML for FLUE")}


def _box(label: Any, help_text: Any = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


class ExportForm(forms.Form):
    """A field left empty takes the option's default, so `format` alone is a whole request."""

    format = forms.ChoiceField(
        label=_("Format"),
        choices=[(name, _TITLES.get(name, each.title)) for name, each in FORMATS.items()],
    )
    level = forms.ChoiceField(
        label=_("Senses"),
        choices=[
            ("fine", _("Fine")),
            ("coarse", _("Coarse: each group as one sense")),
            ("synset", _("A wordnet's synset ids, in place of sense keys")),
        ],
        required=False,
    )
    keep_missing_sense = _box(_("Keep MISSING_SENSE items"))
    keep_other_pos = _box(_("Keep OTHER_POS items"))
    with_labels = _box(_("Add every annotator's label"), _("Each person has a pseudonym."))
    with_work = _box(
        _("Add comments, reasons, times and suggestions"),
        _("Comments and reasons may name people. Read work/ before you pass it on."),
    )
    without_text = _box(
        _("Offsets without the text"), _("For a corpus that you may not pass on. Tables only.")
    )
    min_per_sense = forms.IntegerField(
        label=_("Fewest items a sense"),
        help_text=_("Rarer senses are left out."),
        min_value=1,
        initial=1,
        required=False,
    )
    balance = _box(_("Balance the senses"), _("Each is sampled down to its lemma's rarest."))
    split = forms.CharField(
        label=_("Train, dev and test"),
        help_text=_("Three percentages, such as 80, 10, 10. They share no sentence."),
        max_length=30,
        required=False,
    )
    split_by = forms.ChoiceField(
        label=_("Kind of split"),
        choices=[("sense", _("Stratified by sense")), ("lemma", _("Disjoint by lemma"))],
        required=False,
    )
    seed = forms.IntegerField(label=_("Seed"), initial=0, required=False)

    options: Options

    def clean(self) -> None:
        if self.errors:
            return
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        chosen["with_text"] = not chosen.pop("without_text", False)
        try:
            chosen["split"] = parse_split(chosen.get("split", ""))
            self.options = Options(**chosen)
        except PolysemeError as error:
            raise forms.ValidationError(str(error)) from error


class FreezeForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), help_text=_("Such as v1.0."), max_length=limits.NAME_CHARACTERS
    )
    notes = forms.CharField(
        label=_("Notes"),
        help_text=_("They go into the dataset card: authors, how to cite, what is new."),
        widget=forms.Textarea({"rows": 2}),
        max_length=limits.COMMENT_CHARACTERS,
        required=False,
    )

    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(data)
        self._campaign = campaign

    def clean_name(self) -> str:
        try:
            return check_release(self._campaign, self.cleaned_data["name"], "")
        except PolysemeError as error:
            raise forms.ValidationError(str(error)) from error
