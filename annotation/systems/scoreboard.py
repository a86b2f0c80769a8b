"""Every system's scores, beside the baselines and the annotators."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation.models import Decision, Label, System
from annotation.systems.scores import Case, Scores, compare, score, unscored
from annotation.systems.sheet import Sheet
from annotation.systems.storing import unknown_system

BASELINES = {
    "first_sense": gettext_lazy("First sense"),
    "most_frequent_sense": gettext_lazy("Most frequent sense"),
    "annotators": gettext_lazy("Annotators"),
}


def scoreboard(sheet: Sheet, against: str = "") -> dict[str, Any]:
    """Systems come best first. Each is tested against `against`, by default the best of them."""
    systems = list(sheet.campaign.systems.all())
    columns = {system.name: sheet.column(system) for system in systems}
    figures = {s.name: _figures(sheet, s, *columns[s.name]) for s in systems}
    ranked = sorted(figures, key=lambda name: -(figures[name]["f1"]["value"] or 0))
    guesses = {"first_sense": _first_senses(sheet), "most_frequent_sense": _commonest(sheet)}
    rivals = guesses | {name: column.cases for name, column in columns.items()}
    no_order = _("The senses were taken from the gold's answers, so they have no order.")
    return {
        "campaign": sheet.campaign.name,
        "release": sheet.release.name if sheet.release else None,
        "items": len(sheet.rows),
        "left_out": dict(sheet.left_out),
        "hidden_lemmas": sheet.hidden_lemmas,
        "systems": {name: figures[name] for name in ranked},
        "baselines": {
            **{n: unscored(no_order) if c is None else score(c) for n, c in guesses.items()},
            "annotators": _annotators(sheet),
        },
        "comparisons": _comparisons(sheet, rivals, ranked, against),
        "warnings": _warnings(sheet, [name for name in ranked if figures[name]["suggested"]]),
    }


def _baseline(sheet: Sheet, available: Collection[str]) -> str:
    """In running text most lemmas occur once or twice, so their commonest sense is the gold."""
    campaign = sheet.campaign
    if campaign.by_text and not campaign.tagsets and "first_sense" in available:
        return "first_sense"
    return "most_frequent_sense"


def _comparisons(
    sheet: Sheet, known: dict[str, list[Case] | None], ranked: list[str], against: str
) -> list[dict[str, Any]]:
    rivals = {name: cases for name, cases in known.items() if cases is not None}
    against = against or (ranked[0] if len(ranked) > 1 else _baseline(sheet, rivals))
    if against not in rivals:
        raise unknown_system(against, rivals)
    return [
        {"system": name, "against": against, **compare(rivals[name], rivals[against])}
        for name in ranked
        if name != against
    ]


def _figures(sheet: Sheet, system: System, cases: list[Case], outdated: int) -> dict[str, Any]:
    control = None
    if sheet.with_suggestions:
        unswayed = [case for row, case in zip(sheet.rows, cases, strict=True) if row.control]
        control = score(unswayed) if unswayed else unscored(_("No control item has gold."))
    suggested = sheet.with_suggestions and _was_shown(sheet, system)
    return {**score(cases), "outdated": outdated, "suggested": suggested, "control": control}


def _was_shown(sheet: Sheet, system: System) -> bool:
    """Whether a scored item was labelled under a suggestion since the system became a source."""
    if system.suggested_since is None:
        return False
    labels = Label.objects.filter(
        item__campaign=sheet.campaign,
        shown__isnull=False,
        carried_from=None,
        created_at__gte=system.suggested_since,
    )
    if sheet.release:
        labels = labels.filter(created_at__lte=sheet.release.created_at)
    return not {row.id for row in sheet.rows}.isdisjoint(labels.values_list("item", flat=True))


def _first_senses(sheet: Sheet) -> list[Case] | None:
    every = [sense for senses in sheet.senses.values() for sense in senses.values()]
    if every and all(sense.gloss and sense.key.endswith(sense.gloss) for sense in every):
        return None
    first = {lemma_id: tuple(senses)[:1] for lemma_id, senses in sheet.senses.items()}
    return sheet.cases([first.get(row.lemma.pk, ()) for row in sheet.rows])


def _commonest(sheet: Sheet) -> list[Case]:
    """It is counted on this very gold, so no system that ignores the sentence can do better."""
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for row in sheet.rows:
        counts[row.lemma.pk].update(row.gold.answers)
    commonest = {lemma_id: found.most_common(1)[0][0] for lemma_id, found in counts.items()}
    return sheet.cases([(commonest[row.lemma.pk],) for row in sheet.rows])


def _annotators(sheet: Sheet) -> Scores:
    """As if one of each item's annotators were drawn by lot. A lone label is its own gold."""
    blind = [tuple(label[2] for label in row.gold.labels if label[2]) for row in sheet.rows]
    cases = [case for case in sheet.cases(blind) if len(case.answers) > 1]
    return score(cases) if cases else unscored(_("No item that has gold has two blind labels."))


def _warnings(sheet: Sheet, suggested: list[str]) -> list[str]:
    swayed = _(
        "The answers of “%s” were suggested to those who made the gold, which flatters it. "
        "Quote its score on the control group."
    )
    warnings = [swayed % name for name in suggested]
    if sheet.with_suggestions and not suggested:
        warnings.append(
            _(
                "Those who made the gold were shown suggestions. For a system that is like the "
                "model behind them, quote the score on the control group."
            )
        )
    if automatic := sum(row.gold.decision == Decision.Kind.AUTOMATIC for row in sheet.rows):
        easy = _(
            "Words with one sense: %(automatic)d of the %(all)d items. They raise every score "
            "but that of the annotators, who did not label them."
        )
        warnings.append(easy % {"automatic": automatic, "all": len(sheet.rows)})
    if sheet.simulated:
        warnings.append(_("Some of these labels come from simulated annotators."))
    return warnings
