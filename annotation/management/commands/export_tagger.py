from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.gold.taggers import export_tagger
from annotation.management.base import PolysemeCommand, Result, add_campaign_argument, progress_bar
from annotation.models import Campaign


class Command(PolysemeCommand):
    help = "Write a campaign's tagger into a folder, for use in spaCy with no site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")

    def run(self, **options: Any) -> Result:
        campaign, out = Campaign.named(options["campaign"]), Path(options["out"])
        with progress_bar("Learning") as progress:
            return {**export_tagger(campaign, out, progress=progress), "out": str(out)}

    def describe(self, result: Result) -> str:
        return (
            "A tagger is in {out}. Lemmas: {lemmas:,}. Gold items: {gold:,}. "
            "Examples: {examples:,}. It needs the encoder {encoder}.\n"
            'In spaCy: nlp.add_pipe("polyseme", config={{"path": {out!r}}})'
        ).format(**result)
