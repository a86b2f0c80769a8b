"""From targets to senses. The site and an exported tagger differ only in their `Knowledge`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Protocol

from core.lemmas import Word
from core.text import sentence_fingerprint
from senses.wsd import Lemma, Ranking, Target, Usage, Vectors, rank
from senses.wsd.evidence import fold_of
from senses.wsd.recipes import Ranker


class Knowledge(Protocol):
    def vectors(self, targets: Sequence[Target]) -> Mapping[Target, Vectors]: ...

    def evidence(self, word: Word) -> Lemma: ...

    def model(self, fold: int) -> Ranker | None: ...


def rank_senses(knowledge: Knowledge, asked: Sequence[tuple[Word, Target]]) -> list[Ranking | None]:
    """Return a ranking for each target, or None where nothing is known of its word's senses."""
    vectors = knowledge.vectors([target for _word, target in asked])
    queries = [Usage(t, vectors[t], sentence_fingerprint(t.text)) for _word, t in asked]
    by_word = defaultdict(list)
    for (word, _target), query in zip(asked, queries, strict=True):
        by_word[word].append(query)
    rankings: dict[Usage, Ranking | None] = {}
    for word, group in by_word.items():
        if model := knowledge.model(fold_of(word.lemma)):
            rankings.update(zip(group, rank(model, knowledge.evidence(word), group), strict=True))
    return [rankings.get(query) for query in queries]
