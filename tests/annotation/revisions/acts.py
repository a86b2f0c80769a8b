"""Shorthand for revising as the manager, and for reading the result."""

from annotation.models import Assignment, Item
from annotation.revisions.applying import apply_revision, preview_revision
from annotation.revisions.drafting import draft_merge, draft_split
from annotation.revisions.moving import draft_move
from annotation.revisions.undoing import draft_undo
from senses.formats.records import EntryRecord, SenseRecord
from senses.importing import store_inventory
from senses.models import Inventory
from tests.builders import claim, key, label, member


def juger(number):
    return key("juger", number)


class Manager:
    """Each act is previewed first, and must then do what the preview said."""

    def __init__(self, campaign, user):
        self._campaign, self._user = campaign, user

    @property
    def member(self):
        return member(self._campaign, self._user)

    @property
    def lemma(self):
        return self.member.campaign.lemmas.get(name="juger")

    def apply(self, draft):
        foreseen = preview_revision(self.member, draft)
        revision = apply_revision(self.member, draft)
        assert foreseen is None or revision.effect == foreseen
        self._campaign.refresh_from_db()
        return revision

    def revise(self, drafter, *arguments, **options):
        return self.apply(drafter(self.lemma, *arguments, **options))

    def merge(self, *numbers):
        return self.revise(draft_merge, [juger(n) for n in numbers])

    def split(self, number):
        return self.revise(draft_split, juger(number), [("Une part.", ()), ("L'autre.", ())])

    def move(self, target, choices=None):
        return self.apply(draft_move(self.member.campaign, target, choices or {}))

    def undo(self, revision):
        return self.apply(draft_undo(self.member.campaign.revisions.get(pk=revision.pk)))

    def offered(self):
        return [(sense.number, sense.gloss) for sense in self.lemma.senses()]


def newer_dump(order=(4, 1, 2, 3), name="newer", aboutir=(1, 2, 3), others=None):
    """The fixture's dictionary with its senses in another order, and so under other keys."""

    def entry(lemma, numbers):
        senses = (
            SenseRecord(key(lemma, n), str(n), old if isinstance(old, str) else gloss(old, lemma))
            for n, old in enumerate(numbers, start=1)
        )
        return EntryRecord(lemma, "VERB", tuple(senses), language="fr")

    entries = [entry("aboutir", aboutir), entry("juger", order)]
    entries += [entry(*pair) for pair in (others or {}).items()]
    return store_inventory(Inventory(name=name), [entry for entry in entries if entry.senses])


def gloss(number, lemma="juger"):
    return f"Sens {number} de {lemma}."


def items_of(campaign, lemma="juger"):
    return list(Item.objects.filter(campaign=campaign, lemma__name=lemma).order_by("rank"))


def answer_juger(campaign, user, answers, **details):
    """Give these answers to the first items of juger, and return the slots."""
    slots = [slot for slot in claim(campaign, user, 100) if slot.item.lemma.name == "juger"]
    for slot, answer in zip(slots, answers, strict=False):
        label(user, slot, answer, **details)
    return slots


def said(campaign, user, field="label"):
    """What each of the person's slots on juger holds: a gloss, a special answer or None."""
    slots = Assignment.objects.filter(campaign=campaign, annotator=user, item__lemma__name="juger")
    labels = [
        getattr(slot, field) for slot in slots.select_related(f"{field}__sense").order_by("rank")
    ]
    return [label and (label.sense.gloss if label.sense else label.answer) for label in labels]


def gold(campaign):
    """For each item of juger, its gold glosses, or else its status."""
    glosses = dict(campaign.inventory.senses.values_list("key", "gloss"))
    return [
        " + ".join(glosses.get(a, a) for a in item.decision.answers)
        if item.decision
        else item.status
        for item in items_of(campaign)
    ]


def awaited(campaign, user):
    return [slot for slot in claim(campaign, user, 100) if slot.item.lemma.name == "juger"]
