"""What a project holds, so that the user can choose the layer and feature of the senses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from core.errors import PolysemeError
from core.progress import Progress, ignore_progress
from core.text import fold
from core.translation import gettext as _
from corpora.formats.webanno.authors import read_project
from corpora.formats.webanno.documents import CURATOR, INITIAL, LEMMA_LAYER, Version


@dataclass(slots=True)
class FeatureSummary:
    layer: str
    feature: str
    values: Counter[str] = field(default_factory=Counter)
    # The values of the spans that have no lemma, in a feature or on the Lemma layer.
    without_lemma: Counter[str] = field(default_factory=Counter)

    @property
    def short_layer(self) -> str:
        return self.layer.rpartition(".")[2]

    @property
    def annotations(self) -> int:
        return self.values.total()

    @property
    def commonest(self) -> list[str]:
        return [value for value, _count in self.values.most_common(5)]


@dataclass(slots=True)
class Survey:
    """`features` lists those that have a value somewhere, the likeliest to hold senses first."""

    features: list[FeatureSummary]
    annotators: list[str]
    has_curator: bool
    has_lone_files: bool
    files: int
    is_partial: bool
    notes: Counter[str]

    def require_values(self) -> None:
        if not self.features:
            raise PolysemeError(
                _("No span annotation has a value, so there is no label to import.")
            )

    def choose(self, layer: str, feature: str) -> FeatureSummary:
        """Find the one feature that fits the names; either may be short, or empty."""
        fitting = [
            found
            for found in self.features
            if fold(layer) in ("", fold(found.layer), fold(found.short_layer))
            and fold(feature) in ("", fold(found.feature))
        ]
        if len(fitting) == 1:
            return fitting[0]
        self.require_values()
        choices = [
            f"  --layer {found.layer} --feature {found.feature}"
            f"  ({found.annotations}: {', '.join(found.commonest)[:60]})"
            for found in self.features
        ]
        heading = _("Choose the layer and the feature that hold the senses:")
        raise PolysemeError("\n".join([heading, *choices]))


def survey_project(
    paths: Sequence[Path], most_files: int | None = None, progress: Progress = ignore_progress
) -> Survey:
    notes: Counter[str] = Counter()
    features: dict[tuple[str, str], FeatureSummary] = {}
    authors: Counter[str] = Counter()
    documents = set()
    versions = read_project(paths, notes, progress)
    for version in islice(versions, most_files):
        authors[version.author] += 1
        documents.add(version.document)
        if version.author != INITIAL:
            _count_values(version, features)
    return Survey(
        features=sorted(features.values(), key=_likeliest_first),
        annotators=sorted(authors.keys() - {CURATOR, INITIAL}),
        has_curator=CURATOR in authors,
        has_lone_files="" in documents,
        files=authors.total(),
        is_partial=next(versions, None) is not None,
        notes=notes,
    )


def _count_values(version: Version, features: dict[tuple[str, str], FeatureSummary]) -> None:
    for passage in version.content.passages:
        lemmas = {(s.start, s.end) for s in passage.spans if s.layer == LEMMA_LAYER and s.values}
        for span in passage.spans:
            has_lemma = (span.start, span.end) in lemmas or "lemma" in map(str.lower, span.values)
            for feature, value in span.values.items():
                if (span.layer, feature) not in features:
                    features[span.layer, feature] = FeatureSummary(span.layer, feature)
                features[span.layer, feature].values[value] += 1
                if not has_lemma:
                    features[span.layer, feature].without_lemma[value] += 1


def _likeliest_first(found: FeatureSummary) -> tuple[bool, bool, bool, str, str]:
    return (
        "sens" not in fold(found.short_layer + found.feature),
        "custom" not in found.layer,
        fold(found.feature) != "value",
        found.layer,
        found.feature,
    )
