"""What a lexicographer ticks and types while sorting a word's lines."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotation.lab.sorting.steps import Edit
from annotation.models import Sorting
from core import limits
from core.pos import OPEN_CLASSES, UD_TAGS
from corpora.models import Corpus
from frontend.fields import NameField
from frontend.views.revisions.forms import LineField, WordingForm, typed_tags
from senses.editing import Wording
from senses.models import Inventory

_OF_A_SENSE = WordingForm.base_fields


class StartForm(forms.Form):
    lemma = forms.CharField(label=_("Lemma"), max_length=limits.LEMMA_CHARACTERS)
    pos = forms.ChoiceField(
        label=_("Part of speech"), choices={tag: tag for tag in (*OPEN_CLASSES, *UD_TAGS)}
    )
    corpus = forms.ModelChoiceField(
        Corpus.objects.order_by("-created_at"), label=_("Corpus"), empty_label=None
    )


class InventoryForm(forms.Form):
    name = NameField(Inventory, label=_("Name of the inventory"))
    word = forms.ModelMultipleChoiceField(
        Sorting.objects.select_related("corpus").order_by("lemma", "pos"),
        error_messages={
            "required": _("Tick the words that go in the inventory."),
            "invalid_choice": _("One of these words has been deleted."),
        },
    )


class LinesForm(forms.Form):
    """The ticked lines, which go to `place` or, with none, to a new sense."""

    def __init__(self, data: QueryDict, lines: int, *, naming: bool) -> None:
        super().__init__(data)
        self.fields["line"] = forms.TypedMultipleChoiceField(
            choices=[(n, n) for n in range(lines)],
            coerce=int,
            error_messages={"required": _("Tick some lines first.")},
        )
        if naming:
            # Left empty, it is refused by the edit, in words that name it.
            self.fields["gloss"] = LineField(max_length=limits.COMMENT_CHARACTERS, required=False)
        else:
            self.fields["place"] = forms.CharField(required=False)

    def edit(self) -> Edit:
        typed = self.cleaned_data
        if "place" in typed:
            return lambda state, _key: state.moved(typed["line"], typed["place"])
        return lambda state, key: state.named(key, typed["gloss"], typed["line"])


class SenseForm(forms.Form):
    gloss = _OF_A_SENSE["gloss"]
    number = _OF_A_SENSE["number"]
    tags = _OF_A_SENSE["tags"]
    pronominal = _OF_A_SENSE["pronominal"]

    def edit(self) -> Edit:
        typed, key = self.cleaned_data, self.data.get("sense", "")
        tags = typed_tags(typed["tags"])
        wording = Wording(typed["gloss"], typed["number"], tags, (), typed["pronominal"])
        return lambda state, _key: state.reworded(key, wording)
