"""Raw text's part in a corpus's preview: the choice of a language, and a look at the documents."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.importing.text_jobs import pipeline_parameters
from core.progress import Progress
from corpora.formats import SentenceRecord
from corpora.formats.metadata import kept_metadata
from corpora.formats.side_table import SideRow, match_rows
from corpora.formats.texts import read_paragraphs
from corpora.pipelines import PUBLISHED, installed_pipelines, pipeline_for
from frontend.fields import checked_by
from frontend.languages import pipeline_choices
from frontend.uploading import first_records
from senses.models import Inventory

_DOCUMENTS_READ = 5000
_DOCUMENTS_SHOWN = 4
_PARAGRAPHS_SHOWN = 6


class RawTextForm(forms.Form):
    """Once valid, `cleaned_data` has `pipeline`, `line_breaks`, and `download` if it is missing."""

    pipeline = forms.CharField(
        label=_("Language"), required=False, max_length=1000, widget=forms.Select
    )
    line_breaks = forms.ChoiceField(
        label=_("A line break"),
        required=False,
        choices=[
            ("guess", _("Guess from the layout")),
            ("end", _("Always ends a sentence")),
            ("space", _("Is only a space")),
        ],
    )
    folder = forms.CharField(
        label=_("Or a pipeline's folder"),
        required=False,
        max_length=1000,
        help_text=_("On the server: for another language, or with no internet."),
    )

    def __init__(self, *arguments: Any, may_download: bool, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._may_download = may_download
        here = installed_pipelines()
        field = self.fields["pipeline"]
        field.widget.choices = [
            ("", _("Choose…")),
            (_("Ready"), pipeline_choices(here)),
            (_("To download"), pipeline_choices(set(PUBLISHED.values()) - set(here))),
        ]
        field.help_text = (
            _("If its spaCy pipeline is not here yet, Import first downloads it from its makers.")
            if may_download
            else _("Only the site's administrator can download a language's spaCy pipeline.")
        )
        newest = Inventory.objects.order_by("created_at").last()
        field.initial = pipeline_for(newest.language) if newest and newest.language else ""

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        pipeline = data.pop("folder", "") or data.get("pipeline")
        check = partial(pipeline_parameters, may_download=self._may_download)
        return data | checked_by(check, pipeline)


def preview_texts(
    paths: Sequence[Path],
    line_breaks: str,
    side_tables: Sequence[list[SideRow]],
    notes: Counter[str],
) -> dict[str, Any]:
    """The first documents, in the paragraphs that a worker will parse, and the count of all."""
    is_whole = False

    def starts(progress: Progress) -> Iterator[list[SentenceRecord]]:
        nonlocal is_whole
        names: set[str] = set()
        for path in paths:
            paragraphs = read_paragraphs(
                path, line_breaks=line_breaks, documents=names, notes=notes, progress=progress
            )
            for _name, document in groupby(paragraphs, key=lambda found: found.document):
                yield list(islice(document, _PARAGRAPHS_SHOWN))
        is_whole = True

    documents = first_records(starts, _DOCUMENTS_READ)
    known = {first.document: dict(first.metadata) for first, *_rest in documents}
    matchings = [match_rows(rows, list(known)) for rows in side_tables]
    for matching in matchings:
        for name, values in matching.by_document.items():
            known[name] |= values
    shown = zip(known.items(), documents[:_DOCUMENTS_SHOWN], strict=False)
    return {
        "texts": [
            {"name": name, "metadata": kept_metadata(metadata).items(), "paragraphs": paragraphs}
            for (name, metadata), paragraphs in shown
        ],
        "documents": len(documents) if is_whole else None,
        "matchings": matchings if is_whole else [],
    }
