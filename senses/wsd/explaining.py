"""The words that weigh most for a sense: those without which it is least likely."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from core.text import plain_words
from senses.wsd.evidence import Lemma, Usage
from senses.wsd.recipes import Ranker, rank
from senses.wsd.targets import Target, Vectors

Span = tuple[int, int]

_MOST_TRIED, _MOST_MARKED = 24, 3
# In log-odds: the least that a word must weigh, and its least share of what the heaviest does.
_LEAST_WEIGHT, _LEAST_SHARE = 0.05, 0.25
_SURE = 1e-7


def words_to_try(target: Target, pieces: Collection[Span] = ()) -> list[Span]:
    """The words nearest to the target, less the other `pieces` of its expression."""
    sides = (0, target.start), (target.end, len(target.text))
    words = [
        word.span()
        for side in sides
        for word in plain_words(target.text, *side)
        if word[0][0].isalnum() and not any(a < word.end() and word.start() < b for a, b in pieces)
    ]
    words.sort(key=lambda span: max(target.start - span[1], span[0] - target.end))
    return sorted(words[:_MOST_TRIED])


def without(target: Target, words: Collection[Span]) -> Target:
    """Take these words out of the target's text, each with the space that it would leave."""
    text, start, end = target.text, target.start, target.end
    for first, last in sorted(words, reverse=True):
        is_spaced = text[last : last + 1] == " " and text[:first][-1:] in ("", " ")
        size = last - first + is_spaced
        text = text[:first] + text[first + size :]
        if first < start:
            start, end = start - size, end - size
    return Target(text, start, end)


def chances(
    ranker: Ranker, lemma: Lemma, query: Usage, sense: str, others: Sequence[tuple[Target, Vectors]]
) -> Vectors:
    """The sense's probability for the query, then for each of these other forms of its sentence.

    They count as copies of it, so they too are blind to all that was said of it.
    """
    queries = [query, *(Usage(target, vector, query.sentence) for target, vector in others)]
    if opinion := lemma.opinions.get(query.target):
        lemma = replace(lemma, opinions={each.target: opinion for each in queries})
    rankings = rank(ranker, lemma, queries)
    return np.array([dict(each.senses).get(sense, 0) if each else 0 for each in rankings])


def weightiest(words: Sequence[Span], probabilities: Vectors) -> list[Span]:
    """`probabilities` are those of the whole sentence, then without each word. Heaviest first."""
    bounded = probabilities.astype(np.float64).clip(_SURE, 1 - _SURE)
    odds = np.log(bounded / (1 - bounded))
    weights = odds[0] - odds[1:]
    least = max(_LEAST_WEIGHT, _LEAST_SHARE * weights.max(initial=0))
    return [words[n] for n in np.argsort(-weights)[:_MOST_MARKED] if weights[n] >= least]
