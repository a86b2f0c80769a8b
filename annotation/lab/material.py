"""A lemma as it stands today: its senses, its examples, and its items with their answers."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from annotation.agreement import Agreement
from annotation.answers import expression_in
from annotation.models import CampaignLemma, Item
from annotation.reports.study import Study, campaign_study
from annotation.suggestions import encoder_of
from annotation.suggestions.dossiers import SPAN, Dossier
from core.spans import Spans, as_spans
from core.text import digest
from senses.lab import Point, balanced
from senses.models import Sense
from senses.wsd import Target, Vectors

# The other examples come after the items, so that they cannot crowd these off the map.
_FIRST_EXAMPLES = 100


@dataclass(frozen=True)
class Specimen:
    """An item or, with no `item`, a dictionary example. `labels` counts its blind labels."""

    key: str
    target: Target
    gold: tuple[str, ...]
    labels: Counter[str]
    item: int | None = None
    occurrence: str = ""
    needs_review: bool = False
    adjudicated: bool = False
    pieces: Spans = ()

    @property
    def answers(self) -> tuple[str, ...]:
        """Its gold or, until it has one, the answer that has more labels than any other."""
        (leader, most), (_runner_up, fewer) = [*self.labels.most_common(2), ("", 0), ("", 0)][:2]
        return self.gold or ((leader,) if most > fewer else ())

    @property
    def votes(self) -> list[tuple[str, int]]:
        """In an order that does not tell who gave which."""
        return sorted(self.labels.items(), key=lambda vote: (-vote[1], vote[0]))

    @property
    def disputed(self) -> bool:
        """Whether its annotators disagreed, even if it has been decided since."""
        return len(self.labels) > 1


class Material:
    """Reads nothing about any other lemma. The caller has checked who may see this one."""

    def __init__(self, lemma: CampaignLemma) -> None:
        self.lemma = lemma

    @cached_property
    def senses(self) -> dict[str, Sense]:
        return {sense.key: sense for sense in self.lemma.senses()}

    @cached_property
    def study(self) -> Study:
        campaign = self.lemma.campaign
        return campaign_study(campaign, campaign.lemmas.filter(pk=self.lemma.pk)).by_lemma()

    @property
    def agreement(self) -> Agreement:
        return self.study.agreement

    @cached_property
    def items(self) -> list[Specimen]:
        """In the order of work, less those dropped, excluded or read as part of an expression."""
        table = self.agreement.table
        labels: dict[int, Counter[str]] = defaultdict(Counter)
        for item, category in zip(table.item.tolist(), table.category.tolist(), strict=True):
            labels[table.item_occurrence[item]][table.category_labels[category]] += 1
        items = Item.objects.regular().filter(lemma=self.lemma).kept()
        columns = "pk", "key", "needs_review", "decision__adjudicator", "decision__answers"
        rows = items.order_by("rank").values_list(*columns, "occurrence__pieces", *SPAN)
        return [
            Specimen(
                str(pk),
                Target(*span),
                tuple(gold or ()),
                labels[pk],
                pk,
                key,
                due,
                bool(who),
                as_spans(pieces),
            )
            for pk, key, due, who, gold, pieces, *span in rows
            if gold != [] and not any(map(expression_in, (*(gold or ()), *labels[pk])))
        ]

    @cached_property
    def specimens(self) -> dict[str, Specimen]:
        dossier = Dossier(self.lemma.lemma)
        dossier.add_senses(self.senses.values())
        examples = [
            Specimen(
                f"e{digest(repr(mention.target))}", mention.target, (mention.sense,), Counter()
            )
            for mention in dossier.examples
        ]
        ordered = examples[:_FIRST_EXAMPLES] + self.items + examples[_FIRST_EXAMPLES:]
        return {specimen.key: specimen for specimen in ordered}

    @property
    def is_empty(self) -> bool:
        return not (self.items or self.specimens)

    @cached_property
    def words(self) -> dict[str, list[str]]:
        """Each sense's synonyms and hypernyms."""
        return {key: related_words(sense) for key, sense in self.senses.items()}

    @cached_property
    def state(self) -> int:
        """A number that changes with anything that the findings rest on."""
        read = [(s.key, s.target, s.answers, bool(s.gold)) for s in self.specimens.values()]
        return digest(repr((encoder_of(self.lemma.campaign), self.words, read)))

    def targets(self) -> list[Target]:
        return [specimen.target for specimen in self.specimens.values()]

    def points(self, vectors: Mapping[Target, Vectors]) -> list[Point]:
        return [
            Point(key, s.target.form, balanced(vectors[s.target]), s.answers, s.item is None)
            for key, s in self.specimens.items()
        ]


def related_words(sense: Sense) -> list[str]:
    return [*sense.synonyms, *sense.hypernyms]
