"""Lay everyone's versions of each document over one another, for one layer and feature."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from core.errors import FileError
from core.pos import universal_pos
from core.progress import Progress, ignore_progress
from core.text import composed, normalise_lemma
from core.translation import gettext as _
from corpora.formats.checks import check_sentence
from corpora.formats.records import SentenceRecord
from corpora.formats.webanno.authors import read_project
from corpora.formats.webanno.documents import CURATOR, INITIAL, LEMMA_LAYER, Passage, Span, Version

_POS_LAYER = "de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS"
# Polyseme's own export, which joins an item's gold senses with a space.
_OWN_LAYER = "webanno.custom.Sense"


@dataclass(slots=True)
class Mark:
    """A span that someone annotated. Its lemma, part of speech and key are empty if untold."""

    start: int
    end: int
    lemma: str = ""
    pos: str = ""
    key: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    decision: tuple[str, ...] = ()


@dataclass(slots=True)
class AnnotatedSentence:
    sentence: SentenceRecord
    marks: dict[tuple[int, int], Mark] = field(default_factory=dict)


def read_layer(
    paths: Sequence[Path],
    layer: str,
    feature: str,
    *,
    as_gold: bool = False,
    notes: Counter[str],
    progress: Progress = ignore_progress,
) -> list[AnnotatedSentence]:
    """Return every sentence. `as_gold` takes files that came alone for the curator's."""
    overlay = _Overlay(layer, feature, notes)
    for version in read_project(paths, notes, progress):
        overlay.add(version, CURATOR if as_gold and not version.document else version.author)
    return list(overlay.sentences.values())


class _Overlay:
    def __init__(self, layer: str, feature: str, notes: Counter[str]) -> None:
        self._layer, self._feature, self._notes = layer, feature, notes
        self.sentences: dict[tuple[str, str, int], AnnotatedSentence] = {}
        self._documents_by_text: dict[tuple[str, ...], str] = {}
        self._files: dict[tuple[str, str], str] = {}

    def add(self, version: Version, author: str) -> None:
        document = version.document or self._name_by_text(version)
        if (document, author) in self._files:
            cause = _("it repeats %(file)s: the same document, by the same person")
            raise FileError(version.file, cause % {"file": self._files[document, author]})
        self._files[document, author] = version.file
        if unplaced := version.content.unplaced.count(self._layer):
            self._notes[_("Spans left out because they are empty or cross sentences")] += unplaced
        repeats: Counter[str] = Counter()
        for passage in version.content.passages:
            repeats[passage.text] += 1
            place = document, passage.text, repeats[passage.text]
            if place not in self.sentences:
                self.sentences[place] = AnnotatedSentence(_record(passage, document, version.file))
            self._add_spans(self.sentences[place], passage, author)

    def _name_by_text(self, version: Version) -> str:
        """Give lone files with the same text the same document."""
        text = version.content.text
        return self._documents_by_text.setdefault(text, f"d{len(self._documents_by_text):03d}")

    def _add_spans(self, annotated: AnnotatedSentence, passage: Passage, author: str) -> None:
        spans_at: dict[tuple[int, int], list[Span]] = {}
        for span in passage.spans:
            if place := _trimmed(passage.text, span):
                spans_at.setdefault(place, []).append(span)
        for place, spans in spans_at.items():
            if chosen := [span for span in spans if span.layer == self._layer]:
                mark = annotated.marks.setdefault(place, Mark(*place))
                self._describe(mark, spans)
                self._answer(mark, chosen, author)

    def _describe(self, mark: Mark, spans: list[Span]) -> None:
        for span in spans:
            values = {feature.lower(): value for feature, value in span.values.items()}
            lemma, tags = "", []
            if span.layer == self._layer:
                values.pop(self._feature.lower(), None)
                lemma, tags = values.get("lemma", ""), [values.get("pos", "")]
                mark.key = mark.key or values.get("occurrence", "")
            elif span.layer == LEMMA_LAYER:
                lemma = values.get("value", "")
            elif span.layer == _POS_LAYER:
                tags = [values.get("coarsevalue", ""), values.get("posvalue", "")]
            mark.lemma = mark.lemma or normalise_lemma(lemma)
            mark.pos = mark.pos or next(filter(None, map(universal_pos, tags)), "")

    def _answer(self, mark: Mark, spans: list[Span], author: str) -> None:
        values = [span.values.get(self._feature, "").strip() for span in spans]
        if self._layer == _OWN_LAYER and "occurrence" in spans[0].values:
            values = " ".join(values).split()
        answers = tuple(dict.fromkeys(composed(v) for v in values if v))
        if author == INITIAL or not answers:
            return
        if author == CURATOR:
            mark.decision = answers
        elif len(answers) == 1:
            mark.labels[author] = answers[0]
        else:
            self._notes[_("Labels left out because one person gave a word several senses")] += 1


def _record(passage: Passage, document: str, file: str) -> SentenceRecord:
    return check_sentence(
        SentenceRecord(passage.text, (), passage.key, document, file=file, line=passage.line)
    )


def _trimmed(text: str, span: Span) -> tuple[int, int] | None:
    covered = text[span.start : span.end]
    start = span.start + len(covered) - len(covered.lstrip())
    return (start, start + len(covered.strip())) if covered.strip() else None
