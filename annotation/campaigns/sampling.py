"""Choosing which occurrences a campaign labels. Nothing here writes a campaign."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Count
from django.utils.translation import gettext as _

from core.bulk import batched
from core.errors import PolysemeError
from core.pos import AUX, VERB
from core.text import fold, normalise_lemma
from corpora.importing import index_parts_of_speech
from corpora.models import Corpus, Occurrence
from senses.models import Inventory, Sense

_LEMMAS_A_QUERY = 50


@dataclass(frozen=True)
class Sampling:
    """Which lemmas to take, and how many occurrences of each. None means no bound."""

    lemmas: Sequence[str] = ()
    pos: Sequence[str] = ()
    per_lemma: int | None = None
    min_frequency: int | None = None
    max_frequency: int | None = None
    min_senses: int = 2
    max_senses: int | None = None
    drop_repeats: bool = False
    auxiliaries: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        if self.min_senses < 1 or (self.per_lemma is not None and self.per_lemma < 1):
            raise PolysemeError(_("The numbers of senses and of occurrences must be 1 or more."))
        bands = (self.min_frequency, self.max_frequency), (self.min_senses, self.max_senses)
        if any(high is not None and (low or 0) > high for low, high in bands):
            raise PolysemeError(_("A minimum is above its maximum."))


PRESETS = {
    "frenchsemeval": Sampling(
        pos=(VERB,),
        per_lemma=50,
        min_frequency=50,
        max_frequency=1000,
        max_senses=10,
        drop_repeats=True,
    )
}


class Pick(NamedTuple):
    occurrence_id: int
    corpus_id: int
    key: str
    fingerprint: int
    # In an audit, what a tagger said of it.
    tag: str = ""
    tag_confidence: float | None = None


@dataclass
class LemmaDraw:
    lemma: str
    pos: str
    picks: list[Pick]
    senses: int = 0
    frequency: int = 0
    # How many fewer than asked for the corpora could give.
    shortfall: int = 0


@dataclass
class Draw:
    """A sample, with the lemmas that it leaves out and why."""

    lemmas: list[LemmaDraw] = field(default_factory=list)
    # Commonest first.
    not_in_inventory: list[str] = field(default_factory=list)
    not_in_corpora: list[str] = field(default_factory=list)
    outside_sense_band: list[str] = field(default_factory=list)
    outside_frequency_band: list[str] = field(default_factory=list)

    @property
    def items(self) -> int:
        return sum(len(lemma.picks) for lemma in self.lemmas)


def draw_sample(
    inventory: Inventory,
    corpora: Sequence[Corpus],
    sampling: Sampling,
    already: Collection[int] = (),
) -> Draw:
    """Draw from the corpora in order of preference, counting the occurrences `already` taken."""
    asked = {normalise_lemma(lemma).casefold(): lemma for lemma in sampling.lemmas}
    sense_counts = {
        (lemma, pos): count
        for lemma, pos, count in Sense.objects.offered(inventory.pk)
        .values_list("entry__lemma", "entry__pos")
        .annotate(Count("pk"))
        .order_by()
    }
    parts = set(sampling.pos) or {pos for _lemma, pos in sense_counts}
    frequencies = _frequencies(corpora, parts, sampling)
    draw = Draw()
    for (lemma, pos), frequency in sorted(frequencies.items(), key=lambda row: (-row[1], row)):
        if asked and lemma.casefold() not in asked:
            continue
        senses = sense_counts.get((lemma, pos), 0)
        if not senses:
            draw.not_in_inventory.append(lemma)
        elif not _within(senses, sampling.min_senses, sampling.max_senses):
            draw.outside_sense_band.append(lemma)
        elif not _within(frequency, sampling.min_frequency, sampling.max_frequency):
            draw.outside_frequency_band.append(lemma)
        else:
            draw.lemmas.append(LemmaDraw(lemma, pos, [], senses, frequency))
    draw.lemmas.sort(key=lambda row: (fold(row.lemma), row.lemma, row.pos))
    for batch in batched(draw.lemmas, _LEMMAS_A_QUERY):
        candidates = _candidates(batch, corpora, sampling)
        for lemma_draw in batch:
            _pick(lemma_draw, candidates, corpora, sampling, already)
    found = {lemma.casefold() for lemma, _pos in frequencies}
    draw.not_in_corpora = [typed for lemma, typed in asked.items() if lemma not in found]
    return draw


def _tags_for(pos: str, sampling: Sampling) -> list[str]:
    return [VERB, AUX] if pos == VERB and sampling.auxiliaries else [pos]


def _frequencies(
    corpora: Sequence[Corpus], parts: set[str], sampling: Sampling
) -> Counter[tuple[str, str]]:
    offered_as = {tag: pos for pos in sorted(parts) for tag in _tags_for(pos, sampling)}
    for corpus in corpora:
        index_parts_of_speech(corpus, offered_as)
    occurrences = Occurrence.objects.filter(corpus__in=corpora, pos__in=offered_as)
    frequencies: Counter[tuple[str, str]] = Counter()
    for lemma, tag, count in occurrences.values_list("lemma", "pos").annotate(Count("pk")):
        frequencies[lemma, offered_as[tag]] += count
    return frequencies


def _within(value: int, low: int | None, high: int | None) -> bool:
    return value >= (low or 0) and (high is None or value <= high)


def _candidates(
    lemmas: Sequence[LemmaDraw], corpora: Sequence[Corpus], sampling: Sampling
) -> dict[tuple[str, str], list[Pick]]:
    """The lemmas' occurrences, by lemma and tag."""
    rows = Occurrence.objects.filter(
        corpus__in=corpora,
        lemma__in={draw.lemma for draw in lemmas},
        pos__in={tag for draw in lemmas for tag in _tags_for(draw.pos, sampling)},
    ).values_list("lemma", "pos", "pk", "corpus_id", "key", "sentence__fingerprint")
    candidates = defaultdict(list)
    for row in rows:
        candidates[row[:2]].append(Pick(*row[2:]))
    return candidates


def _pick(
    draw: LemmaDraw,
    candidates: dict[tuple[str, str], list[Pick]],
    corpora: Sequence[Corpus],
    sampling: Sampling,
    already: Collection[int],
) -> None:
    tags = _tags_for(draw.pos, sampling)
    by_corpus: dict[int, list[Pick]] = defaultdict(list)
    for pick in sorted(pick for tag in tags for pick in candidates[draw.lemma, tag]):
        by_corpus[pick.corpus_id].append(pick)
    # Seeded by lemma, so that one lemma's sample does not depend on which others are taken.
    shuffler = random.Random(f"{sampling.seed} {draw.lemma} {draw.pos}")
    for corpus in corpora:
        shuffler.shuffle(by_corpus[corpus.pk])
    ordered = [pick for corpus in corpora for pick in by_corpus[corpus.pk]]
    held = [pick for pick in ordered if pick.occurrence_id in already]
    seen = {pick.fingerprint for pick in held}
    room = len(ordered) if sampling.per_lemma is None else max(0, sampling.per_lemma - len(held))
    for pick in ordered:
        repeated = sampling.drop_repeats and pick.fingerprint in seen
        if len(draw.picks) < room and pick.occurrence_id not in already and not repeated:
            draw.picks.append(pick)
            seen.add(pick.fingerprint)
    shuffler.shuffle(draw.picks)
    draw.shortfall = 0 if sampling.per_lemma is None else room - len(draw.picks)
