"""The coarse level: groups of a lemma's senses."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from annotation.models import Campaign, SenseGroup

# A group as a revision records it: `lemma_id`, `key`, `gloss` and `senses`.
GroupRecord = dict[str, Any]


def coarse_keys(campaign: Campaign) -> dict[str, dict[str, str]]:
    """By lemma's name, each grouped sense's group. Any other answer is its own coarse key."""
    groups = SenseGroup.objects.filter(lemma__campaign=campaign)
    keys: dict[str, dict[str, str]] = {}
    for lemma, key, senses in groups.values_list("lemma__name", "key", "senses"):
        keys.setdefault(lemma, {}).update(dict.fromkeys(senses, key))
    return keys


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
