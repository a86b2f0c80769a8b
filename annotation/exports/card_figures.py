"""The sections of the dataset card that are made of numbers."""

from collections.abc import Iterator, Mapping
from typing import Any

from annotation.exports.markdown import table
from annotation.exports.options import Options
from annotation.exports.records import Dataset, Reason
from annotation.exports.statistics import Tally, inventory_senses
from annotation.exports.summary import Summary
from core.lemmas import EVERY_LEMMA

_REASONS: dict[str, str] = {
    Reason.UNFINISHED: "Still waiting for labels",
    Reason.DISPUTED: "Disputed and not yet decided",
    Reason.DROPPED: "Dropped from the campaign",
    Reason.EXCLUDED: "Excluded by an adjudicator",
    Reason.OTHER_POS: "Another part of speech (OTHER_POS)",
    Reason.MISSING_SENSE: "Sense not in the inventory (MISSING_SENSE)",
    Reason.WITHHELD: "Of a lemma or a passage that the person who exported may still label",
    Reason.RARE_SENSE: "Of a sense with too few items",
    Reason.BALANCED: "Dropped to balance the senses",
    Reason.SHARED_SENTENCE: "In a sentence that went to another split",
}
_COEFFICIENTS = {
    "observed": "Observed",
    "cohen_kappa": "Cohen's κ",
    "fleiss_kappa": "Fleiss' κ",
    "krippendorff_alpha": "Krippendorff's α",
    "gwet_ac1": "Gwet's AC1",
}
_SCOPES = {"overall": "Overall", "pooled": "Pooled", "control": "Control items, overall"}
_NO_EXAMPLES = "no examples"
_NO_SENSES = "no senses", "no senses"


def items_section(summary: Summary) -> Iterator[str]:
    yield "## Items"
    rows: list[tuple[str, int]] = [("Exported", summary.gold.items)]
    rows += [(f"… in {name}", count) for name, count in summary.splits.items() if name]
    rows += [(f"… {kind}", count) for kind, count in sorted(summary.decisions.items())]
    rows.append(("Left out", summary.left_out.total()))
    rows += [
        (f"… {text[0].lower()}{text[1:]}", summary.left_out[reason])
        for reason, text in _REASONS.items()
        if summary.left_out[reason]
    ]
    yield table(("State", "Items"), rows)


def agreement_section(dataset: Dataset, options: Options) -> Iterator[str]:
    yield "## Agreement"
    if not dataset.release:
        yield "Agreement is measured when a release is frozen."
        return
    scopes = dataset.agreement["coarse" if options.level == "coarse" else "fine"]
    figures = {title: scopes[name] for name, title in _SCOPES.items() if name in scopes}
    if any(entry.lemma == EVERY_LEMMA for entry in dataset.entries) and not dataset.keeps_faults:
        yield "The lemmas that share a tagset count here as one lemma."
    yield (
        "Measured on the annotators' independent labels for the whole campaign, before any "
        "decision, with 95% intervals. *Overall* takes chance agreement within each lemma. "
        "*Pooled* takes all items as one table, as most published figures do; it tends to be "
        "higher, because senses of different lemmas cannot be confused."
    )
    rows = [
        ["Items used", *(scope["items"] for scope in figures.values())],
        ["Items left out", *(scope["left_out"] for scope in figures.values())],
    ]
    for name, title in _COEFFICIENTS.items():
        rows.append([title, *(_statistic(scope[name]) for scope in figures.values())])
    yield table(("Measure", *figures), rows)
    if counts := scopes.get("small_lemmas"):
        yield (
            "{few:,} of the {all:,} items are in lemmas with fewer than {fewest} shared items, "
            "too few to take chance from, so the overall κ and α tend to be too low."
        ).format_map(counts)
    if extents := scopes.get("extents"):
        yield (
            "Annotators could say that a target is part of an expression. On the extent, "
            f"Krippendorff's alpha is: {_statistic(extents['krippendorff_alpha']).rstrip('.')}. "
            f"Items on which someone marked one: {extents['with_expression']:,}. Those whose "
            f"extents differ, and which are not in the table: {extents['differing']:,}."
        )


def _statistic(statistic: Mapping[str, Any]) -> str:
    if statistic["value"] is None:
        return str(statistic["reason"])
    return "{value:.3f} ({low:.3f} to {high:.3f})".format_map(statistic)


def statistics_section(dataset: Dataset, summary: Summary) -> Iterator[str]:
    yield "## Statistics"
    yield (
        "These follow tables 5.4 to 5.6 of Segonne, *French Verb Sense Disambiguation* (thesis, "
        "Université de Paris, 2021). A type is a lemma with its part of speech. Ambiguity is the "
        "mean number of senses, over types or over tokens. The examples are those of the "
        "inventory, for the campaign's lemmas, in which the target was found, less any that are "
        "also gold sentences."
    )
    gold = _describe(summary.gold, dataset, summary.examples)
    examples = _describe(summary.examples, dataset, summary.examples)
    rows = [(name, value, examples.get(name, _NO_EXAMPLES)) for name, value in gold.items()]
    yield table(("Measure", "Gold", "Examples"), rows)


def _describe(tally: Tally, dataset: Dataset, training: Tally) -> dict[str, object]:
    if not tally.items:
        return {}
    mean, deviation = tally.items_per_sense() or _NO_SENSES
    figures: dict[str, object] = {
        "Sentences": tally.sentences,
        "Annotated tokens": tally.items,
        "Types": len(tally.types),
        "… with no example, left out of trainSI": len(tally.types.keys() - training.types.keys()),
        "Annotations per type": tally.items / len(tally.types),
        "Annotations per attested sense": mean,
        "… their mean absolute deviation": deviation,
    }
    inventories = {
        "senses attested in this set": tally.attested_senses(),
        "senses attested in the examples (trainSI)": training.attested_senses(),
        "the full inventory (fullSI)": inventory_senses(dataset.entries, tally.types),
    }
    for name, senses in inventories.items():
        by_type, by_token = tally.ambiguity(senses) or _NO_SENSES
        figures[f"Ambiguity per type, by {name}"] = by_type
        figures[f"Ambiguity per token, by {name}"] = by_token
    return figures
