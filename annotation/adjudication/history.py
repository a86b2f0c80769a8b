"""What has happened to an item, and how to name the answers in such a record."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotation.answers import CORRECT, INCORRECT, MISSING_SENSE, OTHER_POS, expression_in
from annotation.models import Campaign, Decision, Item, Label, Ruling
from senses.models import Sense


class Act(NamedTuple):
    """`answers` are keys of the inventory that was in use at the time."""

    at: datetime
    who: str | None
    what: str
    answers: list[str]
    inventory_id: int | None
    note: str
    item_id: int | None = None


def label_act(label: Label, what: str, who: str | None) -> Act:
    inventory_id = label.sense.inventory_id if label.sense else None
    return Act(
        label.created_at, who, what, [label.answer], inventory_id, label.comment, label.item_id
    )


def ruling_act(ruling: Ruling) -> Act:
    what = ruling.get_action_display()
    if ruling.late:
        what = _("%s (arrived late, with no effect)") % what
    who = ruling.adjudicator.username
    said = ruling.answers, ruling.inventory_id, ruling.reason
    return Act(ruling.created_at, who, what, *said, ruling.item_id)


def decision_act(decision: Decision) -> Act:
    """For a decision that no adjudicator made; theirs are rulings."""
    what = decision.get_kind_display()
    said = decision.answers, decision.inventory_id, ""
    return Act(decision.created_at, None, what, *said, decision.item_id)


def item_history(campaign: Campaign, item: Item) -> list[Act]:
    """The last act first. First labels are left out: their times would tell who gave them."""
    acts = [ruling_act(ruling) for ruling in item.rulings.select_related("adjudicator")]
    acts += map(decision_act, item.decisions.exclude(kind=Decision.Kind.ADJUDICATED))
    labels = item.labels.exclude(origin=Label.Origin.REVISION).select_related("annotator", "sense")
    seen = set()
    for label in labels.order_by("pk"):
        if label.annotator_id in seen:
            who = label.annotator.username if campaign.named_annotators else None
            retracted = label.origin == Label.Origin.RETRACTED
            acts.append(
                label_act(label, _("Taken back") if retracted else _("Labelled again"), who)
            )
        seen.add(label.annotator_id)
    return sorted(acts, key=lambda act: act.at, reverse=True)


def answers_in_words(acts: Iterable[Act]) -> list[list[str]]:
    """Each act's answers as number and gloss, read in the inventory of its own time."""
    acts = list(acts)
    words = _words_of(acts)
    answers = {answer for act in acts for answer in act.answers}
    readings = list(filter(None, map(expression_in, answers)))
    senses = Sense.objects.filter(key__in={*answers, *(said.key for said in readings)})
    lemmas = {lemma for lemma, _pos in (*words.values(), *(said.word for said in readings))}
    rows = {
        pk: senses.of(pk).by_word(lemmas, "key", "number", "gloss")
        for pk in {act.inventory_id for act in acts if act.inventory_id}
    }
    special = {MISSING_SENSE: _("Missing sense"), OTHER_POS: _("Other part of speech")}
    special |= {CORRECT: _("Correct"), INCORRECT: _("Incorrect")}

    def in_words(act: Act, key: str) -> str:
        said = expression_in(key)
        word, key = (said.word, said.key) if said else (words.get(act.item_id or 0, ("", "")), key)
        listed = rows[act.inventory_id][word] if act.inventory_id else ()
        known = (row for row in listed if row[0] == key)
        name = special.get(key) or next(("{}. {}".format(*row[1:]) for row in known), key)
        return f"{said.lemma} · {name}" if said else name

    return [[in_words(act, key) for key in act.answers] for act in acts]


def _words_of(acts: list[Act]) -> dict[int, tuple[str, str]]:
    items = Item.objects.filter(pk__in={act.item_id for act in acts if act.answers})
    return {row[0]: row[1:] for row in items.values_list("pk", "lemma__lemma", "lemma__pos")}
