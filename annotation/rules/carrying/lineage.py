"""What an answer given at some time means today."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cache, partial
from typing import Any

from django.db.models import Q, QuerySet

from annotation.answers import ExtentAnswer, expression_in
from annotation.models import Campaign, CampaignLemma, Decision, Label, Revision
from core.lemmas import Word

_Fates = dict[str, str | None]


def revisions_of(lemma: CampaignLemma) -> QuerySet[Revision]:
    """The revisions that concern the lemma, oldest first."""
    concerned = Q(lemma__in=lemma.peers()) | Q(lemma=None)
    revisions = Revision.objects.filter(concerned, campaign=lemma.campaign_id)
    return revisions.defer("before", "after")


def lineage_of(lemma: CampaignLemma) -> "Lineage":
    """The lemma may be an expression for which the campaign has no row."""
    of_word = word_lineages(lemma.campaign)
    return (
        Lineage(revisions_of(lemma), of_word) if lemma.pk else of_word(Word(lemma.lemma, lemma.pos))
    )


def word_lineages(
    campaign: Campaign, drafts: Sequence[Revision] = ()
) -> Callable[[Word], "Lineage"]:
    """For the expressions that answers name. `drafts` are revisions that are not yet saved."""
    return cache(partial(_word_lineage, campaign, drafts))


def _word_lineage(campaign: Campaign, drafts: Sequence[Revision], word: Word) -> "Lineage":
    own = Q(lemma__pos=word.pos) & (
        Q() if word.pos in campaign.tagsets else Q(lemma__lemma=word.lemma)
    )
    stored = campaign.revisions.filter(own | Q(lemma=None)).defer("before", "after")
    new = (d for d in drafts if not d.lemma or d.lemma.listed_as == campaign.listed_as(*word))
    revisions = [copy(revision) for revision in (*stored, *new)]
    for revision in revisions:
        revision.successors = _fates_for(word, revision.successors)
        revision.predecessors = _fates_for(word, revision.predecessors)
    return Lineage(revisions)


def _fates_for(word: Word, fates: _Fates) -> _Fates:
    """A move names an expression's sense in full, where it does not go the way of its key."""
    name = ExtentAnswer(*word, (), "").answer
    return fates | {key.removeprefix(name): fates[key] for key in fates if key.startswith(name)}


class Lineage:
    """Replays a lemma's revisions on an answer. None stands for an answer with no meaning left.

    An answer that names an expression follows that one's revisions, which `of_word` gives.
    """

    def __init__(
        self, revisions: Iterable[Revision], of_word: Callable[[Word], "Lineage"] | None = None
    ) -> None:
        self.revisions, self._of_word = list(revisions), of_word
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
        return self._follow(label.answer, lambda line, key: line._of_labelled(label, key))

    def of_decision(self, decision: Decision) -> list[str] | None:
        """`decision` is as it was taken. It has no meaning left if one of its answers has none."""
        keys = [
            self._follow(answer, lambda line, key: line._of_decided(decision, key))
            for answer in decision.answers
        ]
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

    def _follow(self, answer: str, replay: Callable[["Lineage", str], str | None]) -> str | None:
        if self._of_word and (said := expression_in(answer)):
            return said.with_key(replay(self._of_word(said.word), said.key))
        return replay(self, answer)

    def _of_labelled(self, label: Label, key: str) -> str | None:
        stored, seen = self._versions_of(label)
        return self._replay(key, seen, stored, label.item_id)

    def _of_decided(self, decision: Decision, key: str) -> str | None:
        stored = self._versions[bisect_left(self._last_decisions, decision.pk)]
        return self._replay(key, stored, stored, decision.item_id)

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
