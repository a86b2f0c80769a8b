"""Scoring a recipe on gold, with the code that serves annotators."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Any

import numpy as np
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotation.agreement import Statistic
from annotation.agreement.wilson import share
from annotation.reports.charts import trend_chart
from annotation.suggestions.gold import Gold
from annotation.suggestions.vectors import VectorWriter
from core.errors import PolysemeError
from core.progress import Progress, ignore_progress
from senses.wsd import RECIPES, Lemma, Prediction, Target, Trials
from senses.wsd.calibration import calibration_error
from senses.wsd.evidence import deserves_mark

_CURVE_SIZES = (1, 2, 3, 5, 10)
_CURVE_SEEDS = 3

Curve = list[tuple[str, Statistic]]


@dataclass(frozen=True)
class Experiment:
    encoder: str
    recipe: str
    protocol: str
    seeds: int
    nmax: int | None = None
    pipeline: str = ""


@dataclass
class Score:
    """Predictions, summed up. An item without one is a miss, and has no confidence to judge."""

    first_answers: dict[str, str] = field(default_factory=dict)
    outcomes: list[tuple[float, bool]] = field(default_factory=list)
    # Hits and tries for each lemma, in all and by the number of labels learned before.
    by_lemma: dict[str, list[int]] = field(default_factory=lambda: defaultdict(lambda: [0, 0]))
    by_stage: dict[int, "Score"] = field(default_factory=lambda: defaultdict(Score))

    def count(self, lemma: str, right: bool) -> None:
        self.by_lemma[lemma][0] += right
        self.by_lemma[lemma][1] += 1

    def accuracy(self, seeds: int) -> Statistic:
        # Seeds try the same items again, so they must not narrow the interval.
        lemmas = [(hits / seeds, tries / seeds) for hits, tries in self.by_lemma.values()]
        return share(lemmas, _("Every item went into training; none is left to test."))


class Evaluation:
    """An experiment, run on gold whose texts it first encodes."""

    def __init__(
        self, gold: Gold, experiment: Experiment, progress: Progress = ignore_progress
    ) -> None:
        self._has_dictionary = any(one.essential_targets() for one in gold.dossiers.values())
        if experiment.protocol == "inventory" and not self._has_dictionary:
            raise PolysemeError(_("There is nothing to learn from. Give --train or --inventory."))
        self._gold, self._experiment = gold, experiment
        self._recipe = RECIPES[experiment.recipe]
        self._trials = Trials(self._recipe, self._encoded(progress), progress)
        self._score = self._run(experiment.nmax)

    def report(self) -> dict[str, Any]:
        score, accuracy = self._score, self._score.accuracy(self._experiment.seeds)
        if accuracy["reason"]:
            raise PolysemeError(accuracy["reason"])
        tries = sum(tried for _hits, tried in score.by_lemma.values())
        return asdict(self._experiment) | {
            "encoder": self._experiment.encoder if self._recipe.reading else None,
            "accuracy": accuracy["value"],
            "low": accuracy["low"],
            "high": accuracy["high"],
            "instances": tries // self._experiment.seeds,
            "lemmas": len(score.by_lemma),
            "left_out": self._gold.left_out,
            "answered": len(score.outcomes) / tries,
            "first_sense": self._first_sense(),
            **_confidence(score.outcomes if self._recipe.calibrated else [], tries),
        }

    def key_lines(self) -> list[str]:
        """The first seed's predictions, in the order of the gold."""
        answers = self._score.first_answers
        return [f"{key} {answers[key]}\n" for key in self._gold.answers if key in answers]

    def curve(self) -> Curve:
        """Accuracy by labels learned: of each sense for `nmax`, and else of the lemma.

        With a dictionary, it starts from what that alone gives on every item.
        """
        protocol, seeds, score = self._experiment.protocol, self._experiment.seeds, self._score
        points = {}
        if self._has_dictionary:
            alone = score if protocol == "inventory" else self._sum_up(self._trials.inventory())
            points["0"] = alone.accuracy(seeds=1)
        if protocol == "nmax":
            points |= {str(size): self._run(size).accuracy(seeds) for size in _CURVE_SIZES}
            return list(points.items())
        if protocol == "inventory":
            seeds, score = _CURVE_SEEDS, self._sum_up(self._trials.online(_CURVE_SEEDS))
        for stage, part in sorted(score.by_stage.items()):
            points.setdefault(_stage_name(stage), part.accuracy(seeds))
        return list(points.items())

    def _first_sense(self) -> float | None:
        """How often the inventory's first sense is right, on every item."""
        hits = [
            dossier.senses[0] in self._gold.answers[label.key]
            for dossier in self._gold.dossiers.values()
            if dossier.senses
            for label in dossier.labels
        ]
        return fmean(hits) if hits else None

    def _encoded(self, progress: Progress) -> list[Lemma]:
        targets = gold_targets(self._gold)
        if reading := self._recipe.reading:
            writer = VectorWriter(self._experiment.encoder, reading, self._experiment.pipeline)
            vectors = writer.vectors(targets, progress)
        else:
            vectors = dict.fromkeys(targets, np.zeros(0, dtype=np.float32))
        return [dossier.encoded(vectors) for dossier in self._gold.dossiers.values()]

    def _run(self, nmax: int | None) -> Score:
        if nmax is not None:
            return self._sum_up(self._trials.nmax(nmax, self._experiment.seeds))
        if self._experiment.protocol == "online":
            return self._sum_up(self._trials.online(self._experiment.seeds))
        return self._sum_up(self._trials.inventory())

    def _sum_up(self, predictions: Iterable[Prediction]) -> Score:
        score = Score()
        for prediction in predictions:
            key, ranking = prediction.usage.key, prediction.ranking
            right = ranking is not None and ranking.sense in self._gold.answers[key]
            score.count(prediction.lemma, right)
            score.by_stage[prediction.seen.bit_length()].count(prediction.lemma, right)
            if ranking:
                score.outcomes.append((ranking.confidence, right))
                if prediction.seed == 0:
                    score.first_answers[key] = ranking.sense
        return score


def _confidence(outcomes: list[tuple[float, bool]], tries: int) -> dict[str, float | None]:
    marked = [right for confidence, right in outcomes if deserves_mark(confidence)]
    return {
        "calibration_error": calibration_error(outcomes),
        "marked": len(marked) / tries if outcomes else None,
        "marked_accuracy": fmean(marked) if marked else None,
    }


def gold_targets(gold: Gold) -> list[Target]:
    """Sorted, so that the targets of one sentence are encoded together."""
    targets = {target for dossier in gold.dossiers.values() for target in dossier.targets()}
    return sorted(targets, key=lambda target: (len(target.text), target.text, target.start))


def learning_curve(report: dict[str, Any]) -> SafeString:
    """Draw a report that holds a `curve`, as SVG."""
    if report["protocol"] == "nmax":
        title = _("Accuracy, by the most labels learned for each sense")
    else:
        title = _("Accuracy, by the number of labels learned for the lemma")
    return trend_chart(title, report["curve"])


def _stage_name(stage: int) -> str:
    return str(stage) if stage < 2 else f"{2 ** (stage - 1)}–{2**stage - 1}"
