"""Tagging the rest of a corpus with what a campaign has taught. Nothing here becomes gold."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.campaigns.lifecycle import refuse_audit
from annotation.exports.tables import occurrence_columns, open_csv
from annotation.models import Campaign, CampaignLemma
from annotation.suggestions.dossiers import Mention, lemma_dossier, usages
from annotation.suggestions.learning import Teachers
from annotation.suggestions.sources import Model, encoder_of, source_of
from core.lemmas import Word
from core.progress import Progress, ignore_progress
from corpora.matching import spellings_by_word, spelt_as
from corpora.models import Corpus, Occurrence
from senses.searching import lemma_index
from senses.wsd import Lemma, Ranking, Target, rank
from senses.wsd.evidence import fold_of

# With no `label` and no `annotator`, the file cannot be imported as people's labels.
_COLUMNS = (
    *occurrence_columns(with_text=True),
    *("corpus", "predicted_sense", "confidence", "origin"),
)


class Tag(NamedTuple):
    """`ranking` is None where the model knows nothing of the lemma."""

    occurrence: Occurrence
    ranking: Ranking | None


def unsampled(
    campaign: Campaign, corpora: Sequence[Corpus], lemmas: QuerySet[CampaignLemma] | None = None
) -> QuerySet[Occurrence]:
    """The occurrences of the campaign's lemmas, or of some of them, that are not its items."""
    refuse_audit(campaign)
    lemmas = campaign.lemmas.all() if lemmas is None else lemmas
    words = set(lemmas.values_list("lemma", "pos"))
    parts = {pos: pos for _lemma, pos in words}
    found = spellings_by_word(corpora, lemma_index(campaign.inventory), parts)
    # Naming every spelling would take more parameters than a query may have.
    respelt = [
        s for word in words & found.keys() for s in found[Word(*word)] if s[1:] != (*word, "")
    ]
    plain = Exists(lemmas.filter(lemma=OuterRef("lemma"), pos=OuterRef("pos"))) & Q(particle="")
    items = campaign.items.filter(occurrence=OuterRef("pk"))
    return Occurrence.objects.filter(plain | spelt_as(respelt), ~Exists(items), corpus__in=corpora)


def write_tags(
    campaign: Campaign,
    occurrences: QuerySet[Occurrence],
    path: Path,
    *,
    least: float = 0,
    progress: Progress = ignore_progress,
) -> int:
    """Write as CSV the tags of at least this confidence, and return their number."""
    origin, tagged = f"model-labelled by {encoder_of(campaign)}", 0
    with open_csv(path, _COLUMNS) as write:
        for found, ranking in Tagger(campaign).tag(occurrences, progress):
            if ranking and ranking.confidence >= least:
                place = found.sentence.text, found.start, found.end, found.corpus.name
                answer = ranking.sense, f"{ranking.confidence:.4f}", origin
                write((found.key, found.lemma, found.pos, *place, *answer))
                tagged += 1
    return tagged


class Tagger:
    def __init__(self, campaign: Campaign) -> None:
        self._writer = source_of(campaign).writer()
        self._rows = {(row.lemma, row.pos): row for row in campaign.lemmas.all()}
        self._words = lemma_index(campaign.inventory)
        self._teachers = Teachers(campaign, all_gold=True)
        self._classifiers: dict[int, Model | None] = {}
        self._evidence: dict[CampaignLemma, Lemma] = {}

    def tag(
        self, occurrences: QuerySet[Occurrence], progress: Progress = ignore_progress
    ) -> Iterator[Tag]:
        """Yield a tag for each occurrence, in the order of its corpus."""
        rows = occurrences.select_related("sentence", "corpus").defer("sentence__source")
        total, done, last = occurrences.count(), 0, 0
        while page := list(rows.filter(pk__gt=last).order_by("pk")[: 8 * self._writer.step]):
            rankings = dict(self._rank(page))
            yield from (Tag(occurrence, rankings.get(str(occurrence.pk))) for occurrence in page)
            done, last = done + len(page), page[-1].pk
            progress(done, total)

    def _rank(self, page: Sequence[Occurrence]) -> Iterator[tuple[str, Ranking | None]]:
        asked = [Mention(Target(o.sentence.text, o.start, o.end), key=str(o.pk)) for o in page]
        vectors = self._writer.vectors([mention.target for mention in asked])
        by_lemma = defaultdict(list)
        for occurrence, query in zip(page, usages(asked, vectors), strict=True):
            words = self._words.in_language(occurrence.corpus.language)
            word = words.filed(occurrence.lemma, occurrence.pos, occurrence.particle)
            by_lemma[self._rows[word]].append(query)
        for lemma, queries in by_lemma.items():
            if classifier := self._classifier(fold_of(lemma.lemma)):
                rankings = rank(classifier, self._lemma(lemma), queries)
                yield from zip((query.key for query in queries), rankings, strict=True)

    def _classifier(self, fold: int) -> Model | None:
        if fold not in self._classifiers:
            vectors = self._writer.vectors(self._teachers.targets())
            self._classifiers[fold] = self._teachers.learn(fold, set(), vectors)
        return self._classifiers[fold]

    def _lemma(self, row: CampaignLemma) -> Lemma:
        if row not in self._evidence:
            dossier = lemma_dossier(row, all_gold=True)
            self._evidence[row] = dossier.encoded(self._writer.vectors(dossier.targets()))
        return self._evidence[row]
