"""Telling which items and which senses a system's answers name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple
from urllib.parse import unquote

from django.utils.translation import gettext as _

from annotation.answers import SPECIAL_ANSWERS
from annotation.gold.releases import frozen_gold
from annotation.importing.senses import SenseIndex
from annotation.models import Campaign, Release
from annotation.models.systems import UNKNOWN
from core import limits
from core.cells import as_number, without_decimals
from core.errors import FileError
from core.lemmas import EVERY_LEMMA, Word
from corpora.formats.predictions import Place, PredictionRecord, spot


class Answer(NamedTuple):
    keys: tuple[str, ...]
    confidence: float | None


class Matched(NamedTuple):
    """Answers by item id, in the keys of `senses_version`."""

    answers: dict[int, Answer]
    senses_version: int
    notes: dict[str, int]


class _Item(NamedTuple):
    id: int
    word: Word


def match_predictions(
    campaign: Campaign,
    records: Iterable[PredictionRecord],
    source: str,
    release: Release | None = None,
) -> Matched:
    """Write nothing. The keys are those of `release`, if there is one; `source` is for messages.

    As in Raganato's scorer, an unknown item is left out, and an unknown sense is wrong.
    """
    items, notes = _Items(campaign), Counter[str]()
    version, key_for = _frozen_keys(release) if release else _present_keys(campaign)
    answers: dict[int, Answer] = {}
    for record in records:
        found = items.named(record.occurrence)
        if not found:
            notes[_("Answers left out because their occurrence is not an item")] += 1
        elif not record.answers:
            notes[_("Rows left out because they have no answer")] += 1
        for item in found if record.answers else ():
            # Before each of them is looked for among the senses.
            _check_count(record.answers, source, record.line)
            earlier = answers.get(item.id, Answer((), None)).keys
            keys = (*dict.fromkeys((*earlier, *_keys(key_for, item.word, record.answers))),)
            _check_count(keys, source, record.line)
            # A confidence is that of a whole answer, not of one of its lines.
            answers[item.id] = Answer(keys, record.confidence if earlier in ((), keys) else None)
    _count_oddities(answers, source, items.example, notes)
    return Matched(answers, version, dict(+notes))


def _check_count(answers: Iterable[str], source: str, line: int | None) -> None:
    if len(set(answers)) > limits.ANSWERS_AN_ITEM:
        cause = _("an item may have %(most)d answers at most")
        raise FileError(source, cause % {"most": limits.ANSWERS_AN_ITEM}, line)


def _count_oddities(
    answers: dict[int, Answer], source: str, example: str, notes: Counter[str]
) -> None:
    if not answers:
        cause = _("it holds no answer for an item of this campaign, whose ids are like “%(id)s”")
        raise FileError(source, cause % {"id": example})
    keys = [key for answer in answers.values() for key in answer.keys]
    unknown = sum(key.startswith(UNKNOWN) for key in keys)
    if unknown == len(keys):
        cause = _("none of its answers, such as “%(answer)s”, is the key of a sense of its lemma")
        raise FileError(source, cause % {"answer": keys[0].removeprefix(UNKNOWN)[:80]})
    notes[_("Answers that are not a sense of their lemma, and count as wrong")] += unknown
    several = sum(len(answer.keys) > 1 for answer in answers.values())
    notes[_("Items with several answers, which share the item's credit")] += several


class _Items:
    def __init__(self, campaign: Campaign) -> None:
        self._rows = campaign.items.regular().order_by("pk")
        rows = self._rows.values_list("key", "pk", "lemma__lemma", "lemma__pos")
        self._by_key = {key: _Item(pk, Word(lemma, pos)) for key, pk, lemma, pos in rows}
        self.example = next(iter(self._by_key), "")

    def named(self, occurrence: str | Place) -> list[_Item]:
        if isinstance(occurrence, Place):
            return self._at(occurrence)
        if occurrence in self._by_key:
            return [self._by_key[occurrence]]
        # A program may have taken the id for a number: `7` for `007`.
        alike = self._by_number.get(as_number(occurrence), [])
        return alike if len(alike) == 1 else []

    def _at(self, place: Place) -> list[_Item]:
        found = self._by_spot.get(place.spot, [])
        found = [row for row in found if row[1] == place.sentence_key] or found
        found = [row for row in found if row[2] == place.token] or found
        return [item for item, _sentence, _token in found]

    @cached_property
    def _by_number(self) -> dict[str, list[_Item]]:
        items = defaultdict(list)
        for key, item in self._by_key.items():
            if key[:1].isdigit():
                items[as_number(key)].append(item)
        return items

    @cached_property
    def _by_spot(self) -> dict[tuple[int, int], list[tuple[_Item, str, int | None]]]:
        items = defaultdict(list)
        columns = (
            f"occurrence__{n}" for n in ("sentence__text", "start", "sentence__key", "token")
        )
        for key, text, start, sentence, token in self._rows.values_list("key", *columns).iterator():
            if item := self._by_key.get(key):
                items[spot(text, start)].append((item, sentence, token))
        return items


_KeyFor = Callable[[Word, str], str]


def _keys(key_for: _KeyFor, word: Word, answers: tuple[str, ...]) -> list[str]:
    """A space parts answers, unless it belongs to a key, as in `Natural object`."""
    whole = key_for(word, " ".join(answers))
    return [key_for(word, each) for each in answers] if whole.startswith(UNKNOWN) else [whole]


def _present_keys(campaign: Campaign) -> tuple[int, _KeyFor]:
    senses = SenseIndex(campaign.inventory, campaign.lemmas.values_list("lemma", flat=True))

    def find(word: Word, answer: str) -> str | None:
        try:
            return senses.meaning(word, answer, "", None).answer
        except FileError:
            return None

    return campaign.senses_version, _reader(find)


def _frozen_keys(release: Release) -> tuple[int, _KeyFor]:
    with frozen_gold(release) as (dataset, _sentences):
        senses = [(Word(e.lemma, e.pos), sense) for e in dataset.entries for sense in e.senses]
    known = {(word, sense.synset): sense.key for word, sense in senses}
    known |= {(word, sense.key): sense.key for word, sense in senses}

    def find(word: Word, answer: str) -> str | None:
        spellings = answer, unquote(answer), without_decimals(answer)
        names = product((word, Word(EVERY_LEMMA, word.pos)), spellings)
        return next((known[name] for name in names if name in known), None)

    return dataset.protocol["revisions"], _reader(find)


def _reader(find: Callable[[Word, str], str | None]) -> _KeyFor:
    @cache
    def key_for(word: Word, answer: str) -> str:
        if answer.upper() in SPECIAL_ANSWERS:
            return answer.upper()
        return find(word, answer) or UNKNOWN + answer[: limits.KEY_CHARACTERS]

    return key_for
