"""Changing a campaign's senses as a draft says, and carrying its items over, a batch at a time."""

from collections import Counter
from copy import copy
from functools import cached_property

from django.db.models import Max, QuerySet

from annotation.campaigns.lifecycle import require_same_senses
from annotation.models import Campaign, CampaignLemma, Decision, Item, Label, Revision
from annotation.revisions.expressions import host_lemmas
from annotation.rules.automatic import follow_senses
from annotation.rules.carrying.copies import point_at_copy
from annotation.rules.carrying.plan import Plan
from annotation.rules.carrying.scope import Scope
from core.bulk import batched
from senses.editing import ListedSense, Senses
from senses.models import Sense
from senses.revising import reserve_senses, write_senses


def revised_lemmas(revision: Revision) -> QuerySet[CampaignLemma]:
    return revision.lemma.peers() if revision.lemma else revision.campaign.lemmas.all()


def touched_lemmas(revision: Revision) -> QuerySet[CampaignLemma]:
    """With those whose targets may have been labelled as part of the revised expression."""
    lemmas, hosts = revised_lemmas(revision), host_lemmas(revision.lemma) if revision.lemma else []
    return lemmas | revision.campaign.lemmas.filter(pk__in=hosts) if hosts else lemmas


def target_of(draft: Revision) -> int:
    """The inventory that the campaign will use, or a copy of it."""
    moved = None if draft.lemma_id else draft.after["inventory_id"]
    return int(draft.copy_id or moved or draft.campaign.inventory_id)


class Carrying:
    """`item_ids`, `prepare` and `carry` are for `rules.long_acts.at_once`."""

    def __init__(self, draft: Revision) -> None:
        self._draft, self._former = draft, draft.campaign.inventory
        self._reserved: list[int] = []
        self._is_in_force = False

    def item_ids(self) -> list[int]:
        items = Item.objects.filter(lemma__in=touched_lemmas(self._draft))
        return list(items.order_by("pk").values_list("pk", flat=True))

    def foreseen(self) -> Counter[str]:
        self._mark_time()
        plans = (self._plan(self._draft.campaign, ids) for ids in batched(self.item_ids()))
        return Counter(name for plan in plans for _item, name in plan.effects)

    def prepare(self, campaign: Campaign) -> None:
        """Give the new senses their ids, for rehearsed labels to name."""
        draft = self._draft
        require_same_senses(campaign, draft.number - 1)
        if draft.lemma and (senses := self._new_senses()) is not None:
            self._reserved = reserve_senses(target_of(draft), draft.lemma.listed_as, senses)
            if not draft.copy:
                point_at_copy(campaign, self._former, draft.lemma.listed_as)

    def give_up(self) -> None:
        # Someone else's revision may have taken the same key meanwhile.
        if self._draft.campaign.senses_version < self._draft.number:
            Sense.objects.filter(pk__in=self._reserved, retired=True).delete()

    def put_in_force(self) -> None:
        """Change the senses for good. Carry every item over next."""
        self._draft.previous_inventory = self._former
        self._change_senses(self._draft.campaign)
        self._is_in_force = True

    def carry(self, campaign: Campaign, item_ids: list[int]) -> list[tuple[int, str]]:
        """`campaign` is as it was before the draft."""
        require_same_senses(campaign, self._draft.number - 1)
        revised = self._draft.campaign
        if not self._is_in_force:
            self._change_senses(revised := copy(campaign), item_ids)
        plan = self._plan(revised, item_ids)
        plan.write()
        lemmas = revised_lemmas(self._draft)
        follow_senses(revised, Item.objects.filter(pk__in=item_ids, lemma__in=lemmas))
        return plan.effects

    def _change_senses(self, campaign: Campaign, item_ids: list[int] | None = None) -> None:
        draft = self._draft
        campaign.inventory_id, campaign.senses_version = target_of(draft), draft.number
        campaign.save(update_fields=["inventory", "senses_version"])
        if draft.lemma and (senses := self._new_senses()) is not None:
            write_senses(campaign.inventory_id, draft.lemma.listed_as, senses)
            point_at_copy(campaign, self._former, draft.lemma.listed_as, item_ids)
        self._mark_time()

    def _new_senses(self) -> Senses | None:
        before, after = self._draft.before["senses"], self._draft.after["senses"]
        return None if before == after else list(map(ListedSense.from_json, after))

    def _mark_time(self) -> None:
        self._draft.last_label_id = Label.objects.aggregate(last=Max("pk"))["last"] or 0
        self._draft.last_decision_id = Decision.objects.aggregate(last=Max("pk"))["last"] or 0

    def _plan(self, campaign: Campaign, item_ids: list[int]) -> Plan:
        items = Item.objects.filter(pk__in=item_ids)
        return Plan(Scope(campaign, items, self._revisions, target_of(self._draft)))

    @cached_property
    def _revisions(self) -> list[Revision]:
        return [*self._draft.campaign.revisions.defer("before", "after"), self._draft]
