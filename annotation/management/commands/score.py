from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from annotation.agreement import Statistic
from annotation.gold.releases import release_named
from annotation.management.base import PolysemeCommand, Result, add_campaign_argument
from annotation.management.tables import aligned
from annotation.models import Campaign
from annotation.systems.mistakes import error_report
from annotation.systems.scoreboard import BASELINES, scoreboard
from annotation.systems.sheet import read_sheet
from annotation.systems.storing import system_named

_FIGURES = ("precision", "recall", "f1", "macro_f1")


class Command(PolysemeCommand):
    help = "Score a campaign's systems against its gold."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        parser.add_argument("--release", help="score against it (default: the present gold)")
        parser.add_argument(
            "--against", default="", help="test the others against this system (default: the best)"
        )
        parser.add_argument("--errors", metavar="SYSTEM", help="add this system's errors")

    def run(self, **options: Any) -> Result:
        campaign = Campaign.named(options["campaign"])
        release = release_named(campaign, options["release"]) if options["release"] else None
        erring = system_named(campaign, options["errors"]) if options["errors"] else None
        sheet = read_sheet(campaign, campaign.units.all(), release)
        errors = {"errors": error_report(sheet, erring)} if erring else {}
        return scoreboard(sheet, options["against"]) | errors

    def describe(self, result: Result) -> str:
        left_out = ", ".join(f"{count:,} {why}" for why, count in result["left_out"].items())
        lines = [f"{result['items']:,} items have gold. Left out: {left_out or 'none'}."]
        lines += aligned(
            [("%", "answered", "precision", "recall", "F1", "macro F1"), *_rows(result)]
        )
        if not result["systems"]:
            lines.append("There is no system yet. Add one with import_predictions.")
        lines += [_comparison(each) for each in result["comparisons"] if each["p_value"]]
        if "errors" in result:
            lines += aligned([("lemma", "items", "wrong", "unanswered"), *_errors(result)])
        return "\n".join([*lines, *result["warnings"]])


def _rows(result: Result) -> Iterator[tuple[str, ...]]:
    named = []
    for name, scores in result["systems"].items():
        named += [(name, scores), ("  on the control group", scores["control"])]
    named += [(str(BASELINES[name]), scores) for name, scores in result["baselines"].items()]
    for name, scores in named:
        if scores and scores["items"]:
            yield name, f"{scores['answered']:,}", *(_percent(scores[each]) for each in _FIGURES)


def _errors(result: Result) -> Iterator[tuple[str, ...]]:
    for name, lemma in result["errors"].items():
        yield name, *map(str, (lemma["items"], len(lemma["wrong"]), lemma["unanswered"]))


def _comparison(paired: Result) -> str:
    line = "F1 of {system} less that of {against}: {points}, p = {p_value:.4f}"
    return line.format(**paired, points=_percent(paired["difference"]))


def _percent(statistic: Statistic) -> str:
    value, low, high = statistic["value"], statistic["low"], statistic["high"]
    if value is None or low is None or high is None:
        return "-"
    return f"{100 * value:z.1f} [{100 * low:z.1f}, {100 * high:z.1f}]"
