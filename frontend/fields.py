"""Form fields that several pages use."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from django import forms
from django.utils.translation import gettext_lazy as _

from core import limits
from core.errors import PolysemeError
from core.staging import Staged
from core.text import normalise_lemma, printable
from corpora.phrases import Phrase

T = TypeVar("T")


def checked_by(check: Callable[[Any], T], value: Any) -> T:
    """Run a service's check, and show its refusal beside the field."""
    try:
        return check(value)
    except PolysemeError as error:
        raise forms.ValidationError(str(error)) from error


class NameField(forms.CharField):
    """The name of a new inventory, corpus or campaign."""

    def __init__(self, model: type[Staged], **options: Any) -> None:
        super().__init__(**{"label": _("Name"), **options}, max_length=limits.NAME_CHARACTERS)
        self.model = model

    def clean(self, value: Any) -> str:
        return checked_by(self.model.check_new_name, super().clean(value))


class WordsField(forms.CharField):
    """What to search sentences for."""

    widget = forms.SearchInput

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, max_length=limits.LEMMA_CHARACTERS)

    def clean(self, value: Any) -> str:
        words = printable(value or "")[: limits.LEMMA_CHARACTERS].strip()
        if words:
            checked_by(Phrase, words)
        return str(super().clean(words))


class LemmasField(forms.CharField):
    """Lemmas, as people paste them: one a line, or with commas, semicolons or tabs between."""

    widget = forms.Textarea(attrs={"rows": 2})

    def __init__(self, **options: Any) -> None:
        hint = _("With commas between, or one a line. Leave empty for all.")
        super().__init__(**{"help_text": hint, **options})

    def clean(self, value: Any) -> list[str]:
        lemmas = map(normalise_lemma, self._split(super().clean(value)))
        return list(dict.fromkeys(filter(None, lemmas)))

    def _split(self, text: str) -> list[str]:
        return re.split(r"[,;\t\r\n]", text)
