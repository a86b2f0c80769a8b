from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from annotation.lab.arguments.evaluation import evaluate_arguments
from annotation.lab.arguments.study import BASELINE, KINDS
from annotation.management.base import PolysemeCommand, Result, progress_bar
from annotation.suggestions.gold import read_gold

_COLUMNS = {
    "cos_s": "cos_S",
    "cos_l": "cos_L",
    "cos_s_shuffled": "cos_S shuffled",
    "inter_sense": "inter-sense",
}


class Command(PolysemeCommand):
    help = "Measure how far argument structure tells apart the senses of a gold dataset."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("data", type=Path, metavar="X.data.xml", help="with its key file beside it")
        add("--pipeline", required=True, help="a spaCy name or folder, such as fr_core_news_md")
        add("--encoder", default=settings.DEFAULT_ENCODER, help="a hub name or a folder")

    def run(self, **options: Any) -> Result:
        gold = read_gold(options["data"], None, None)
        with progress_bar("Testing") as progress:
            return evaluate_arguments(gold, options["pipeline"], options["encoder"], progress)

    def describe(self, result: Result) -> str:
        lines = [
            "Instances: {instances}, of {lemmas} lemmas. Left out: {left_out}.".format(**result),
            "With no argument, and so no cosine: {without_arguments}.".format(**result),
        ]
        for name in ("natural", "balanced"):
            lines += ["", "  ".join([f"{name:21}", "accuracy (95% interval)", *_COLUMNS.values()])]
            lines += [_row(kind, result[name][kind]) for kind in (*KINDS, BASELINE)]
        return "\n".join(lines)


def _row(kind: str, figures: dict[str, Any]) -> str:
    accuracy = "{accuracy:.1%} ({low:.1%} to {high:.1%})".format(**figures)
    cosines = [
        ("-" if figures.get(key) is None else f"{figures[key]:.3f}").rjust(len(title))
        for key, title in _COLUMNS.items()
    ]
    return "  ".join([f"  {kind.replace('_', ' '):19}", accuracy.ljust(23), *cosines])
