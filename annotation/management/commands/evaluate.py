from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.conf import settings

from annotation.management.base import PolysemeCommand, Result, progress_bar
from annotation.suggestions.evaluation import Evaluation, Experiment, learning_curve
from annotation.suggestions.gold import read_gold
from core import limits
from core.drafts import replacing
from core.errors import PolysemeError
from senses.models import Inventory
from senses.wsd import PROTOCOLS, RECIPES

_SEEDS = {"online": 5, "nmax": 10}
_NMAX = 3
_FURTHER_LINES = {
    "first_sense": "Always taking the first sense: {first_sense:.1%}.",
    "calibration_error": "Calibration error: {calibration_error:.3f}.",
    "marked_accuracy": "Marked as suggested: {marked:.1%}, and right on {marked_accuracy:.1%}.",
}


class Command(PolysemeCommand):
    help = "Measure how well suggestions predict a gold dataset."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("data", type=Path, metavar="X.data.xml", help="with its key file beside it")
        add("--protocol", type=str.lower, choices=PROTOCOLS, default="online")
        add("--nmax", type=int, metavar="N", help=f"labels learned a sense (default: {_NMAX})")
        add("--recipe", type=str.lower, choices=RECIPES, default="default")
        add("--encoder", default=settings.DEFAULT_ENCODER, help="a hub name or a folder")
        add("--pipeline", default="", help="a spaCy name or folder, for an encoder of parses")
        add("--train", type=Path, metavar="T.data.xml", help="examples, with their key file")
        add("--inventory", metavar="NAME", help="learn from its examples and glosses")
        add("--seeds", type=int, metavar="N", help="random orders (default: 5 online, 10 nmax)")
        add("--predictions", type=Path, metavar="FILE", help="write the first seed's key file")
        add("--plot", type=Path, metavar="FILE.svg", help="draw accuracy by labels so far")

    def run(self, **options: Any) -> Result:
        experiment = _experiment(options)
        inventory = Inventory.named(options["inventory"]) if options["inventory"] else None
        gold = read_gold(options["data"], options["train"], inventory)
        with ExitStack() as stack:
            # Opened first, so that a wrong path is told before minutes of encoding.
            keys, plot = (
                path and stack.enter_context(replacing(path))
                for path in (options["predictions"], options["plot"])
            )
            evaluation = Evaluation(gold, experiment, stack.enter_context(progress_bar("Testing")))
            report = evaluation.report()
            if keys:
                keys.write_text("".join(evaluation.key_lines()), encoding="utf-8")
            if plot:
                report["curve"] = evaluation.curve()
                plot.write_text(learning_curve(report), encoding="utf-8")
        return report

    def describe(self, result: Result) -> str:
        lines = [
            "Accuracy: {accuracy:.1%} (95% interval {low:.1%} to {high:.1%}).",
            "Instances: {instances}, of {lemmas} lemmas. Left out for want of a sense: {left_out}.",
            "Answered: {answered:.1%}; the rest count as misses.",
        ]
        lines += [line for key, line in _FURTHER_LINES.items() if result[key] is not None]
        return "\n".join(lines).format(**result)


def _experiment(options: dict[str, Any]) -> Experiment:
    protocol, nmax, seeds = options["protocol"], options["nmax"], options["seeds"]
    if nmax is not None and (protocol != "nmax" or nmax < 1):
        raise PolysemeError("--nmax is 1 or more, and goes with --protocol nmax.")
    if seeds is not None and not 1 <= seeds <= limits.EVALUATION_SEEDS:
        raise PolysemeError(f"--seeds is from 1 to {limits.EVALUATION_SEEDS}.")
    if options["plot"] and options["plot"].suffix.lower() != ".svg":
        raise PolysemeError("The curve is an SVG file: give --plot a name that ends in .svg.")
    return Experiment(
        options["encoder"],
        options["recipe"],
        protocol,
        seeds=(seeds or _SEEDS[protocol]) if protocol in _SEEDS else 1,
        nmax=(nmax or _NMAX) if protocol == "nmax" else None,
        pipeline=options["pipeline"],
    )
