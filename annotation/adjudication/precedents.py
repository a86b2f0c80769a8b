"""Decided items whose wording is most like a disputed one's. No model is needed."""

import math
import re
from collections import Counter
from collections.abc import Collection

from annotation.models import Item
from annotation.models.items import ItemQuerySet
from core.text import fold
from corpora.models import Occurrence

_PER_ANSWER = 2
_LATEST_DECIDED = 300
# The words next to a target say more about its construction than the rest of the sentence.
_NEIGHBOUR_WEIGHT = 3.0
_WINDOW_CHARACTERS = 120

_Features = dict[str, float]


def precedents(
    item: Item, answers: Collection[str], visible: ItemQuerySet
) -> dict[str, list[Item]]:
    """For each answer, the lemma's most similar items that were decided that way."""
    # In an audit, an answer is about one tag.
    alike = visible.filter(lemma=item.lemma_id, tag=item.tag)
    decided = alike.filter(status=Item.Status.DECIDED).exclude(pk=item.pk)
    decided = decided.select_related("lemma", "decision", "occurrence__sentence")
    others = list(
        decided.defer("occurrence__sentence__source").order_by("-decision_id")[:_LATEST_DECIDED]
    )
    scores = _similarities(item.occurrence, [other.occurrence for other in others])
    ranked = sorted(zip(scores, others, strict=True), key=lambda pair: -pair[0])
    return {
        answer: [o for _, o in ranked if o.decision and answer in o.decision.answers][:_PER_ANSWER]
        for answer in answers
    }


def _similarities(occurrence: Occurrence, others: list[Occurrence]) -> list[float]:
    """Cosines, up to a common factor, in which a rare word weighs more."""
    features = [_features(one) for one in (occurrence, *others)]
    frequency = Counter(name for named in features for name in named)
    rarity = {name: math.log(1 + len(features) / count) for name, count in frequency.items()}
    own, *vectors = ({name: w * rarity[name] for name, w in named.items()} for named in features)
    return [
        sum(weight * vector.get(name, 0) for name, weight in own.items())
        / math.hypot(*vector.values())
        for vector in vectors
    ]


def _features(occurrence: Occurrence) -> _Features:
    text, start, end = occurrence.sentence.text, occurrence.start, occurrence.end
    before = _words(text[max(0, start - _WINDOW_CHARACTERS) : start])
    after = _words(text[end : end + _WINDOW_CHARACTERS])
    return {
        **dict.fromkeys(before + after, 1.0),
        f"form {fold(text[start:end])}": 1.0,
        f"reflexive {occurrence.reflexive_start is not None}": _NEIGHBOUR_WEIGHT,
        f"before {before[-1:]}": _NEIGHBOUR_WEIGHT,
        f"after {after[:1]}": _NEIGHBOUR_WEIGHT,
    }


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))
