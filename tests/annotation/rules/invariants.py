"""What must hold of a campaign at every moment, said without the rules' own queries."""

import io
from collections import defaultdict

from django.db import transaction

from annotation.adjudication.queue import Pile, pile_items
from annotation.adjudication.votes import votes_on
from annotation.answers import MISSING_SENSE, expression_in
from annotation.campaigns.lifecycle import set_archived
from annotation.exports import Options
from annotation.gold.exporting import Export, export_to_archive
from annotation.labelling.claims import claim_assignments
from annotation.models import (
    Assignment,
    Campaign,
    Claim,
    Decision,
    Flag,
    Item,
    Label,
    Prediction,
    Ruling,
    WithdrawnLabel,
)
from annotation.reports.study import campaign_study
from annotation.rules.policies import visible_items, visible_lemmas
from annotation.suggestions.dossiers import lemma_dossier
from core.errors import PolysemeError
from senses.models import Entry, Inventory, Sense


def snapshot(campaign):
    """All that a refused or repeated write must leave alone."""
    tables = [
        Campaign.objects.filter(pk=campaign.pk),
        campaign.items,
        campaign.assignments,
        campaign.revisions,
        campaign.systems,
        Prediction.objects.filter(system__campaign=campaign),
        Claim.objects.filter(assignment__campaign=campaign),
        *(m.objects.filter(item__campaign=campaign) for m in (Label, Decision, Ruling, Flag)),
    ]
    return [list(table.order_by("pk").values_list()) for table in tables]


def products(campaign, formats=("jsonl",)):
    """The gold, the agreement and the exports' bytes: all that a system must leave alone."""
    units, exports = campaign.units.all(), []
    for name in formats:
        export, file = Export(campaign, units, None, Options(name, with_labels=True)), io.BytesIO()
        try:
            export_to_archive(export, file)
        except PolysemeError as no_gold:
            file.write(str(no_gold).encode())
        exports.append(file.getvalue())
    work = [
        list(rows.order_by("pk").values_list()) for rows in (campaign.items, campaign.assignments)
    ]
    return work, campaign_study(campaign, units).report(), exports


def assert_sizes_are_noted(inventories, corpora):
    for inventory in inventories:
        lemmas = set(Entry.objects.of(inventory.pk).values_list("lemma"))
        senses = Sense.objects.offered(inventory.pk)
        assert (inventory.lemma_count, inventory.sense_count) == (len(lemmas), senses.count())
    for corpus in corpora:
        found = corpus.sentences.count(), corpus.occurrences.count()
        assert (corpus.sentence_count, corpus.occurrence_count) == found


