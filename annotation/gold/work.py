"""Reading the comments, times and suggestions that go with a campaign's sentences."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from annotation.exports import GoldSentence, Reason
from annotation.exports.target import joined_keys
from annotation.exports.work import ItemWork, LabelWork, RulingWork
from annotation.gold.items import pseudonym
from annotation.models import Assignment, Campaign, Claim, Item, Label, Ruling
from annotation.models.items import AssignmentQuerySet
from core.bulk import batched

_SENTENCES_A_QUERY = 500
_SAID = "unsure", "comment", "proposed_gloss", "milliseconds"

_Names = Callable[[int], str]


def add_work(campaign: Campaign, sentences: Iterable[GoldSentence]) -> Iterator[GoldSentence]:
    """Add the work done on each item that is not withheld."""
    annotator = cache(partial(pseudonym, campaign))
    adjudicator = cache(partial(pseudonym, campaign, role="adjudicator"))
    for batch in batched(sentences, _SENTENCES_A_QUERY):
        keys = _shown_keys(batch)
        items = Item.objects.regular().filter(campaign=campaign, key__in=keys)
        rows = list(items.values_list("pk", "key", "suggestions", "control"))
        ids = [row[0] for row in rows]
        labels, rulings = _labels(ids, annotator), _rulings(ids, adjudicator)
        work = {
            key: ItemWork(key, mode or campaign.suggestions, control, labels[pk], rulings[pk])
            for pk, key, mode, control in rows
            if labels[pk] or rulings[pk]
        }
        for sentence in batch:
            yield sentence._replace(
                work=tuple(work[i.key] for i in sentence.items if i.key in work)
            )


def _shown_keys(sentences: Iterable[GoldSentence]) -> list[str]:
    return [i.key for each in sentences for i in each.items if i.left_out != Reason.WITHHELD]


def _labels(item_ids: Sequence[int], name: _Names) -> dict[int, tuple[LabelWork, ...]]:
    """A person's labels come in the order in which they were given."""
    slots = Assignment.objects.filter(item__in=item_ids)
    blind, current = _standing(slots, "blind_label"), _standing(slots, "label")
    sent_back = set(slots.filter(unblinded=True).values_list("item", "blind_label__annotator"))
    claims = Claim.objects.filter(assignment__item__in=item_ids).exclude(prediction="")
    guesses = claims.values_list("assignment__item", "annotator", "prediction")
    predicted = {(item, author): key for item, author, key in guesses}
    given = Label.objects.filter(item__in=item_ids, carried_from=None).order_by("pk")
    rows = given.values_list("pk", "item", "annotator", "answer", "origin", "shown", *_SAID)
    found: dict[int, tuple[LabelWork, ...]] = defaultdict(tuple)
    for pk, item, author, answer, origin, shown, *said in sorted(rows, key=lambda r: name(r[2])):
        (as_blind, carried), (as_current, also) = blind[pk], current[pk]
        standing = as_blind, as_current, carried or also, (item, author) in sent_back
        ranking = json.dumps(shown, ensure_ascii=False, sort_keys=True) if shown else ""
        model = shown[0]["key"] if shown else predicted.get((item, author), "")
        label = LabelWork._make((name(author), answer, origin, *standing, *said, ranking, model))
        found[item] += (label,)
    return found


def _standing(slots: AssignmentQuerySet, field: str) -> dict[int, tuple[str, bool]]:
    """By the id of a label as it was given: its answer today, and whether it was carried over."""
    rows = slots.values_list(field, f"{field}__carried_from", f"{field}__answer")
    found = {original or pk: (answer, bool(original)) for pk, original, answer in rows}
    return defaultdict(lambda: ("", False), found)


def _rulings(item_ids: Sequence[int], name: _Names) -> dict[int, tuple[RulingWork, ...]]:
    rulings = Ruling.objects.filter(item__in=item_ids, late=False).order_by("pk")
    rows = rulings.values_list("item", "adjudicator", "action", "answers", "reason")
    found: dict[int, tuple[RulingWork, ...]] = defaultdict(tuple)
    for item, author, action, answers, reason in rows:
        found[item] += (RulingWork(name(author), action, joined_keys(answers), reason),)
    return found
