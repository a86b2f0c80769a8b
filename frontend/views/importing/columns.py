"""Saying, on a preview, which of a table's columns is which. The choices live in its address."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from core import limits
from core.errors import FileError
from core.headers import Choices, Layout
from core.pos import UD_TAGS
from core.tables import first_rows

_ROWS_SHOWN = 4
_NONE = "none"
_LABELS = {
    "annotator": _("Annotator"),
    "confidence": _("Confidence"),
    "document": _("Document"),
    "end": _("Target's end"),
    "example": _("Example"),
    "gloss": _("Gloss"),
    "hypernyms": _("Hypernyms"),
    "instance": _("PhiTag's instance"),
    "label": _("Label"),
    "left": _("Left context"),
    "lemma": _("Lemma"),
    "number": _("Sense's number"),
    "occurrence": _("Occurrence's id"),
    "pos": _("Part of speech"),
    "predicted_sense": _("Predicted sense"),
    "prediction": _("Prediction"),
    "pronominal": _("Pronominal"),
    "right": _("Right context"),
    "sense": _("Sense's key"),
    "source": _("Example's source"),
    "span": _("Target's span, as 4:8"),
    "spans": _("Target's pieces"),
    "start": _("Target's start"),
    "synonyms": _("Synonyms"),
    "synset": _("Synset's id"),
    "tags": _("Usage tags"),
    "target": _("Target word"),
    "text": _("Sentence"),
}


class ColumnsForm(forms.Form):
    """With no table, it has no column to offer."""

    every_lemma = forms.CharField(
        label=_("Lemma of every row"), required=False, max_length=limits.LEMMA_CHARACTERS
    )
    every_pos = forms.ChoiceField(
        label=_("Part of speech of every row"),
        required=False,
        choices=[("", "–"), *((tag, tag) for tag in UD_TAGS)],
    )
    no_header = forms.BooleanField(label=_("The first row is not a header"), required=False)

    def __init__(self, query: QueryDict, table: Path | None, layouts: Sequence[Layout]) -> None:
        super().__init__(query, auto_id="column_%s")
        self.rows: list[list[str]] = []
        # Whatever is wrong with the file, its reader will tell.
        with suppress(FileError):
            self.rows = first_rows(table, layouts)[:_ROWS_SHOWN] if table else []
        headers = enumerate(self.rows[0] if self.rows else (), start=1)
        options = [
            ("", _("As the header says")),
            *((str(number), f"{number}. {header.strip()[:40]}") for number, header in headers),
            (_NONE, _("No such column")),
        ]
        self._names = [*dict.fromkeys(name for layout in layouts for name in layout.columns)]
        for name in self._names:
            self.fields[name] = forms.ChoiceField(
                label=_LABELS.get(name, name), choices=options, required=False
            )
        for name in {"lemma", "pos"} - {*self._names}:
            del self.fields[f"every_{name}"]

    @classmethod
    def of_upload(
        cls,
        query: QueryDict,
        paths: Sequence[Path],
        recognise: Callable[[Path], str],
        layouts: Sequence[Layout],
    ) -> "ColumnsForm":
        """The form for the first of an upload's tables. Its choices hold for them all."""
        table = None
        with suppress(FileError):
            table = next((path for path in paths if recognise(path) == "table"), None)
        return cls(query, table, layouts)

    def column_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._names]

    def choices(self) -> Choices:
        self.is_valid()
        said: dict[str, Any] = self.cleaned_data if self.rows else {}
        values = {name: said[key] for name in ("lemma", "pos") if said.get(key := f"every_{name}")}
        columns = {
            name: said[name] for name in self._names if said.get(name) and name not in values
        }
        numbers = {name: "" if number == _NONE else number for name, number in columns.items()}
        return Choices(numbers, values, not said.get("no_header"))
