"""The coarse level: groups of a lemma's senses."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from annotation.models import Campaign, CampaignLemma, SenseGroup
from core.lemmas import Word

# A group as a revision records it: `lemma_id`, `key`, `gloss` and `senses`.
GroupRecord = dict[str, Any]


def coarse_keys(campaign: Campaign) -> dict[str, dict[str, str]]:
    """By lemma's name, each grouped sense's group. Any other answer is its own coarse key."""
    keys = {
        word: {sense: group.key for group in groups for sense in group.senses}
        for word, groups in groups_by_word(campaign).items()
    }
    lemmas = campaign.lemmas.values_list("name", "lemma", "pos") if keys else ()
    listed = ((name, campaign.listed_as(lemma, pos)) for name, lemma, pos in lemmas)
    return {name: keys[word] for name, word in listed if word in keys}


def groups_of(lemma: CampaignLemma) -> QuerySet[SenseGroup]:
    """A tagset's groups are stored under any one of its lemmas."""
    return SenseGroup.objects.filter(lemma__in=lemma.peers())


def groups_by_word(campaign: Campaign) -> dict[Word, list[SenseGroup]]:
    """By the word under which their senses are listed."""
    groups = defaultdict(list)
    for group in SenseGroup.objects.filter(lemma__campaign=campaign).select_related("lemma"):
        groups[campaign.listed_as(group.lemma.lemma, group.lemma.pos)].append(group)
    return groups


def group_records(groups: QuerySet[SenseGroup]) -> list[GroupRecord]:
    return [dict(group) for group in groups.values("lemma_id", "key", "gloss", "senses")]


def regrouped(groups: list[GroupRecord], links: Iterable[tuple[str, str]]) -> list[GroupRecord]:
    """Follow (old key, new key) links: a sense joins the group that all its sources were in."""
    group_of = {sense: group["key"] for group in groups for sense in group["senses"]}
    sources = defaultdict(set)
    for old, new in links:
        sources[new].add(group_of.get(old))
    members = defaultdict(list)
    for new, keys in sources.items():
        if len(keys) == 1:
            members[keys.pop()].append(new)
    return [{**g, "senses": members[g["key"]]} for g in groups if members[g["key"]]]
