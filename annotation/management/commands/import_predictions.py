from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.gold.releases import release_named
from annotation.management.base import PolysemeCommand, Result, add_campaign_argument, progress_bar
from annotation.management.importing import add_table_choices, table_choices, with_notes
from annotation.models import Campaign
from annotation.systems.storing import import_predictions


class Command(PolysemeCommand):
    help = "Add a system's answers to a campaign, or replace them. They never count as labels."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        parser.add_argument("file", type=Path, help="a key file, a table or CoNLL-U")
        parser.add_argument("--system", required=True, help="the system's name")
        parser.add_argument("--release", help="whose keys it uses (default: today's)")
        add_table_choices(parser)

    def run(self, **options: Any) -> Result:
        campaign = Campaign.named(options["campaign"])
        with progress_bar("Importing") as progress:
            return import_predictions(
                campaign,
                options["system"],
                options["file"],
                actor=None,
                release=release_named(campaign, options["release"]) if options["release"] else None,
                choices=table_choices(options),
                progress=progress,
            )

    def describe(self, result: Result) -> str:
        summary = "“{system}” has answers for {predictions:,} items.".format(**result)
        return with_notes(summary + " They replace its earlier ones." * result["replaced"], result)
