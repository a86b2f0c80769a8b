"""From a word's synsets to its entry, whichever format they were read in."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from core.lemmas import base_lemma
from core.text import normalise_lemma
from senses.formats.drafts import Draft, tidy
from senses.formats.records import Credit, CreditedEntry, SenseRecord
from senses.formats.targets import TargetFinder


class Meaning(NamedTuple):
    """A word's sense, with what its synset says. Each example is a text and its source."""

    key: str
    synset: str
    definition: str
    members: Sequence[str]
    hypernyms: Sequence[str]
    examples: Sequence[tuple[str, str]]
    notes: tuple[tuple[str, str], ...] = ()


class Wordnet(NamedTuple):
    """What all of a wordnet's entries share."""

    language: str
    credit: Credit
    left_out: Counter[str]

    def entry(
        self,
        word: tuple[str, str],
        meanings: Sequence[Meaning],
        forms: Iterable[str],
        place: tuple[str, int],
    ) -> CreditedEntry:
        """`word` is a headword and its part of speech; `place` a file and its line."""
        headword, pos = normalise_lemma(word[0]), word[1]
        lemma = base_lemma(headword, pos, self.language)
        # Most words have no example, and a finder takes a while to make.
        has_examples = any(meaning.examples for meaning in meanings)
        finder = TargetFinder(lemma, self.language, forms) if has_examples else None
        senses = tuple(
            self._sense(meaning, headword, finder, number, pronominal=lemma != headword)
            for number, meaning in enumerate(meanings, start=1)
        )
        return CreditedEntry(
            lemma, pos, senses, headword, self.language, "", "", *place, credit=self.credit
        )

    def _sense(
        self,
        meaning: Meaning,
        headword: str,
        finder: TargetFinder | None,
        number: int,
        *,
        pronominal: bool,
    ) -> SenseRecord:
        draft = Draft(
            meaning.definition or ", ".join(meaning.members) or headword,
            synonyms=[word for word in meaning.members if not _is_same(word, headword)],
            hypernyms=list(meaning.hypernyms),
            synset=meaning.synset,
            notes=dict(meaning.notes),
        )
        for text, source in meaning.examples:
            assert finder
            draft.add_example(finder, text, (), source, self.left_out)
        # A synset's examples show any of its words. Those that show this one come first.
        draft.examples.sort(key=lambda example: example.start is None)
        return draft.record(tidy(meaning.key), str(number), parent="", pronominal=pronominal)


def _is_same(word: str, other: str) -> bool:
    return word.replace("’", "'").lower() == other.lower()
