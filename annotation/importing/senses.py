"""Telling which sense an imported answer names, and making an inventory out of the answers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from django.utils.translation import gettext as _

from annotation.answers import SPECIAL_ANSWERS
from core import limits
from core.bulk import batched, create_rows
from core.cells import as_number
from core.errors import FileError, PolysemeError
from core.lemmas import EVERY_LEMMA, LemmaIndex, Word, lemma_key
from core.pos import AUX, VERB, universal_pos
from core.text import fold
from core.transactions import short_transaction
from senses.formats.keys import only_counts
from senses.importing import too_many_senses
from senses.models import Entry, Inventory, Sense
from senses.searching import lemma_index

_DBNARY_KEY = re.compile(
    r"__ws_(?P<number>[^_]{1,20})_(?P<lemma>.+)__(?P<pos>\w+?)__(?P<entry>\d+)"
)
_WORDNET_KEY = re.compile(r"(?P<lemma>.+)%(?P<pos>[1-5]):\d\d:.*")
_WORDNET_POS = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}


class Meaning(NamedTuple):
    answer: str
    sense_id: int | None


class SenseIndex:
    """The senses of some lemmas, by the answers that name them."""

    def __init__(self, inventory: Inventory, lemmas: Iterable[str]) -> None:
        self._inventory = inventory
        self._senses: dict[Word, dict[str, Meaning]] = defaultdict(dict)
        self._synsets: dict[tuple[Word, str], Meaning] = {}
        self._load({*lemmas, EVERY_LEMMA})

    def __contains__(self, word: Word) -> bool:
        return bool(self._senses_of(word))

    def word(self, written: Word, particle: str = "") -> Word:
        """Return the inventory's word for a file's, or the file's own if it has none."""
        if written in self and not particle:
            return written
        found = self._words.find(*written, particle)
        if not found and written.pos == AUX:
            verb = Word(written.lemma, VERB)
            found = self._words.find(*verb, particle) or (verb if verb in self else None)
        if found and found not in self:
            self._load({found.lemma})
        return found or self._words.filed(*written, particle)

    def add(self, word: Word) -> None:
        if word not in self:
            self._load({word.lemma})

    def meaning(
        self, word: Word, answer: str, file: str, line: int | None, headword: str = ""
    ) -> Meaning:
        """Match by key, never by a sense's number, which may be another's in another dump.

        `headword` is the lemma as the answer's author wrote it, which may have its pronoun.
        """
        if answer in SPECIAL_ANSWERS:
            return Meaning(answer, None)
        senses = self._senses_of(word)
        if (
            found := senses.get(answer)
            or senses.get(unquote(answer))
            or self._synsets.get((word, answer))
        ):
            return found
        if len(keys := _keys_meant(word, senses, answer, headword)) == 1:
            return senses[keys[0]]
        raise FileError(file, self._why_unknown(word, answer, keys or list(senses)), line)

    def _why_unknown(self, word: Word, answer: str, keys: list[str]) -> str:
        values = {"answer": answer[:80], "lemma": word.lemma, "inventory": self._inventory}
        if not keys and (alike := self._words.alike(*word)):
            cause = _("%(inventory)s has no lemma “%(lemma)s” (%(pos)s), but it has %(others)s")
            others = ", ".join(f"“{lemma}” ({pos})" for lemma, pos in alike[:4])
            return cause % {**values, "pos": word.pos, "others": others}
        cause = _("“%(answer)s” is not a sense of %(lemma)s in %(inventory)s (its keys: %(keys)s)")
        return cause % {
            **values,
            "keys": ", ".join(keys[:4]) + ", …" * (len(keys) > 4) or _("none"),
        }

    def _senses_of(self, word: Word) -> dict[str, Meaning]:
        return self._senses.get(word) or self._senses.get(Word(EVERY_LEMMA, word.pos), {})

    @cached_property
    def _words(self) -> LemmaIndex:
        return lemma_index(self._inventory)

    def _load(self, lemmas: set[str]) -> None:
        for batch in batched(lemmas):
            rows = Sense.objects.offered(self._inventory.pk).listed(batch, "key", "synset", "pk")
            for lemma, pos, key, synset, pk in rows:
                self._senses[Word(lemma, pos)][key] = Meaning(key, pk)
                if synset:
                    self._synsets.setdefault((Word(lemma, pos), synset), Meaning(key, pk))


