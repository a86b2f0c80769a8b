"""The forms of the gold's concordance: which items to show, and what to do with some."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.adjudication.decisions import Action, Verdict
from annotation.answers import MISSING_SENSE, OTHER_POS
from annotation.gold.concordance import EXCLUDED, LONE, TO_REVIEW, Filters
from annotation.gold.redeciding import REVIEW
from annotation.models import CampaignLemma, Decision, Membership
from annotation.reports.names import sense_names
from core import limits
from core.lemmas import LemmaIndex
from corpora.describing import field_names
from frontend.fields import WordsField

_ALL = {"": _("All")}
_SPECIAL = {MISSING_SENSE: _("Missing sense"), OTHER_POS: _("Other part of speech")}
_SEEN = re.compile(r"([0-9]{1,18}):(\w{1,64})")


def _answers(member: Membership, lemma: CampaignLemma | None) -> dict[str, Any]:
    """The lemma's or, with none, those of the campaign's tagsets."""
    named = sense_names(member.campaign, [lemma.name] if lemma else [], coarse=False)
    lists = [named[lemma.name]] if lemma else [named[name] for name in sorted(named)]
    senses = {key: name for names in lists for key, name in names.items() if key not in _SPECIAL}
    return {key: name.titled for key, name in senses.items()} | _SPECIAL


class FilterForm(forms.Form):
    lemma = forms.CharField(
        label=_("Lemma"), required=False, widget=forms.SearchInput({"list": "lemmas", "size": 12})
    )
    sense = forms.ChoiceField(label=_("Sense"), required=False)
    words = WordsField(label=_("Words in the sentence"), required=False)
    kind = forms.ChoiceField(
        label=_("Decision"),
        choices=_ALL
        | dict(Decision.Kind.choices)
        | {LONE: _("One label only"), TO_REVIEW: _("To review"), EXCLUDED: _("Excluded")},
        required=False,
    )
    corpus: forms.Field = forms.ModelChoiceField(
        None, label=_("Corpus"), empty_label=_("All"), required=False
    )
    field = forms.ChoiceField(label=_("Texts whose"), required=False)
    value = forms.CharField(
        label=_("is"), required=False, widget=forms.SearchInput({"list": "values", "size": 12})
    )
    by = forms.ChoiceField(label=_("Shares by"), required=False)

    def __init__(self, member: Membership, query: Any) -> None:
        self.lemmas = list(
            member.campaign.lemmas.filter(dropped=False).values_list("name", flat=True)
        )
        self.chosen = self._named(query.get("lemma", "").strip(), member)
        answers, data = _answers(member, self.chosen), query.copy()
        if data.get("sense") not in answers:
            # It was chosen for the lemma that was typed before.
            data["sense"] = ""
        super().__init__(data, label_suffix="")
        corpora = member.campaign.corpora.order_by("name")
        names = {name: name for name in field_names(corpora)}
        fields: dict[str, Any] = self.fields
        fields["sense"].choices = _ALL | answers
        fields["corpus"].queryset = corpora
        fields["field"].choices = {"": "—"} | names
        fields["by"].choices = {"": _("corpus")} | names
        known = (field for corpus in corpora for field in corpus.metadata_fields)
        self.values = sorted({value for each in known for value, _count in each["commonest"]})

    def clean_lemma(self) -> CampaignLemma | None:
        if self.cleaned_data["lemma"] and not self.chosen:
            raise forms.ValidationError(_("The campaign has no such lemma."))
        return self.chosen

    def clean(self) -> None:
        if self.cleaned_data.get("value") and self.cleaned_data.get("field") == "":
            self.add_error("field", _("Choose which field has this value."))

    def filters(self) -> Filters:
        return Filters(**{name: value for name, value in self.cleaned_data.items() if name != "by"})

    def homographs(self) -> list[str]:
        """The names of the chosen lemma under its other parts of speech."""
        if not self.chosen:
            return []
        alike = self.chosen.campaign.lemmas.filter(lemma=self.chosen.lemma, dropped=False)
        return list(alike.exclude(pk=self.chosen.pk).values_list("name", flat=True))

    def _named(self, typed: str, member: Membership) -> CampaignLemma | None:
        """As it is spelt, or else as the rule for lemmas has it, accents and hyphens aside."""
        campaign = member.campaign
        if typed and typed not in self.lemmas:
            rows = campaign.lemmas.filter(dropped=False).values_list("lemma", "pos", "name")
            names = {(lemma, pos): name for lemma, pos, name in rows}
            alike = LemmaIndex(names, campaign.inventory.language).alike(typed, "")
            typed = names[alike[0]] if alike else ""
        return campaign.lemmas.get(name=typed) if typed else None


class VerdictForm(forms.Form):
    """`verdict` is an action or, for a decision, the answer after a colon."""

    verdict = forms.ChoiceField(label=_("What to do"))
    reason = forms.CharField(
        label=_("Reason"), max_length=limits.COMMENT_CHARACTERS, required=False
    )
    senses_version = forms.IntegerField(widget=forms.HiddenInput, min_value=0)

    def __init__(self, member: Membership, lemma: CampaignLemma | None, data: Any = None) -> None:
        today = {"senses_version": member.campaign.senses_version}
        super().__init__(data, initial=today, label_suffix="")
        answers = {f"{Action.DECIDE}:{k}": title for k, title in _answers(member, lemma).items()}
        fields: dict[str, Any] = self.fields
        fields["verdict"].choices = {
            "": "—",
            _("Decide as"): answers,
            _("Reopen"): {
                REVIEW: _("Put in the list to review"),
                Action.SEND_BACK: _("Send back to the annotators"),
            },
            Action.EXCLUDE: _("Exclude from the gold"),
            Action.UNDO: _("Undo my last change"),
        }

    def versions(self) -> dict[int, str]:
        """The ticked items' versions, by id."""
        ticked = map(_SEEN.fullmatch, self.data.getlist("item"))  # type: ignore[attr-defined]
        return {int(match[1]): match[2] for match in ticked if match}

    def as_verdict(self) -> Verdict:
        action, _colon, answer = self.cleaned_data["verdict"].partition(":")
        reason, seen = self.cleaned_data["reason"], self.cleaned_data["senses_version"]
        return Verdict((answer,) if answer else (), action, reason, senses_version=seen)
