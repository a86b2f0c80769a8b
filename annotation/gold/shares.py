"""Each sense's share of a lemma's gold, by corpus or by something known of the texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import orjson
from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotation.answers import MISSING_SENSE, OTHER_POS, sense_in
from annotation.gold.concordance import (
    TEXT_FACTS,
    Filters,
    decided_items,
    field_reader,
    matching_rows,
)
from annotation.models import Membership
from annotation.reports.charts import share_chart
from annotation.reports.findings import sense_name
from annotation.reports.names import SenseName, expression_names, sense_names
from core import limits
from core.text import fold
from corpora.models import Occurrence

_MARK_CHARACTERS = 5


@dataclass(frozen=True)
class Shares:
    """A row is a group's name and a count for each of `senses`. `left_out` items have no sense."""

    title: str
    senses: list[SenseName]
    rows: list[tuple[str, list[int]]]
    left_out: int

    def chart(self) -> SafeString:
        legend = [(sense.number, sense.gloss) for sense in self.senses]
        if any(len(sense.number) > _MARK_CHARACTERS for sense in self.senses):
            # A tagset's names would fit in few parts of a bar.
            legend = [(str(n), " · ".join(filter(None, each))) for n, each in enumerate(legend, 1)]
        return share_chart(self.title, legend, self.rows)

    def table(self) -> Iterator[tuple[str, list[tuple[int, float]]]]:
        for name, counts in self.rows:
            yield name, [(count, count / sum(counts)) for count in counts]


def sense_shares(member: Membership, filters: Filters, field: str) -> Shares:
    """By that field, or by corpus if it is blank. The filters name a lemma; their sense is ignored.

    An item with two senses counts for each.
    """
    assert filters.lemma
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    left_out = 0
    for group, stored, items in _counted(member, replace(filters, sense=""), field):
        answers = [sense_in(answer) for answer in orjson.loads(stored) if answer != OTHER_POS]
        left_out += 0 if answers else items
        for answer in answers:
            groups[group][answer] += items
    lemma = filters.lemma.name
    names = sense_names(member.campaign, [lemma], coarse=False)[lemma]
    names[MISSING_SENSE] = names[MISSING_SENSE]._replace(number="?")
    names |= expression_names(member.campaign, set().union(*groups.values()))
    keys = sorted(set().union(*groups.values()), key=lambda key: sense_name(names, key).place)
    rows = [(name, [counts[key] for key in keys]) for name, counts in _in_order(groups)]
    title = _("Senses of %(lemma)s, by %(field)s") % {"lemma": lemma, "field": field or _("corpus")}
    return Shares(title, [sense_name(names, key) for key in keys], rows, left_out)


def _counted(member: Membership, filters: Filters, field: str) -> Iterator[tuple[str, str, int]]:
    columns = TEXT_FACTS if field else ("corpus__name",)
    occurrences = Occurrence.objects.filter(items__in=decided_items(member, filters))
    answers, read = Cast("items__decision__answers", TextField()), field_reader(field)
    rows = matching_rows(occurrences, filters, answers, *columns)
    for (stored, *facts), items in Counter(row[: 1 + len(columns)] for row in rows).items():
        yield read(*facts) if field else facts[0], stored, items


def _in_order(groups: Mapping[str, Counter[str]]) -> Iterator[tuple[str, Counter[str]]]:
    """The largest groups by name, so that periods follow each other; then all the others."""
    by_size = sorted(filter(None, groups), key=lambda name: (-groups[name].total(), name))
    for name in sorted(by_size[: limits.SHARE_GROUPS], key=_numbers_by_value):
        yield name, groups[name]
    if smaller := by_size[limits.SHARE_GROUPS :]:
        yield _("All the others"), sum((groups[name] for name in smaller), Counter())
    if "" in groups:
        yield _("Not known"), groups[""]


def _numbers_by_value(name: str) -> str:
    return re.sub("[0-9]+", lambda number: number[0].zfill(12), fold(name))
