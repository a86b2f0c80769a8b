from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any

from annotation.exports import FORMATS, LEVELS, SPLIT_UNITS, Options
from annotation.exports.options import parse_split
from annotation.exports.reasons import explain_left_out
from annotation.gold.exporting import Export, export_to_folder
from annotation.gold.releases import release_named
from annotation.management.base import PolysemeCommand, Result, add_campaign_argument, progress_bar
from annotation.models import Campaign


class Command(PolysemeCommand):
    help = "Write a campaign's gold into a folder, with its inventory and a dataset card."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        add = parser.add_argument
        add("--format", type=str.lower, choices=FORMATS, default="jsonl")
        add("--out", type=Path, required=True, metavar="DIR")
        add("--release", help="export this release (default: the gold as it stands)")
        add("--level", choices=LEVELS, default="fine", help="coarse: groups as one; synset: by id")
        add("--keep-missing-sense", action="store_true", help="keep MISSING_SENSE items")
        add("--keep-other-pos", action="store_true", help="keep OTHER_POS items")
        add("--min-per-sense", type=int, default=1, metavar="N", help="leave out rarer senses")
        add("--balance", action="store_true", help="sample a lemma's senses down to equal size")
        add("--split", default="", metavar="80,10,10", help="percentages of train, dev and test")
        add("--split-by", choices=SPLIT_UNITS, default="sense", help="stratify, or keep apart")
        add("--seed", type=int, default=0, help="for balancing, splits and pairs (default: 0)")
        add("--labels", dest="with_labels", action="store_true", help="add annotators' labels")
        add("--work", dest="with_work", action="store_true", help="add comments, times, reasons")
        add("--no-text", dest="with_text", action="store_false", help="give offsets alone")

    def run(self, **options: Any) -> Result:
        campaign = Campaign.named(options["campaign"])
        release = (
            None if options["release"] is None else release_named(campaign, options["release"])
        )
        chosen = {field.name: options[field.name] for field in fields(Options)}
        chosen["split"] = parse_split(options["split"])
        export = Export(campaign, campaign.units.all(), release, Options(**chosen))
        with progress_bar("Exporting") as progress:
            summary = export_to_folder(export, Path(options["out"]), progress)
        return summary.as_json() | {"out": str(options["out"])}

    def describe(self, result: Result) -> str:
        lines = [f"Items exported to {result['out']}: {result['exported']}."]
        lines += [f"  {split}: {count}." for split, count in result["splits"].items()]
        if result["pairs"] is not None:
            lines.append(f"  Pairs made of them: {result['pairs']}.")
        lines.append(f"Left out: {result['left_out']}.")
        lines += [f"  {line}" for line in explain_left_out(result["left_out_reasons"])]
        lines += [f"Warning: {warning}" for warning in result["warnings"]]
        return "\n".join(lines)
