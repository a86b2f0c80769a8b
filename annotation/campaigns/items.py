"""Appending occurrences to a campaign, as items with free slots."""

import random
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Max

from annotation.campaigns.sampling import LemmaDraw, Pick
from annotation.models import Campaign, CampaignLemma, Item
from annotation.rules.slots import add_slots
from core.bulk import growing_batches, insert_rows
from core.progress import Progress, ignore_progress
from corpora.matching import withdraw_french_rules

_ITEM_COLUMNS = ("campaign_id", "lemma_id", "occurrence_id", "key", "rank", "control", "draw")
_TAG_COLUMNS = ("tag", "tag_confidence")


def add_items(
    campaign: Campaign,
    lemmas: Sequence[LemmaDraw],
    seed: int,
    progress: Progress = ignore_progress,
    *,
    draw_number: int | None = None,
) -> None:
    """Append the picks as items with free slots, in the order given."""
    rank = (campaign.items.aggregate(last=Max("rank"))["last"] or 0) + 1
    keys = set(campaign.items.values_list("key", flat=True))
    chance = random.Random(f"{seed} {rank}")
    rows, slots = [], {}
    draws = [draw for draw in lemmas if draw.picks]
    lemma_rows = _campaign_lemmas(campaign, [(draw.lemma, draw.pos) for draw in draws])
    for draw in draws:
        lemma = lemma_rows[draw.lemma, draw.pos]
        control = share_of(len(draw.picks), campaign.control_share, chance)
        overlapping = share_of(len(draw.picks), campaign.overlap_share, chance)
        for index, pick in enumerate(draw.picks):
            key = _unused_key(pick, keys)
            row = (campaign.pk, lemma.pk, pick.occurrence_id, key, rank, index in control)
            rows.append((*row, draw_number, pick.tag, pick.tag_confidence))
            slots[rank] = campaign.overlap if index in overlapping else 1
            rank += 1
    done = 0
    for batch in growing_batches(rows):
        with transaction.atomic():
            withdraw_french_rules([row[2] for row in batch], campaign.inventory.language)
            insert_rows(Item, _ITEM_COLUMNS + _TAG_COLUMNS, batch)
            items = campaign.items.filter(status=Item.Status.OPEN, rank__gte=batch[0][4])
            ranks = items.values_list("pk", "rank")
            add_slots(campaign.pk, ((pk, item_rank, slots[item_rank]) for pk, item_rank in ranks))
        progress(done := done + len(batch), len(rows))


def _campaign_lemmas(
    campaign: Campaign, wanted: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], CampaignLemma]:
    """Return the campaign's rows by lemma and part of speech, with those wanted made if need be."""
    rows = {(row.lemma, row.pos): row for row in campaign.lemmas.defer("guidelines")}
    known = {lemma for lemma, _pos in rows}
    for lemma, pos in wanted:
        if (lemma, pos) not in rows:
            name = f"{lemma} ({pos})" if lemma in known else lemma
            rows[lemma, pos] = CampaignLemma(campaign=campaign, name=name, lemma=lemma, pos=pos)
            known.add(lemma)
    CampaignLemma.objects.bulk_create(row for row in rows.values() if row.pk is None)
    return rows


def share_of(count: int, share: float, chance: random.Random) -> set[int]:
    # Rounded at random, so that rare lemmas get their share too.
    return set(chance.sample(range(count), min(count, int(count * share + chance.random()))))


def _unused_key(pick: Pick, keys: set[str]) -> str:
    """Two corpora may use the same id; the later one's gets a prefix."""
    key, copy = pick.key, 1
    while key in keys:
        copy += 1
        key = f"c{copy}-{pick.key}"
    keys.add(key)
    return key
