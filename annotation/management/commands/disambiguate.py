from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management.base import PolysemeCommand, Result, add_campaign_argument, progress_bar
from annotation.models import Campaign
from annotation.suggestions.tagging import unsampled, write_tags
from core.drafts import replacing
from core.errors import PolysemeError
from corpora.models import Corpus


class Command(PolysemeCommand):
    help = "Tag the occurrences that a campaign did not sample. The output is model-labelled."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        add = parser.add_argument
        add("--out", type=Path, required=True, metavar="FILE.csv")
        add("--corpus", metavar="NAME", help="default: the campaign's corpora")
        add("--min-confidence", type=float, default=0, metavar="P", help="from 0 to 1")

    def run(self, **options: Any) -> Result:
        campaign, least = Campaign.named(options["campaign"]), options["min_confidence"]
        if not 0 <= least <= 1:
            raise PolysemeError("--min-confidence is from 0 to 1.")
        if options["out"].suffix.lower() != ".csv":
            raise PolysemeError("The output is a CSV file: give --out a name that ends in .csv.")
        named = options["corpus"]
        corpora = [Corpus.named(named)] if named else list(campaign.corpora.all())
        occurrences = unsampled(campaign, corpora)
        if not (total := occurrences.count()):
            raise PolysemeError(
                "Every occurrence of the campaign's lemmas there is already one of its items. "
                "Name another corpus with --corpus."
            )
        with replacing(options["out"]) as path, progress_bar("Tagging") as progress:
            tagged = write_tags(campaign, occurrences, path, least=least, progress=progress)
        return {"tagged": tagged, "left_out": total - tagged, "out": str(options["out"])}

    def describe(self, result: Result) -> str:
        return (
            "Model-labelled occurrences written to {out}: {tagged}.\n"
            "Left out, for low confidence or for want of any evidence: {left_out}."
        ).format(**result)
