"""What a manager types to revise one lemma."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from annotation.models import CampaignLemma
from annotation.revisions.groups import group_records, groups_of
from core import limits
from core.text import fold
from senses.editing import ListedSense, Senses, Wording
from senses.formats.drafts import marks_pronominal, tidy
from senses.formats.records import ExampleRecord
from senses.formats.targets import TargetFinder
from senses.revising import entries_of

_SPLIT_PARTS = 4
_NO_PART = "none"


class LineField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


def _gloss_field(label: Any, **options: Any) -> LineField:
    widget = forms.Textarea({"rows": 2})
    return LineField(label=label, max_length=limits.COMMENT_CHARACTERS, widget=widget, **options)


def typed_tags(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(tidy, text.split(",")))))


def sense_title(sense: ListedSense) -> str:
    return f"{sense.number}. {Truncator(sense.gloss).chars(120)}"


class WordingForm(forms.Form):
    gloss = _gloss_field(_("Gloss"))
    number = LineField(label=_("Number"), max_length=20, required=False)
    tags = LineField(
        label=_("Usage tags"),
        max_length=limits.COMMENT_CHARACTERS,
        required=False,
        help_text=_("Separated by commas."),
    )
    examples = forms.CharField(
        label=_("Examples"),
        max_length=limits.GUIDELINES_CHARACTERS,
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text=_("One a line. Annotators see them, so take none from the campaign's items."),
    )
    pronominal = forms.BooleanField(label=_("Pronominal"), required=False)

    def __init__(
        self, data: QueryDict | None, lemma: CampaignLemma, sense: ListedSense | None = None
    ) -> None:
        super().__init__(data)
        self._lemma, self._sense = lemma, sense
        self.fields["number"].help_text = _("Leave it empty for the next one.")
        if lemma.has_tagset:
            self.fields["number"].label = _("Name or number")
        if sense:
            self.fields["number"].help_text = _("If another sense has it, the two swap numbers.")
            self.initial = {
                "gloss": sense.gloss,
                "number": sense.number,
                "tags": ", ".join(sense.tags),
                "examples": "\n".join(tidy(example.text) for example in sense.examples),
                "pronominal": sense.pronominal,
            }

    def wording(self) -> Wording:
        typed = self.cleaned_data
        tags = typed_tags(typed["tags"])
        pronominal = typed["pronominal"] or (not self._sense and marks_pronominal(tags))
        if self._sense and "tags" not in self.changed_data:
            tags = self._sense.tags
        return Wording(typed["gloss"], typed["number"], tags, self._examples(), pronominal)

    def _examples(self) -> tuple[ExampleRecord, ...]:
        """A line that is unchanged keeps its target and its source."""
        known = {tidy(e.text): e for e in self._sense.examples} if self._sense else {}
        finder = TargetFinder(self._lemma.lemma, self._lemma.campaign.inventory.language)
        lines = filter(None, map(tidy, self.cleaned_data["examples"].split("\n")))
        return tuple(
            known.get(line) or ExampleRecord(line, *(finder.find(line) or (None, None)))
            for line in dict.fromkeys(lines)
        )


class AdditionForm(WordingForm):
    entry = forms.TypedChoiceField(label=_("Entry"), coerce=int)
    ask_again = forms.BooleanField(
        label=_("Return the items labelled “missing sense” for labelling"), required=False
    )

    def __init__(self, data: QueryDict | None, lemma: CampaignLemma) -> None:
        super().__init__(data, lemma)
        entries = entries_of(lemma.campaign.inventory_id, lemma.listed_as)
        field = self.fields["entry"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [(n, f"{n + 1}. {entry.headword}") for n, entry in enumerate(entries)]
        if len(entries) < 2:
            del self.fields["entry"]


class ProposalsForm(AdditionForm):
    ask_again = None  # type: ignore[assignment]

    def __init__(self, data: QueryDict | None, lemma: CampaignLemma, items: Sequence[int]) -> None:
        super().__init__(data, lemma)
        self.fields["items"] = forms.TypedMultipleChoiceField(
            choices=[(pk, pk) for pk in items],
            coerce=int,
            error_messages={
                "required": _("Tick the items that have this sense."),
                "invalid_choice": _("One of these items is no longer in this list."),
            },
        )


class MergeForm(forms.Form):
    def __init__(self, data: QueryDict | None, senses: Senses) -> None:
        super().__init__(data)
        self.fields["sense"] = forms.MultipleChoiceField(
            label=_("Senses to merge"),
            choices=[(sense.key, sense_title(sense)) for sense in senses],
            widget=forms.CheckboxSelectMultiple,
            error_messages={"invalid_choice": _("One of these senses is no longer on offer.")},
        )
        self.fields["gloss"] = _gloss_field(
            _("Gloss"),
            required=False,
            help_text=_("Leave it empty to put their glosses end to end."),
        )


class SplitForm(forms.Form):
    def __init__(self, data: QueryDict | None, sense: ListedSense) -> None:
        super().__init__(data)
        self._sense = sense
        parts = [(str(n), _("Part %d") % (n + 1)) for n in range(_SPLIT_PARTS)]
        for n, (part, title) in enumerate(parts):
            label = title if n < 2 else _("%s (optional)") % title
            self.fields[f"gloss{part}"] = _gloss_field(label, required=n < 2)
        for n, example in enumerate(sense.examples):
            self.fields[f"example{n}"] = forms.ChoiceField(
                label=_("Example: %s") % Truncator(example.text).chars(300),
                choices=[("", _("Choose a part…")), *parts, (_NO_PART, _("Leave it out"))],
                error_messages={"required": _("Give this example to a part, or leave it out.")},
            )

    def clean(self) -> None:
        for n in range(len(self._sense.examples)):
            part = self.cleaned_data.get(f"example{n}", _NO_PART)
            if part != _NO_PART and not self.cleaned_data.get(f"gloss{part}"):
                self.add_error(f"example{n}", _("This part has no gloss."))

    def parts(self) -> list[tuple[str, tuple[ExampleRecord, ...]]]:
        typed, examples = self.cleaned_data, list(enumerate(self._sense.examples))
        return [
            (gloss, tuple(example for n, example in examples if typed[f"example{n}"] == str(part)))
            for part in range(_SPLIT_PARTS)
            if (gloss := typed[f"gloss{part}"])
        ]


class GroupsForm(forms.Form):
    """A group's name beside each sense. Names that differ only in case or accents are one."""

    def __init__(self, data: QueryDict | None, lemma: CampaignLemma, senses: Senses) -> None:
        super().__init__(data)
        names = {key: g["gloss"] for g in group_records(groups_of(lemma)) for key in g["senses"]}
        self.names = list(dict.fromkeys(names.values()))
        for sense in senses:
            self.fields[f"group:{sense.key}"] = LineField(
                label=sense_title(sense),
                initial=names.get(sense.key),
                max_length=limits.COMMENT_CHARACTERS,
                required=False,
                widget=forms.TextInput({"list": "group-names", "autocomplete": "off"}),
            )

    def groups(self) -> dict[str, Sequence[str]]:
        spellings: dict[str, str] = {}
        groups = defaultdict(list)
        for field, name in self.cleaned_data.items():
            if name:
                groups[spellings.setdefault(fold(name), name)].append(field.removeprefix("group:"))
        return dict(groups)
