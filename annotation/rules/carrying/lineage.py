"""What an answer given at some time means today."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet

from annotation.models import CampaignLemma, Decision, Label, Revision


def revisions_of(lemma: CampaignLemma) -> QuerySet[Revision]:
    """The revisions that concern the lemma, oldest first."""
    concerned = Q(lemma__in=lemma.peers()) | Q(lemma=None)
    revisions = Revision.objects.filter(concerned, campaign=lemma.campaign_id)
    return revisions.defer("before", "after")


class Lineage:
    """Replays a lemma's revisions on an answer. None stands for an answer with no meaning left."""

    def __init__(self, revisions: Iterable[Revision]) -> None:
        self.revisions = list(revisions)
        self._versions = [0, *(revision.number for revision in self.revisions)]
        self._last_labels = [revision.last_label_id for revision in self.revisions]
        self._last_decisions = [revision.last_decision_id for revision in self.revisions]
        self._only_items = {
            revision.number: set(revision.only_items)
            for revision in self.revisions
            if revision.only_items is not None
        }

    def moves_since(self, version: int) -> list[Revision]:
        """The later revisions that changed the campaign's inventory for another."""
        return [r for r in self.revisions if r.lemma_id is None and r.number > version]

    def of_key(self, key: str, version: int) -> str | None:
        return self._replay(key, version, stored=self._versions[-1], item_id=0)

    def of_label(self, label: Label) -> str | None:
        """`label` is as its author gave it, not a carried one."""
        stored, seen = self._versions_of(label)
        return self._replay(label.answer, seen, stored, label.item_id)

    def of_decision(self, decision: Decision) -> list[str] | None:
        """`decision` is as it was taken. It has no meaning left if one of its answers has none."""
        stored = self._versions[bisect_left(self._last_decisions, decision.pk)]
        keys = [self._replay(key, stored, stored, decision.item_id) for key in decision.answers]
        return None if None in keys else list(dict.fromkeys(filter(None, keys)))

    def of_suggestion(self, label: Label) -> list[dict[str, Any]] | None:
        """The ranking that the label's author saw, in today's keys and in the order shown."""
        seen = self._versions_of(label)[1]
        shares: dict[str, float] = {}
        for ranked in label.shown or ():
            # A sense that is gone keeps its place, under a key that no answer can equal.
            key = self.of_key(ranked["key"], seen) or f"~{ranked['key']}"
            shares[key] = shares.get(key, 0) + ranked["probability"]
        return [{"key": key, "probability": share} for key, share in shares.items()] or None

    def _versions_of(self, label: Label) -> tuple[int, int]:
        """The version under which the label was stored, and the one that its author saw."""
        stored = self._versions[bisect_left(self._last_labels, label.pk)]
        return stored, stored if label.senses_version is None else label.senses_version

    def _replay(self, answer: str, seen: int, stored: int, item_id: int) -> str | None:
        key: str | None = answer
        earlier: dict[int | None, str | None] = {}
        for revision in self.revisions:
            if revision.number <= seen:
                continue
            if revision.undoes_id and revision.undoes_id in earlier:
                key = earlier[revision.undoes_id]
                continue
            earlier[revision.pk] = key
            only = self._only_items.get(revision.number)
            if only is None or (item_id in only and stored < revision.number):
                key = revision.successors.get(key, key)
        return key
