"""Which of an inventory's words each occurrence is of."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db.models import Count, Q

from core.bulk import batched
from core.languages import language_code, takes_french_rules
from core.lemmas import LemmaIndex, Word
from corpora.expressions import has_several_words, words_of
from corpora.importing import index_expressions, index_parts_of_speech
from corpora.models import Corpus, Occurrence


class Spelling(NamedTuple):
    """The fields of an occurrence that tell its word."""

    corpus_id: int
    lemma: str
    pos: str
    particle: str


def spellings_by_word(
    corpora: Sequence[Corpus], index: LemmaIndex, offered_as: Mapping[str, str]
) -> dict[Word, Counter[Spelling]]:
    """Count the occurrences of these tags under the index's words, or else under their own."""
    found: dict[Word, Counter[Spelling]] = defaultdict(Counter)
    expressions = {w for w in index if w.pos in offered_as and has_several_words(w.lemma)}
    for corpus in corpora:
        words = index.in_language(corpus.language)
        index_parts_of_speech(corpus, offered_as)
        index_expressions(corpus, expressions, words.language)
        rows = corpus.occurrences.filter(pos__in=offered_as).values_list(
            *Spelling._fields[1:], "sought"
        )
        for lemma, tag, particle, sought, count in rows.annotate(Count("pk")):
            word = words.filed(lemma, offered_as[tag], particle)
            # `give` with its particle has also been found as `give up`, with both of its pieces.
            is_double = (
                particle
                and word in expressions
                and words_of(word, words.language)[-1:] == (particle,)
            )
            if not is_double and (word in expressions or not sought):
                found[word][Spelling(corpus.pk, lemma, tag, particle)] += count
    return dict(found)


def spelt_as(spellings: Iterable[Spelling]) -> Q:
    """Select the occurrences that have one of the spellings."""
    lemmas = defaultdict(list)
    for corpus_id, lemma, pos, particle in spellings:
        lemmas[corpus_id, pos, particle].append(lemma)
    parts = (Q(corpus=c, pos=p, particle=a, lemma__in=each) for (c, p, a), each in lemmas.items())
    return Q(Q(pk__in=[]), *parts, _connector=Q.OR)


def withdraw_french_rules(occurrence_ids: Sequence[int], language: str) -> None:
    """Take back the French pronouns that were assumed, if the text is in another language."""
    if takes_french_rules(language_code(language)):
        return
    for batch in batched(occurrence_ids):
        assumed = Occurrence.objects.filter(pk__in=batch, assumes_french=True)
        assumed.update(reflexive_start=None, reflexive_end=None, assumes_french=False)
