"""Cutting documents into passages, at sentence ends."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, groupby
from math import ceil

from annotation.models import Campaign, Unit
from core import limits
from core.bulk import batched, create_rows
from corpora.models import Corpus, Occurrence

# By a sentence's position, the ids of its targets from left to right.
_Targets = Mapping[int, list[int]]


def in_passages(
    campaign: Campaign, occurrence_ids: Sequence[int], corpora: Sequence[Corpus]
) -> dict[Unit, list[int]]:
    """The ids in reading order, by passage. Sentences that are in none yet get new passages.

    `corpora` are read first, and in their order.
    """
    places = sorted(
        row
        for ids in batched(occurrence_ids)
        for row in Occurrence.objects.filter(pk__in=ids).values_list(
            "sentence__position", "start", "end", "pk", "corpus"
        )
    )
    by_corpus: dict[int, dict[int, list[int]]] = {corpus.pk: {} for corpus in corpora}
    for position, _start, _end, pk, corpus_id in places:
        by_corpus.setdefault(corpus_id, {}).setdefault(position, []).append(pk)
    found: dict[Unit, list[int]] = defaultdict(list)
    for corpus_id, targets in by_corpus.items():
        passages = _Passages(campaign, corpus_id)
        if not all(map(passages.holding, targets)):
            create_rows(Unit, _cut(campaign, corpus_id, targets, passages))
            passages = _Passages(campaign, corpus_id)
        for position, ids in targets.items():
            passage = passages.holding(position)
            assert passage
            found[passage] += ids
    return found


def part_numbers(targets: Sequence[int]) -> list[int]:
    """Given how many targets each sentence of a document has, the part that each falls in.

    Where targets are few and far between, each sentence counts for one: a passage is loaded whole.
    """
    weights = targets if sum(targets) >= len(targets) else [1] * len(targets)
    total = sum(weights)
    parts = max(1, round(total / limits.PASSAGE_TARGETS))
    middles = (end - weight / 2 for end, weight in zip(accumulate(weights), weights, strict=True))
    return [max(1, ceil(middle * parts / total)) for middle in middles]


class _Passages:
    def __init__(self, campaign: Campaign, corpus_id: int) -> None:
        self._rows = list(campaign.units.filter(corpus=corpus_id).order_by("first"))
        self._firsts = [row.first for row in self._rows]

    def holding(self, position: int) -> Unit | None:
        index = bisect_right(self._firsts, position) - 1
        return self._rows[index] if index >= 0 and position <= self._rows[index].last else None


def _cut(campaign: Campaign, corpus_id: int, targets: _Targets, made: _Passages) -> list[Unit]:
    corpus = Corpus._base_manager.get(pk=corpus_id)
    sentences = corpus.sentences.order_by("position").values_list("position", "document")
    runs = groupby(sentences.iterator(), lambda row: (row[1], made.holding(row[0])))
    names = Counter(name.split(" § ")[0] for name in campaign.units.values_list("name", flat=True))
    units = []
    for (document, taken), run in runs:
        parts = [] if taken else list(_parts([position for position, _name in run], targets))
        for first, last in parts:
            name = _unused_name(document or corpus.name, names, numbered=len(parts) > 1)
            units.append(Unit(campaign=campaign, name=name, corpus=corpus, first=first, last=last))
    return units


def _parts(positions: list[int], targets: _Targets) -> Iterator[tuple[int, int]]:
    """The first and last position of each part that has a target."""
    numbers = part_numbers([len(targets.get(position, ())) for position in positions])
    for _number, part in groupby(zip(numbers, positions, strict=True), lambda pair: pair[0]):
        within = [position for _number, position in part]
        if any(position in targets for position in within):
            yield within[0], within[-1]


def _unused_name(document: str, used: Counter[str], *, numbered: bool) -> str:
    used[document] += 1
    return f"{document} § {used[document]}" if numbered or used[document] > 1 else document
