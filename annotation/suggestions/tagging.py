"""Tagging the rest of a corpus with what a campaign has taught. Nothing here becomes gold."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.campaigns.lifecycle import refuse_audit
from annotation.exports.tables import occurrence_columns, open_csv
from annotation.models import Campaign, CampaignLemma
from annotation.suggestions.dossiers import unlabelled_dossier, with_decisions
from annotation.suggestions.learning import Teachers
from annotation.suggestions.sources import Model, encoder_of, source_of
from annotation.tagger.ranking import rank_senses
from core.lemmas import Word
from core.progress import Progress, ignore_progress
from corpora.matching import spellings_by_word, spelt_as
from corpora.models import Corpus, Occurrence
from senses.searching import lemma_index
from senses.wsd import Lemma, Ranking, Target, Vectors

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
    """What a campaign knows. `among` limits the gold, as in `with_decisions`."""

    def __init__(self, campaign: Campaign, *, among: Collection[int] | None = None) -> None:
        self._writer, self._among = source_of(campaign).writer(), among
        self.fingerprint = self._writer.vector_set.fingerprint
        self._rows = {(row.lemma, row.pos): row for row in campaign.lemmas.all()}
        self._words = lemma_index(campaign.inventory)
        self._teachers = Teachers(campaign, all_gold=True)
        self._classifiers: dict[int, Model | None] = {}
        self._evidence: dict[Word, Lemma] = {}

    def tag(
        self, occurrences: QuerySet[Occurrence], progress: Progress = ignore_progress
    ) -> Iterator[Tag]:
        """Yield a tag for each occurrence, in the order of its corpus."""
        rows = occurrences.select_related("sentence", "corpus").defer("sentence__source")
        total, done, last = occurrences.count(), 0, 0
        while page := list(rows.filter(pk__gt=last).order_by("pk")[: 8 * self._writer.step]):
            yield from map(Tag, page, rank_senses(self, list(map(self._asked, page))))
            done, last = done + len(page), page[-1].pk
            progress(done, total)

    def vectors(self, targets: Sequence[Target]) -> dict[Target, Vectors]:
        return self._writer.vectors(targets)

    def model(self, fold: int) -> Model | None:
        if fold not in self._classifiers:
            vectors = self._writer.vectors(self._teachers.targets())
            self._classifiers[fold] = self._teachers.learn(fold, set(), vectors)
        return self._classifiers[fold]

    def evidence(self, word: Word) -> Lemma:
        if word not in self._evidence:
            row = self._rows[word]
            dossier = with_decisions(unlabelled_dossier(row), row, all_gold=True, among=self._among)
            self._evidence[word] = dossier.encoded(self.vectors(dossier.targets()))
        return self._evidence[word]

    def _asked(self, found: Occurrence) -> tuple[Word, Target]:
        words = self._words.in_language(found.corpus.language)
        target = Target(found.sentence.text, found.start, found.end)
        return words.filed(found.lemma, found.pos, found.particle), target