class Inspector:
    def __init__(self, world):
        self._world = world
        self._answers = set()
        self._slot_counts = {}

    def check(self):
        self._campaign = campaign = self._world.campaign
        self._items = list(
            campaign.items.select_related("decision", "lemma", "occurrence__sentence")
        )
        self._slots = defaultdict(list)
        slots = Assignment.objects.filter(campaign=campaign)
        for slot in slots.select_related("label__sense", "blind_label"):
            self._slots[slot.item_id].append(slot)
        self._labels = list(Label._base_manager.filter(item__campaign=campaign))
        self._lemmas = list(campaign.lemmas.all())
        self._members = list(campaign.members.prefetch_related("finished_units"))
        self._nothing_is_lost()
        assert_sizes_are_noted(Inventory.objects.filter(pk=campaign.inventory_id), ())
        self._those_who_label_are_blind()
        self._suggestions_rest_on_two_people()
        votes = votes_on(campaign, self._items)
        offered = {lemma.pk: {sense.key for sense in lemma.senses()} for lemma in self._lemmas}
        for item in self._items:
            self._each_person_has_one_vote(item, votes[item.pk])
            self._answers_are_on_offer(item, votes[item.pk], offered[item.lemma_id])
            self._status_follows_labels(item)
            self._only_a_lone_sense_is_automatic(item, offered[item.lemma_id])
        self._nothing_is_stuck()

    def _may_label(self, member, item):
        finished = item.unit_id in [unit.pk for unit in member.finished_units.all()]
        return member.is_annotator and self._campaign.status != "closed" and not finished

    def _nothing_is_lost(self):
        decisions = Decision.objects.filter(item__campaign=self._campaign)
        answers = {
            (label.pk, label.item_id, label.annotator_id, label.answer) for label in self._labels
        }
        answers |= {(d.pk, d.item_id, d.kind, *d.answers) for d in decisions}
        assert self._answers <= answers
        self._answers = answers

    def _those_who_label_are_blind(self):
        for member in self._members:
            seen, whole = set(visible_items(member)), set(visible_lemmas(member))
            seen |= {item for item in self._items if item.lemma in whole}
            assert not any(self._may_label(member, item) for item in seen)

    def _suggestions_rest_on_two_people(self):
        backed = {
            item.occurrence.sentence.text
            for item in self._items
            if item.decision and (item.decision.adjudicator_id or len(self._slots[item.pk]) > 1)
        }
        for lemma in self._lemmas:
            taught = {label.target.text for label in lemma_dossier(lemma).labels}
            assert taught <= backed, "a lone label teaches"

    def _each_person_has_one_vote(self, item, votes):
        slots = self._slots[item.pk]
        origins = {label.origin for label in self._labels if label.item_id == item.pk}
        if origins and "imported" not in origins:
            assert len(slots) == self._slot_counts.setdefault(item.pk, len(slots))
        blind = [slot.blind_label.annotator_id for slot in slots if slot.blind_label]
        for authors in (blind, [vote.label.annotator_id for vote in votes]):
            assert len(set(authors)) == len(authors)
        for slot in (slot for slot in slots if slot.label):
            assert (slot.label.annotator_id, slot.label.item_id) == (slot.annotator_id, item.pk)
            assert slot.returned_label_id is None
            assert not any(label and label.undone for label in (slot.label, slot.blind_label))
            # A first choice whose sense is gone is not replaced by one made after a suggestion.
            gone = WithdrawnLabel.objects.filter(
                item=item, blind_label__annotator=slot.annotator_id
            )
            assert slot.blind_label or slot.unblinded or gone.exists()
            assert (slot.blind_label or slot.label).annotator_id == slot.annotator_id

    def _answers_are_on_offer(self, item, votes, offered):
        slots = self._slots[item.pk]
        offered = offered | self._readings(item)
        assert {vote.label.answer for vote in votes} <= offered, "a label has no meaning"
        assert {slot.blind_label.answer for slot in slots if slot.blind_label} <= offered
        labels = [slot.label for slot in slots if slot.label and slot.label.sense]
        here = Sense.objects.of(self._campaign.inventory_id)
        senses = {label.sense_id for label in labels}
        assert here.filter(pk__in=senses).count() == len(senses), "a label names a former sense"
        for label in labels:
            self._an_undrawn_expression_keeps_its_gloss(label)
        if item.decision:
            assert set(item.decision.answers) <= offered, "gold has no meaning"
            assert item.decision.inventory_id == self._campaign.inventory_id, "gold is elsewhere"

    def _readings(self, item):
        """Every answer on the extents that its labels and decisions have named."""
        said = [label.answer for label in self._labels if label.item_id == item.pk]
        said += item.decision.answers if item.decision else []
        senses = Sense.objects.offered(self._campaign.inventory_id)
        return {
            each.with_key(key)
            for each in set(filter(None, map(expression_in, said)))
            for key in [
                *senses.filter(entry__lemma=each.lemma).values_list("key", flat=True),
                MISSING_SENSE,
            ]
        }

    def _an_undrawn_expression_keeps_its_gloss(self, label):
        if said := expression_in(label.answer):
            assert (said.lemma, said.key) == (label.sense.entry.lemma, label.sense.key)
            if label.carried_from and said.lemma not in [each.lemma for each in self._lemmas]:
                assert label.sense.gloss == label.carried_from.sense.gloss, (
                    "a label changed meaning"
                )

    def _status_follows_labels(self, item):
        answers = {slot.label and slot.label.answer for slot in self._slots[item.pk]}
        if item.status == Item.Status.OPEN:
            assert None in answers
        elif item.status == Item.Status.DISPUTED:
            # Labels that an adjudicator overruled do not turn into gold by themselves.
            assert len(answers) > 1 or item.rulings.exists()
        elif item.decision and item.decision.kind == Decision.Kind.UNANIMOUS:
            assert answers == set(item.decision.answers)

    def _only_a_lone_sense_is_automatic(self, item, offered):
        is_due = self._campaign.by_text and len(offered) == 1
        if item.decision and item.decision.kind == Decision.Kind.AUTOMATIC:
            assert is_due, "a word with several senses is automatic"
            assert not self._slots[item.pk]
        elif is_due and item.status == Item.Status.OPEN:
            claims = Claim.objects.filter(assignment__item=item)
            assert claims or item.labels.all() or item.rulings.all(), "nobody objected"

    def _within_reach(self, member):
        """The ids of the items that claims would bring. A passage comes once the last is left."""
        dealt = claim_assignments(member, 50)
        if not dealt or not self._campaign.by_text:
            return {slot.item_id for slot in dealt}
        places = [(slot.item.unit_id, slot.item.occurrence.sentence.position) for slot in dealt]
        assert places == sorted(places)
        member.user.claims.filter(assignment__in=dealt).update(skipped=True)
        return {slot.item_id for slot in dealt} | self._within_reach(member)

    def _nothing_is_stuck(self):
        able = {
            (member.user_id, item.pk)
            for member in self._members
            for item in self._items
            if self._may_label(member, item)
        }
        for item in self._items:
            holders = {
                s.annotator_id for s in self._slots[item.pk] if s.annotator_id and not s.label
            }
            if self._campaign.status != "closed":
                assert {(user, item.pk) for user in holders} <= able, "held in vain"
        left = {item.pk for item in self._items if item.status in ("open", "disputed")}
        for member in (member for member in self._members if member.is_annotator):
            with transaction.atomic():
                if self._campaign.archived_from:
                    set_archived(self._campaign, archived=False, actor=None)
                    member.refresh_from_db()
                left -= self._within_reach(member) if left else set()
                transaction.set_rollback(True)
        judge = next(member for member in self._members if member.is_adjudicator)
        for pile in Pile.values:
            if left:
                left -= set(pile_items(judge, pile).values_list("pk", flat=True))
        assert not left, "an item is stuck"
