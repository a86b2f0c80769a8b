"""Appending occurrences to a campaign, as items with free slots."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence

from django.db.models import Max

from annotation.campaigns.passages import in_passages
from annotation.campaigns.sampling import LemmaDraw, Pick
from annotation.models import Campaign, CampaignLemma, Item, Unit
from annotation.rules.automatic import follow_senses, only_senses, without_slots
from annotation.rules.slots import add_slots
from core.bulk import create_rows, growing_batches, insert_rows
from core.progress import Progress, ignore_progress
from core.transactions import short_transaction
from corpora.matching import withdraw_french_rules
from corpora.models import Corpus

_ITEM_COLUMNS = ("campaign_id", "lemma_id", "occurrence_id", "key", "rank", "control", "draw")
_TAG_COLUMNS = ("tag", "tag_confidence")


def add_items(
    campaign: Campaign,
    lemmas: Sequence[LemmaDraw],
    seed: int,
    progress: Progress = ignore_progress,
    *,
    draw_number: int | None = None,
    corpora: Sequence[Corpus] = (),
) -> None:
    """Append the picks as items with free slots: in the order given, or as `corpora` are read."""
    rank = (campaign.items.aggregate(last=Max("rank"))["last"] or 0) + 1
    keys = set(campaign.items.values_list("key", flat=True))
    chance = random.Random(f"{seed} {rank}")
    rows, slots = [], {}
    draws = [draw for draw in lemmas if draw.picks]
    lemma_rows = _campaign_lemmas(campaign, [(draw.lemma, draw.pos) for draw in draws])
    automatic = only_senses(campaign, (lemma_rows[draw.lemma, draw.pos] for draw in draws))
    for unit_id, picks in _by_unit(campaign, draws, lemma_rows, corpora):
        control = share_of(len(picks), campaign.control_share, chance)
        overlapping = overlapping_share(campaign, len(picks), chance)
        for index, (lemma_id, pick) in enumerate(picks):
            key = _unused_key(pick, keys)
            row = (campaign.pk, lemma_id, pick.occurrence_id, key, rank, index in control)
            rows.append((*row, draw_number, unit_id, pick.tag, pick.tag_confidence))
            wanted = campaign.overlap if index in overlapping else 1
            slots[rank] = 0 if lemma_id in automatic else wanted
            rank += 1
    _store_items(campaign, rows, slots, progress)


def _store_items(
    campaign: Campaign, rows: Sequence[tuple], slots: dict[int, int], progress: Progress
) -> None:
    """`slots` has each item's number of slots, by its rank."""
    done = 0
    for batch in growing_batches(rows):
        with short_transaction():
            withdraw_french_rules([row[2] for row in batch], campaign.inventory.language)
            insert_rows(Item, (*_ITEM_COLUMNS, "unit_id", *_TAG_COLUMNS), batch)
            items = campaign.items.filter(status=Item.Status.OPEN, rank__gte=batch[0][4])
            ranks = items.values_list("pk", "rank")
            add_slots(campaign.pk, ((pk, item_rank, slots[item_rank]) for pk, item_rank in ranks))
            follow_senses(campaign, items.filter(without_slots()))
        progress(done := done + len(batch), len(rows))


def _by_unit(
    campaign: Campaign,
    draws: Sequence[LemmaDraw],
    lemmas: Mapping[tuple[str, str], CampaignLemma],
    corpora: Sequence[Corpus],
) -> Iterator[tuple[int, list[tuple[int, Pick]]]]:
    """Each unit's id, with its picks in the order of work, each after its lemma's id."""
    groups = ([(lemmas[d.lemma, d.pos].pk, pick) for pick in d.picks] for d in draws)
    if campaign.by_text:
        picks = {pair[1].occurrence_id: pair for group in groups for pair in group}
        for passage, ids in in_passages(campaign, list(picks), corpora).items():
            yield passage.pk, [picks[pk] for pk in ids]
        return
    create_rows(
        Unit,
        (
            Unit(campaign=campaign, name=name, lemma_id=pk)
            for pk, name in campaign.lemmas.filter(unit=None).values_list("pk", "name")
        ),
    )
    units = dict(campaign.units.values_list("lemma", "pk"))
    yield from ((units[group[0][0]], group) for group in groups)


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
    create_rows(CampaignLemma, (row for row in rows.values() if row.pk is None))
    return rows


def share_of(count: int, share: float, chance: random.Random) -> set[int]:
    # Rounded at random, so that rare lemmas get their share too.
    return set(chance.sample(range(count), min(count, int(count * share + chance.random()))))


def overlapping_share(campaign: Campaign, count: int, chance: random.Random) -> set[int]:
    """Which of a unit's items get the whole overlap. A passage is read whole, or not at all."""
    if campaign.by_text:
        return set(range(count)) if chance.random() < campaign.overlap_share else set()
    return share_of(count, campaign.overlap_share, chance)


def _unused_key(pick: Pick, keys: set[str]) -> str:
    """Two corpora may use the same id; the later one's gets a prefix."""
    key, copy = pick.key, 1
    while key in keys:
        copy += 1
        key = f"c{copy}-{pick.key}"
    keys.add(key)
    return key