def _keys_meant(word: Word, keys: Iterable[str], answer: str, headword: str) -> list[str]:
    """`1`, `1.0` and `geler.verb.1` all mean `geler.VERB.1`, the first row of a sheet's `geler`."""
    said, name = _key_parts(answer, word.pos)
    if said and lemma_key(said) != lemma_key(word.lemma):
        return []
    alike = {key: parts[0] for key in keys if (parts := _key_parts(key, word.pos))[1] == name}
    # `fuir` and `se fuir` are one lemma, and a sheet may count the senses of each from 1.
    entry = said or lemma_key(headword or word.lemma, "")
    return [key for key in alike if alike[key] == entry] or list(alike)


@lru_cache(maxsize=10_000)
def _key_parts(key: str, pos: str) -> tuple[str, str]:
    headword, _tag, name = key.lower().rpartition(f".{pos.lower()}.")
    return lemma_key(headword, ""), as_number(name)


def word_in_key(key: str) -> Word | None:
    """Return the lemma and part of speech that a DBnary or WordNet key spells out."""
    if match := _DBNARY_KEY.fullmatch(key):
        return Word(match["lemma"].replace("_", " "), universal_pos(match["pos"]) or "")
    if match := _WORDNET_KEY.fullmatch(key):
        return Word(match["lemma"], _WORDNET_POS[match["pos"]])
    return None


def _uses_of_counters(attested: Iterable[set[str]], notes: Counter[str]) -> Counter[str]:
    uses = Counter(answer for found in attested for answer in found if only_counts(answer))
    if shared := sum(count for count in uses.values() if count > 1):
        notes[_("Sense keys prefixed with their lemma, since several lemmas use them")] += shared
    return uses


def write_senses(
    inventory: Inventory, answers: Mapping[Word, set[str]], notes: Counter[str]
) -> None:
    """Fill an inventory that the caller is staging with the senses that the answers attest.

    Lemmas that share a synset's id keep it. A `1` that they share is another sense for each.
    """
    attested = {word: found.difference(SPECIAL_ANSWERS) for word, found in answers.items()}
    for word, found in attested.items():
        if cause := too_many_senses(word.lemma, len(found)):
            raise PolysemeError(f"{cause}.")
    uses = _uses_of_counters(attested.values(), notes)
    for words in batched(sorted(word for word in attested if attested[word]), 500):
        with short_transaction():
            entries = create_rows(
                Entry,
                (
                    Entry(
                        inventory=inventory,
                        lemma=lemma,
                        folded=fold(lemma),
                        pos=pos,
                        headword=lemma,
                    )
                    for lemma, pos in words
                ),
            )
            create_rows(
                Sense,
                (
                    _sense(entry, position, answer, _qualified(word, answer) * (uses[answer] > 1))
                    for entry, word in zip(entries, words, strict=True)
                    for position, answer in enumerate(sorted(attested[word], key=_natural_order))
                ),
            )


def _qualified(word: Word, answer: str) -> str:
    return f"{word.lemma.replace(' ', '_')}.{word.pos.lower()}.{answer}"


def _sense(entry: Entry, position: int, answer: str, qualified_key: str) -> Sense:
    key = qualified_key or answer
    if len(key) > limits.KEY_CHARACTERS:
        message = _("“%(start)s…” is too long for a sense key: the limit is %(most)d characters.")
        raise PolysemeError(message % {"start": key[:40], "most": limits.KEY_CHARACTERS})
    if match := _DBNARY_KEY.fullmatch(answer):
        number = match["number"]
    else:
        number = answer if re.fullmatch(r"\d{1,9}[a-z]?", answer) else str(position + 1)
    # The answer is all that is known of the sense, so it stands in for the gloss.
    return Sense(
        inventory=entry.inventory,
        entry=entry,
        position=position,
        key=key,
        number=number,
        gloss=answer,
    )


def _natural_order(answer: str) -> str:
    if match := _DBNARY_KEY.fullmatch(answer):
        answer = f"{match['entry']} {match['number']} {answer}"
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), answer)
