"""What an export says of a campaign besides its items: senses, sources and protocol."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import fields
from itertools import groupby
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from annotation.exports import Dataset, Group, Source
from annotation.gold.readings import expressions_in_gold
from annotation.models import Assignment, Campaign, CampaignLemma, Item, Label
from annotation.models.selections import Selection, among, lemmas_of
from annotation.revisions.groups import groups_by_word
from core.lemmas import EVERY_LEMMA, Word
from senses.formats.records import EntryRecord, SenseRecord
from senses.models import Sense

_ENTRY = tuple(f"entry__{name}" for name in ("lemma", "pos", "headword", "url", "page_revision"))
_SENSE = tuple(field.name for field in fields(SenseRecord))


def describe(campaign: Campaign, selection: Selection) -> Dataset:
    inventory, lemmas = campaign.inventory, lemmas_of(campaign, selection)
    corpora = list(campaign.corpora.order_by("pk"))
    languages = [inventory.language, *(corpus.language for corpus in corpora)]
    dump = f"dump of {inventory.dump_date}" if inventory.dump_date else ""
    origin = inventory.source, inventory.url, dump
    entries = _entries(campaign, lemmas, expressions_in_gold(campaign, selection))
    return Dataset(
        campaign=campaign.name,
        language=next(filter(None, languages), ""),
        inventory=Source(
            inventory.name, ", ".join(filter(None, origin)), inventory.licence, inventory.notice
        ),
        corpora=tuple(Source(corpus.name, corpus.source, corpus.licence) for corpus in corpora),
        entries=entries,
        groups=tuple(_groups(campaign, entries)),
        protocol=_protocol(campaign, selection),
    )


def _groups(campaign: Campaign, entries: tuple[EntryRecord, ...]) -> Iterator[Group]:
    words = {(entry.lemma, entry.pos) for entry in entries}
    for word, groups in groups_by_word(campaign).items():
        for group in groups if word in words else ():
            yield Group(*word, group.key, group.gloss, tuple(group.senses))


def _entries(
    campaign: Campaign, lemmas: QuerySet[CampaignLemma], expressions: Collection[Word]
) -> tuple[EntryRecord, ...]:
    is_labelled = Exists(lemmas.filter(lemma=OuterRef("entry__lemma"), pos=OuterRef("entry__pos")))
    is_shared = Q(entry__lemma=EVERY_LEMMA, entry__pos__in=lemmas.values("pos"))
    wanted = is_shared | Q(is_labelled)
    for pos in {word.pos for word in expressions}:
        wanted |= Q(entry__pos=pos, entry__lemma__in=[w.lemma for w in expressions if w.pos == pos])
    senses = Sense.objects.offered(campaign.inventory_id).filter(wanted)
    rows = senses.values_list("entry_id", *_ENTRY, *_SENSE).iterator()
    return tuple(
        EntryRecord(lemma, pos, tuple(_sense(row[6:]) for row in own), headword, "", url, revision)
        for (_pk, lemma, pos, headword, url, revision), own in groupby(rows, lambda row: row[:6])
    )


def _sense(values: tuple[Any, ...]) -> SenseRecord:
    return SenseRecord.from_json(dict(zip(_SENSE, values, strict=True)))


def _protocol(campaign: Campaign, selection: Selection) -> dict[str, Any]:
    slots = campaign.assignments.filter(
        among(selection, "item__"), item__purpose=Item.Purpose.REGULAR, label__isnull=False
    )
    origin = Coalesce("label__carried_from__origin", "label__origin")
    counts = slots.annotate(origin=origin).aggregate(
        annotators=Count("annotator", distinct=True),
        labels=Count("pk"),
        imported=Count("pk", filter=Q(origin=Label.Origin.IMPORTED)),
        simulated=Count("pk", filter=Q(origin=Label.Origin.SIMULATED)),
        with_suggestion=Count(
            "pk", filter=Q(label__shown__isnull=False) | Q(label__carried_from__shown__isnull=False)
        ),
    )
    rules = "overlap", "overlap_share", "suggestions", "control_share", "guidelines", "draws"
    revisions = {"revisions": campaign.senses_version}
    facts = {name: getattr(campaign, name) for name in rules} | counts | revisions
    if campaign.events.filter(action="rules_changed").exists():
        facts["rules_by_item"] = _rules_by_item(campaign, slots)
    return facts


def _rules_by_item(campaign: Campaign, labelled: QuerySet[Assignment]) -> list[list[Any]]:
    """For each overlap and mode of suggestion: its labelled items, and the controls among them."""
    items = Item.objects.kept().filter(pk__in=labelled.values("item"))
    groups: dict[tuple[int, str], list[int]] = defaultdict(lambda: [0, 0])
    for item in (
        items.annotate(overlap=Count("assignments")).only("suggestions", "control").iterator()
    ):
        mode = item.suggestion_mode(campaign)
        groups[item.overlap, mode][0] += 1
        groups[item.overlap, mode][1] += item.control and mode != Campaign.Suggestions.OFF
    return [[*rules, *counts] for rules, counts in sorted(groups.items())]
