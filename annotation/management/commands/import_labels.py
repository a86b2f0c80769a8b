from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.importing import import_labels
from annotation.importing.authors import Authors
from annotation.management.base import PolysemeCommand, Result, add_campaign_argument, progress_bar
from annotation.management.importing import (
    add_authors,
    add_table_choices,
    table_choices,
    with_accounts,
)
from annotation.models import Campaign


class Command(PolysemeCommand):
    help = "Add labels to a campaign from a table: occurrence, lemma, annotator, label."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        parser.add_argument("file", type=Path, help="a CSV, TSV, xlsx or JSONL file")
        add_table_choices(parser)
        add_authors(parser)

    def run(self, **options: Any) -> Result:
        campaign = Campaign.named(options["campaign"])
        with progress_bar("Importing") as progress:
            return import_labels(
                campaign,
                options["file"],
                campaign.lemmas.all(),
                actor=None,
                authors=Authors(dict(options["account"])),
                choices=table_choices(options),
                progress=progress,
            )

    def describe(self, result: Result) -> str:
        summary = "{labels:,} new labels. The table covers {items:,} items and {people} annotators."
        return with_accounts(summary.format(**result, people=len(result["annotators"])), result)
