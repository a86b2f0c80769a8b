"""Choosing which occurrences a campaign labels. Nothing here writes a campaign."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from django.db.models import Count
from django.utils.translation import gettext as _

from annotation.models import Campaign
from core.bulk import batched
from core.errors import PolysemeError
from core.lemmas import EVERY_LEMMA, LemmaIndex, Word
from core.pos import AUX, VERB
from core.text import fold, sentence_fingerprint
from corpora.describing import check_strata
from corpora.formats.metadata import all_fields, field_name
from corpora.matching import Spelling, spellings_by_word, spelt_as
from corpora.models import Corpus, Occurrence
from corpora.strata import EQUAL, stratified_order
from senses.models import Inventory, Sense

_LEMMAS_A_QUERY = 250

_Spellings = dict[Word, Counter[Spelling]]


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
    # The field of the texts among whose values each lemma's occurrences are shared.
    strata: str = ""
    shares: str = EQUAL
    order: str = Campaign.Order.LEMMA.value
    # Annotators read the examples, and with them the answer to an item that is one.
    drop_examples: bool = False

    def __post_init__(self) -> None:
        if self.min_senses < 1 or (self.per_lemma is not None and self.per_lemma < 1):
            raise PolysemeError(_("The numbers of senses and of occurrences must be 1 or more."))
        bands = (self.min_frequency, self.max_frequency), (self.min_senses, self.max_senses)
        if any(high is not None and (low or 0) > high for low, high in bands):
            raise PolysemeError(_("A minimum is above its maximum."))
        if self.strata and self.per_lemma is None:
            raise PolysemeError(_("Strata need a number of occurrences per lemma to share."))
        if self.order == Campaign.Order.TEXT:
            self._take_every_target()

    def _take_every_target(self) -> None:
        bounds = self.per_lemma, self.min_frequency, self.max_frequency, self.max_senses
        drops = self.drop_repeats or self.drop_examples
        if any(bounds) or drops or self.min_senses > Sampling.min_senses:
            raise PolysemeError(
                _(
                    "Reading order takes every target. Set no number per lemma and no bound on "
                    "senses or frequency, and keep repeated sentences."
                )
            )
        object.__setattr__(self, "min_senses", 1)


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
    stratum: str = ""


@dataclass
class LemmaDraw:
    lemma: str
    pos: str
    picks: list[Pick]
    senses: int = 0
    frequency: int = 0
    # How many fewer than asked for the corpora could give.
    shortfall: int = 0
    # The fingerprints of sentences that may not be picked.
    barred: Collection[int] = ()


@dataclass
class Stratum:
    value: str
    occurrences: int = 0
    items: int = 0


@dataclass
class Draw:
    """A sample, with the lemmas that it leaves out and why."""

    lemmas: list[LemmaDraw] = field(default_factory=list)
    # Commonest first.
    not_in_inventory: list[str] = field(default_factory=list)
    not_in_corpora: list[str] = field(default_factory=list)
    # As `Geler → geler`: the corpora's spelling, then the inventory's.
    matched_spellings: list[str] = field(default_factory=list)
    similar_lemmas: list[str] = field(default_factory=list)
    outside_sense_band: list[str] = field(default_factory=list)
    outside_frequency_band: list[str] = field(default_factory=list)
    # Largest first.
    strata: list[Stratum] = field(default_factory=list)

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
    check_strata(sampling.strata, corpora)
    sense_counts = _sense_counts(inventory)
    offered_as = _offered_as(sense_counts, sampling)
    stated = next((corpus.language for corpus in corpora if corpus.language), "")
    index = LemmaIndex(sense_counts, inventory.language or stated)
    draw = Draw()
    spellings = _asked_for(spellings_by_word(corpora, index, offered_as), index, sampling, draw)
    for word in sorted(spellings, key=lambda word: (-spellings[word].total(), word)):
        senses = sense_counts.get(word) or sense_counts.get((EVERY_LEMMA, word.pos), 0)
        frequency = spellings[word].total()
        _tell_spellings(word, spellings, index, draw)
        if not senses:
            draw.not_in_inventory.append(word.lemma)
        elif not _within(senses, sampling.min_senses, sampling.max_senses):
            draw.outside_sense_band.append(word.lemma)
        elif not _within(frequency, sampling.min_frequency, sampling.max_frequency):
            draw.outside_frequency_band.append(word.lemma)
        else:
            draw.lemmas.append(LemmaDraw(*word, [], senses, frequency))
    draw.lemmas.sort(key=lambda row: (fold(row.lemma), row.lemma, row.pos))
    if sampling.drop_examples:
        _note_examples(draw, inventory)
    _fill(draw, spellings, corpora, sampling, already)
    return draw


def draw_word(
    corpus: Corpus, word: Word, sampling: Sampling, already: Collection[int]
) -> list[int]:
    """The ids of some occurrences of a word that no inventory has."""
    found = spellings_by_word([corpus], LemmaIndex([word], corpus.language), {word.pos: word.pos})
    draw = Draw([LemmaDraw(*word, [])])
    _fill(draw, {word: found.get(word, Counter())}, [corpus], sampling, already)
    return [pick.occurrence_id for pick in draw.lemmas[0].picks]


def _note_examples(draw: Draw, inventory: Inventory) -> None:
    senses = Sense.objects.offered(inventory.pk)
    listed = senses.by_word((row.lemma for row in draw.lemmas), "examples")
    for row in draw.lemmas:
        examples = (each for (sense,) in listed[row.lemma, row.pos] for each in sense)
        row.barred = {sentence_fingerprint(example["text"]) for example in examples}


def _fill(
    draw: Draw,
    spellings: _Spellings,
    corpora: Sequence[Corpus],
    sampling: Sampling,
    already: Collection[int],
) -> None:
    strata: dict[str, Stratum] = {}
    for batch in batched(draw.lemmas, _LEMMAS_A_QUERY):
        words = [Word(row.lemma, row.pos) for row in batch]
        candidates = _candidates(
            {each: word for word in words for each in spellings[word]}, sampling.strata
        )
        for lemma_draw, word in zip(batch, words, strict=True):
            _pick(lemma_draw, candidates[word], corpora, sampling, already)
            for pick in candidates[word] if sampling.strata else ():
                strata.setdefault(_stratum(pick), Stratum(pick.stratum)).occurrences += 1
    drawn = Counter(_stratum(pick) for lemma in draw.lemmas for pick in lemma.picks)
    draw.strata = [replace(stratum, items=drawn[name]) for name, stratum in strata.items()]
    draw.strata.sort(key=lambda stratum: (-stratum.occurrences, stratum.value))


def _stratum(pick: Pick) -> str:
    return pick.stratum.casefold()


def _tags_for(pos: str, sampling: Sampling) -> list[str]:
    return [VERB, AUX] if pos == VERB and sampling.auxiliaries else [pos]


def _asked_for(found: _Spellings, index: LemmaIndex, sampling: Sampling, draw: Draw) -> _Spellings:
    """Keep the lemmas that the sampling names, if it names any, and tell those that are absent."""
    if not sampling.lemmas:
        return found
    parts = {word.pos for word in found}
    keys = {typed: {(index.key(typed, pos), pos) for pos in parts} for typed in sampling.lemmas}
    key_of = {word: (index.key(*word), word.pos) for word in found}
    present, wanted = set(key_of.values()), set().union(*keys.values())
    draw.not_in_corpora = [typed for typed in keys if not keys[typed] & present]
    in_corpora = LemmaIndex(found)
    for typed in draw.not_in_corpora:
        draw.similar_lemmas += (f"{word.lemma} → {typed}" for word in in_corpora.alike(typed, ""))
    return {word: found[word] for word in found if key_of[word] in wanted}


def _tell_spellings(word: Word, spellings: _Spellings, index: LemmaIndex, draw: Draw) -> None:
    written = sorted({each.lemma for each in spellings[word] if not each.particle} - {word.lemma})
    draw.matched_spellings += (f"{lemma} → {word.lemma}" for lemma in written)
    for other in index.alike(*word):
        if other not in spellings:
            tag = "" if other.pos == word.pos else f" ({other.pos})"
            draw.similar_lemmas.append(f"{word.lemma} → {other.lemma}{tag}")


def _within(value: int, low: int | None, high: int | None) -> bool:
    return value >= (low or 0) and (high is None or value <= high)


def _candidates(words: Mapping[Spelling, Word], strata: str) -> dict[Word, list[Pick]]:
    rows = Occurrence.objects.filter(spelt_as(words))
    known = ("sentence__document", "sentence__metadata") if strata else ()
    candidates = defaultdict(list)
    for row in rows.values_list(*Spelling._fields, "pk", "key", "sentence__fingerprint", *known):
        stratum = all_fields(*row[7:]).get(field_name(strata), "") if strata else ""
        pick = Pick(row[4], row[0], row[5], row[6], stratum=stratum)
        candidates[words[Spelling(*row[:4])]].append(pick)
    return candidates


def _offered_as(words: Collection[tuple[str, str]], sampling: Sampling) -> dict[str, str]:
    """For each tag of the corpora that is drawn, the inventory's part of speech."""
    parts = set(sampling.pos) or {pos for _lemma, pos in words}
    return {tag: pos for pos in sorted(parts) for tag in _tags_for(pos, sampling)}


