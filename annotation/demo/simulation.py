"""Simulated annotators, who do part of the demo so that every screen has something to show."""

import random
from datetime import timedelta

from django.utils import timezone

from annotation.accounts.users import find_or_create_account
from annotation.adjudication.decisions import Verdict, decide
from annotation.answers import MISSING_SENSE, SPECIAL_ANSWERS
from annotation.campaigns.members import add_member
from annotation.labelling.claims import claim_assignments
from annotation.labelling.labels import Answer, record_label
from annotation.models import Campaign, Item, Label, Membership, Role
from annotation.rules.slots import release_slots

# For each sentence, the `sense` that its author meant and an `alternative` reading.
Intentions = dict[str, dict[str, str]]

# The second leaves three verbs, on which each label of a visitor's settles or disputes an item.
_VERBS_LEFT = {
    "simulated-annotator-1": (),
    "simulated-annotator-2": ("arrêter", "compter", "gagner"),
}
_DISPUTES_DECIDED = 6
_SLIPS = 0.05
# One verb is made hard, so that the dashboard has trouble to point at.
_SLIPS_ON = {"filer": 0.4}
# Everyone misreads these, so that the sense lab has wrong gold to find.
_MISREAD = {
    "Ma grand-mère m’a appris à jouer aux dames.": "2",
    "Les travailleurs saisonniers relèvent d’un régime particulier.": "2",
}
_TAKES_ALTERNATIVE = 0.45
_TIME_AN_ITEM = timedelta(minutes=40)


def simulate_work(campaign: Campaign, intentions: Intentions) -> None:
    chance = random.Random(0)
    start = timezone.now() - len(intentions) * _TIME_AN_ITEM
    for name, verbs in _VERBS_LEFT.items():
        member = _join(campaign, name, Role.ANNOTATOR)
        slots = claim_assignments(member, len(intentions))
        release_slots(
            campaign.assignments.filter(annotator=member.user, item__lemma__lemma__in=verbs)
        )
        for done, slot in enumerate(s for s in slots if s.item.lemma.lemma not in verbs):
            answer = _answer(slot.item, intentions[_text(slot.item)], chance)
            receipt = record_label(annotator=member.user, assignment_id=slot.pk, answer=answer)
            # Spread over the last days, for the charts that follow a campaign through time.
            Label.objects.filter(pk=receipt.label.pk).update(
                created_at=start + done * _TIME_AN_ITEM
            )
    judge = _join(campaign, "simulated-adjudicator", Role.ADJUDICATOR).user
    disputes = campaign.items.filter(status=Item.Status.DISPUTED).order_by("rank")
    for item in disputes[:_DISPUTES_DECIDED]:
        verdict = Verdict(answers=(_key(item, intentions[_text(item)]["sense"]),))
        decide(adjudicator=judge, item_id=item.pk, verdict=verdict)


def _join(campaign: Campaign, name: str, role: Role) -> Membership:
    return add_member(campaign, find_or_create_account(name)[0], role, actor=None)


def _text(item: Item) -> str:
    return item.occurrence.sentence.text


def _key(item: Item, number: str) -> str:
    return number if number in SPECIAL_ANSWERS else item.lemma.senses().get(number=number).key


def _answer(item: Item, intention: dict[str, str], chance: random.Random) -> Answer:
    number = intention["sense"]
    if _text(item) in _MISREAD:
        number = _MISREAD[_text(item)]
    elif chance.random() < _SLIPS_ON.get(item.lemma.lemma, _SLIPS):
        number = chance.choice([sense.number for sense in item.lemma.senses()])
    elif intention["alternative"] and chance.random() < _TAKES_ALTERNATIVE:
        number = intention["alternative"]
    hesitates = bool(intention["alternative"]) and chance.random() < 0.5
    return Answer(
        _key(item, number),
        unsure=hesitates,
        comment="Simulated comment: two readings seem possible." if hesitates else "",
        proposed_gloss="Simulated proposal for a new sense." if number == MISSING_SENSE else "",
        milliseconds=round(chance.lognormvariate(9.4 if hesitates else 8.6, 0.4)),
        origin=Label.Origin.SIMULATED,
    )
