"""Shi's first detector: two senses are one if they have the same synonyms or hypernyms."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping

from senses.lab.neighbourhood import Neighbourhood


def neighbours_votes(around: Neighbourhood, candidates: Collection[str]) -> dict[str, float]:
    """Let each neighbour vote, with its cosine, for the candidate words that it is or has.

    The candidates are the words that the inventory gives to any sense of the lemma.
    """
    votes: dict[str, float] = defaultdict(float)
    for landmark, cosine in around.cosines:
        for word in dict.fromkeys((landmark.lemma, *landmark.words)):
            if word in candidates and cosine > 0:
                votes[word] += cosine / len(around.cosines)
    return dict(votes)


def shared_words(
    listed: tuple[Collection[str], Collection[str]],
    votes: tuple[Mapping[str, float], Mapping[str, float]],
) -> tuple[float | None, list[str]]:
    """Return the cosine between two senses' words and those they share; None if one has none.

    A word that the inventory lists for the sense outweighs all the neighbours' votes.
    """
    one, other = (
        {word: (word in words) + voted.get(word, 0) for word in (*words, *voted)}
        for words, voted in zip(listed, votes, strict=True)
    )
    if not one or not other:
        return None, []
    shared = sorted(one.keys() & other.keys(), key=lambda word: (-one[word] * other[word], word))
    # Never scaled up: a few stray votes for one word are no agreement.
    lengths = math.prod(max(math.hypot(*side.values()), 1) for side in (one, other))
    return sum(one[word] * other[word] for word in shared) / lengths, shared
