"""Where a system goes wrong, and where systems agree that the gold does."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from annotation.adjudication.referring import refer_gold
from annotation.models import CampaignLemma, Membership, System
from annotation.systems.scores import Case, sense_tallies
from annotation.systems.sheet import Row, Sheet, sheet_for
from annotation.systems.storing import as_given

Outcome = tuple[Row, Case]


class LemmaErrors(NamedTuple):
    """`wrong` are the answered items that earn less than full credit."""

    lemma: CampaignLemma
    outcomes: list[Outcome]
    wrong: list[Outcome]
    unanswered: int
    recall: float


class SenseErrors(NamedTuple):
    """`taken_for` counts the wrong answers on the items whose gold it is, commonest first."""

    key: str
    items: int
    wrong: int
    f1: float
    taken_for: list[tuple[str, int]]


class Challenge(NamedTuple):
    """An answer that `systems` share against the gold, out of `answering` systems."""

    row: Row
    answer: str
    systems: list[str]
    answering: int


def errors_by_lemma(sheet: Sheet, system: System) -> list[LemmaErrors]:
    """Those with the most errors first."""
    grouped: dict[CampaignLemma, list[Outcome]] = defaultdict(list)
    for row, case in zip(sheet.rows, sheet.column(system).cases, strict=True):
        grouped[row.lemma].append((row, case))
    lemmas = (
        LemmaErrors(
            lemma,
            outcomes,
            wrong=[(row, case) for row, case in outcomes if case.answers and case.credit < 1],
            unanswered=sum(not case.answers for _row, case in outcomes),
            recall=sum(case.credit for _row, case in outcomes) / len(outcomes),
        )
        for lemma, outcomes in grouped.items()
    )
    return sorted(lemmas, key=lambda found: (-len(found.wrong), -found.unanswered, found.lemma.pk))


def errors_by_sense(errors: LemmaErrors) -> list[SenseErrors]:
    cases = [case for _row, case in errors.outcomes]
    items = Counter(key for case in cases for key in case.gold)
    wrong: dict[str, list[Case]] = defaultdict(list)
    for _row, case in errors.wrong:
        for key in case.gold:
            wrong[key].append(case)
    senses = (
        SenseErrors(key, items[key], len(wrong[key]), tally.f1, _wrong_answers(wrong[key]))
        for (_lemma, key), tally in sense_tallies(cases).items()
        if tally.is_attested
    )
    return sorted(senses, key=lambda sense: (-sense.wrong, -sense.items, sense.key))


def error_report(sheet: Sheet, system: System) -> dict[str, Any]:
    """All of it by lemma, for a script."""
    return {
        errors.lemma.name: {
            "items": len(errors.outcomes),
            "unanswered": errors.unanswered,
            "recall": errors.recall,
            "senses": {
                sense.key: {"items": sense.items, "wrong": sense.wrong, "f1": sense.f1}
                for sense in errors_by_sense(errors)
            },
            "wrong": [_sentence(row, case) for row, case in errors.wrong],
        }
        for errors in errors_by_lemma(sheet, system)
    }


def challenges(sheet: Sheet) -> list[Challenge]:
    """Two systems or more, and most of those that answered, give one sense that is not gold."""
    columns = {system.name: sheet.column(system).cases for system in sheet.campaign.systems.all()}
    found = []
    for index, row in enumerate(sheet.rows):
        given = {name: keys for name, cases in columns.items() if (keys := cases[index].answers)}
        for (answer, *others), count in Counter(map(tuple, given.values())).most_common(1):
            is_rival = answer in sheet.senses[row.lemma.pk] and answer not in row.gold.answers
            if is_rival and not others and count > max(1, len(given) / 2):
                names = [name for name, keys in given.items() if keys == (answer,)]
                found.append(Challenge(row, answer, names, len(given)))
    return sorted(found, key=lambda each: (-len(each.systems), each.answering, each.row.id))


def refer_challenged(member: Membership, item_ids: Collection[int]) -> int:
    """Put those of the items that are still challenged in the pile to review, and count them."""
    by_lemma = defaultdict(list)
    for challenge in challenges(sheet_for(member)):
        if challenge.row.id in item_ids:
            by_lemma[challenge.row.lemma].append(challenge.row.id)
    return sum(refer_gold(member, lemma, ids) for lemma, ids in by_lemma.items())


def _wrong_answers(cases: Iterable[Case]) -> list[tuple[str, int]]:
    return Counter(key for c in cases for key in c.answers if key not in c.gold).most_common()


def _sentence(row: Row, case: Case) -> dict[str, Any]:
    place = {"text": row.text, "start": row.gold.start, "end": row.gold.end}
    answers = {"gold": list(case.gold), "answers": as_given(case.answers)}
    return {"occurrence": row.gold.key, **place, **answers}
