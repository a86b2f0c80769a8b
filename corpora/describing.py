"""What a corpus knows of its texts: adding a side table to it, and summing it up."""

import heapq
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Count, TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from core import limits
from core.bulk import BATCH_ROWS
from core.errors import PolysemeError
from core.progress import Progress, ignore_progress
from corpora.formats.metadata import DOCUMENT, all_fields, field_name, kept_metadata
from corpora.formats.side_table import Matching, SideRow, match_rows, read_side_table
from corpora.models import Corpus

_VALUES_KEPT = 8


def describe_corpus(
    corpus: Corpus, path: Path, progress: Progress = ignore_progress
) -> dict[str, Any]:
    """Add a side table to a stored corpus, and return the report."""
    rows = read_side_table(path)
    with transaction.atomic():
        corpus = corpus.locked()
        matching = add_side_table(corpus, rows, progress)
        matching.require_some()
        corpus.save(update_fields=["metadata_fields"])
    return {"name": corpus.name, **matching.report()}


def add_side_table(
    corpus: Corpus, rows: Sequence[SideRow], progress: Progress = ignore_progress
) -> Matching:
    """Lay the rows' values over those of the same names. The caller saves the corpus."""
    matching = match_rows(rows, documents_of(corpus))
    _add_metadata(corpus, matching.by_document, progress)
    corpus.metadata_fields = summed_up(corpus)
    return matching


def field_names(corpora: Iterable[Corpus]) -> list[str]:
    """The fields to sample by. Documents are always one, as older corpora have no summary."""
    names = {field["name"] for corpus in corpora for field in corpus.metadata_fields}
    return sorted(names | {DOCUMENT})


def check_strata(name: str, corpora: Iterable[Corpus]) -> None:
    if name and field_name(name) not in (known := field_names(corpora)):
        message = _("Nothing is known of “%(name)s” in these corpora. They have: %(known)s.")
        raise PolysemeError(message % {"name": name, "known": ", ".join(known)})


def documents_of(corpus: Corpus) -> list[str]:
    names = corpus.sentences.exclude(document="").values_list("document", flat=True)
    return sorted(names.distinct())


def _add_metadata(
    corpus: Corpus, by_document: Mapping[str, Mapping[str, str]], progress: Progress
) -> None:
    total = corpus.sentences.count()
    for start in range(0, total, BATCH_ROWS):
        progress(start, total)
        batch = corpus.sentences.filter(position__gte=start, position__lt=start + BATCH_ROWS)
        # As text, which is cheap to compare: most sentences of a document have the same.
        alike = defaultdict(list)
        for pk, document, own in batch.values_list("pk", "document", Cast("metadata", TextField())):
            alike[document, own].append(pk)
        for (document, own), ids in alike.items():
            if document in by_document:
                metadata = kept_metadata({**json.loads(own), **by_document[document]})
                corpus.sentences.filter(pk__in=ids).update(metadata=metadata)


def summed_up(corpus: Corpus) -> list[dict[str, Any]]:
    """For each field: its sentences, its number of values, and the commonest of them."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    groups = corpus.sentences.values_list("document", "metadata").annotate(Count("pk"))
    for document, metadata, sentences in groups.order_by().iterator():
        for name, value in all_fields(document, metadata).items():
            counts[name][value] += sentences
    fullest = sorted(counts, key=lambda name: (-counts[name].total(), name))
    return [_summary(name, counts[name]) for name in fullest[: limits.METADATA_FIELDS]]


def _summary(name: str, values: Counter[str]) -> dict[str, Any]:
    commonest = heapq.nsmallest(_VALUES_KEPT, values.items(), key=lambda pair: (-pair[1], pair))
    return {
        "name": name,
        "sentences": values.total(),
        "values": len(values),
        "commonest": commonest,
    }