def _sense_counts(inventory: Inventory) -> dict[tuple[str, str], int]:
    words = Sense.objects.offered(inventory.pk).values_list("entry__lemma", "entry__pos")
    return {(lemma, pos): count for lemma, pos, count in words.annotate(Count("pk")).order_by()}


def _shuffled_by_corpus(
    candidates: list[Pick], corpora: Sequence[Corpus], shuffler: random.Random
) -> list[Pick]:
    by_corpus: dict[int, list[Pick]] = defaultdict(list)
    for pick in sorted(candidates):
        by_corpus[pick.corpus_id].append(pick)
    for corpus in corpora:
        shuffler.shuffle(by_corpus[corpus.pk])
    return [pick for corpus in corpora for pick in by_corpus[corpus.pk]]


def _without_repeats(picks: list[Pick], held: list[Pick]) -> list[Pick]:
    seen, firsts = {pick.fingerprint for pick in held}, []
    for pick in picks:
        if pick.fingerprint not in seen:
            firsts.append(pick)
            seen.add(pick.fingerprint)
    return firsts


def _pick(
    draw: LemmaDraw,
    candidates: list[Pick],
    corpora: Sequence[Corpus],
    sampling: Sampling,
    already: Collection[int],
) -> None:
    # Seeded by lemma, so that one lemma's sample does not depend on which others are taken.
    shuffler = random.Random(f"{sampling.seed} {draw.lemma} {draw.pos}")
    ordered = _shuffled_by_corpus(candidates, corpora, shuffler)
    held = [pick for pick in ordered if pick.occurrence_id in already]
    room = len(ordered) if sampling.per_lemma is None else max(0, sampling.per_lemma - len(held))
    offered = [pick for pick in ordered if pick.occurrence_id not in already]
    offered = [pick for pick in offered if pick.fingerprint not in draw.barred]
    if sampling.drop_repeats:
        offered = _without_repeats(offered, held)
    if sampling.strata:
        strata = list(map(_stratum, offered)), list(map(_stratum, held))
        order = stratified_order(*strata, room + len(held), sampling.shares, shuffler)
        offered = [offered[index] for index in order]
    draw.picks = offered[:room]
    shuffler.shuffle(draw.picks)
    draw.shortfall = 0 if sampling.per_lemma is None else room - len(draw.picks)
