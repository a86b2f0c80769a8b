"""The expressions that an item's target may be part of. They rest on nobody's labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from django.db.models import Q
from django.utils.translation import gettext as _

from annotation.answers import MISSING_SENSE, ExtentAnswer
from annotation.models import Item
from annotation.rules.extents import check_spans, holds_target, is_another_reading, target_form
from core import limits
from core.errors import PolysemeError
from core.lemmas import Word
from core.spans import Spans, holding, joined
from core.text import fold, normalise_lemma
from corpora.expressions import Finder, parts_of, token_keys
from corpora.formats.records import OccurrenceRecord, SentenceRecord, Token
from corpora.formats.tokens import sentence_tokens
from senses.models import Entry


class Surroundings:
    """An item's sentence, and the inventory's lemmas that share a word with its target."""

    def __init__(self, item: Item) -> None:
        self._item, self._text = item, item.occurrence.sentence.text
        self._language = item.campaign.inventory.language or item.occurrence.corpus.language
        self._tokens = _tokens(item)
        self._entries = _entries(item)

    @property
    def words(self) -> Spans:
        """As they are written, so that a contraction is one."""
        return tuple(span for span, _tokens in groupby(self._tokens, attrgetter("start", "end")))

    def fitting(self) -> list[ExtentAnswer]:
        """Those whose words are all in the sentence, the likeliest first."""
        own = self._within(self._item.occurrence.spans)
        finder = Finder(self._entries, self._language)
        matches = finder.around(self._text, self._tokens, own) if own else []
        readings = [self._reading(word, self._spans(tokens)) for word, tokens in matches]
        return self._offered([*readings, *self._single_words(own)])

    def marked(self, spans: Spans) -> list[ExtentAnswer]:
        """Those that these words may be, the nearest first; or else one made of their lemmas."""
        spans = joined(self._text, spans)
        check_spans(self._item, spans)
        if len(own := self._within(spans)) > limits.EXPRESSION_WORDS:
            message = _("An expression has at most %d words.")
            raise PolysemeError(message % limits.EXPRESSION_WORDS)
        found = self._fitting(own)
        readings = [self._reading(word, spans) for _lacking, word in sorted(found)]
        if all(lacking for lacking, _word in found):
            unlisted = self._reading(self._unlisted([self._tokens[n] for n in own]), spans)
            readings = [*readings[: limits.EXPRESSIONS_OFFERED - 1], unlisted]
        return self._offered(readings)

    def _fitting(self, own: Sequence[int]) -> list[tuple[int, Word]]:
        """The expressions that these tokens may be, each after the number of words that differ."""
        keys = set().union(*map(token_keys(self._text, self._tokens).__getitem__, own))
        tokens = [self._tokens[n] for n in own]
        written = len({token.start for token in tokens})
        # A text with no parse has no lemmas, so one word may be known by its first letter alone.
        initials = {token.form[0].lower() for token in tokens if token.lemma in ("", "_")}
        found = []
        for word in self._entries:
            parts = parts_of(word.lemma)
            lacking = [part for part in parts if part not in keys]
            if written <= len(parts) <= len(own) and _may_lack(lacking, len(parts), initials):
                found.append((len(lacking), word))
        return found

    def _unlisted(self, tokens: Sequence[Token]) -> Word:
        lemmas = (token.form if token.lemma in ("", "_") else token.lemma for token in tokens)
        return Word(normalise_lemma(" ".join(lemmas)), self._item.lemma.pos)

    def _single_words(self, own: Sequence[int]) -> Iterator[ExtentAnswer]:
        """A drawn expression may be a chance meeting of its head with other words."""
        head = self._item.occurrence.token
        for index in (n for n in own if n == head and len(own) > 1):
            word = Word(self._tokens[index].lemma, self._item.lemma.pos)
            if word in self._entries:
                yield self._reading(word, self._spans([index]))

    def _within(self, spans: Spans) -> list[int]:
        return [n for n, token in enumerate(self._tokens) if holding(spans, token.start, token.end)]

    def _spans(self, tokens: Sequence[int]) -> Spans:
        return joined(self._text, ((self._tokens[n].start, self._tokens[n].end) for n in tokens))

    def _reading(self, word: Word, spans: Spans) -> ExtentAnswer:
        return ExtentAnswer(*word, spans, MISSING_SENSE)

    def _offered(self, readings: Sequence[ExtentAnswer]) -> list[ExtentAnswer]:
        return [
            said
            for said in dict.fromkeys(readings)
            if is_another_reading(self._item, said)
            and holds_target(self._item, said.spans)
            and len(said.answer) <= limits.KEY_CHARACTERS
        ][: limits.EXPRESSIONS_OFFERED]


def _tokens(item: Item) -> list[Token]:
    occurrence, sentence = item.occurrence, item.occurrence.sentence
    target = OccurrenceRecord(item.lemma.lemma, item.lemma.pos, occurrence.start, occurrence.end)
    # In a plain text the target is given its lemma, unless that would join several words.
    is_one_word = not occurrence.pieces and " " not in sentence.text[target.start : target.end]
    record = SentenceRecord(
        sentence.text, source_format=sentence.source_format, source=sentence.source
    )
    return sentence_tokens(replace(record, occurrences=(target,) * is_one_word))


def _entries(item: Item) -> set[Word]:
    words = {*parts_of(item.lemma.lemma), *parts_of(target_form(item))}
    wanted = Q(lemma__in=words)
    for word in {fold(word) for word in words}:
        wanted |= Q(folded__startswith=f"{word} ") | Q(folded__contains=f"'{word}")
        wanted |= Q(folded__contains=f" {word} ") | Q(folded__endswith=f" {word}")
    entries = Entry.objects.of(item.campaign.inventory_id).filter(wanted, senses__retired=False)
    return set(map(Word._make, entries.values_list("lemma", "pos")))


def _may_lack(lacking: Sequence[str], length: int, initials: set[str]) -> bool:
    if len(lacking) == 1 and initials:
        return length > 2 or lacking[0][0] in initials
    return not lacking
