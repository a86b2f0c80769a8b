from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.importing import import_webanno
from annotation.importing.authors import Authors
from annotation.management.base import PolysemeCommand, Result, progress_bar
from annotation.management.importing import (
    add_authors,
    add_name_and_inventory,
    named_inventory,
    part_of_speech,
    with_accounts,
)
from core.pos import VERB


class Command(PolysemeCommand):
    help = "Make a corpus and a campaign from a WebAnno or INCEpTION project, or TSV 3 files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        add_name_and_inventory(parser)
        add_authors(parser)
        parser.add_argument("--layer", default="", help="leave it out to see the choices")
        parser.add_argument("--feature", default="", help="the layer's feature that holds senses")
        parser.add_argument(
            "--pos", type=part_of_speech, default=VERB, help="where none is told (default: VERB)"
        )
        parser.add_argument("--lemma", default="", help="where none is told (default: the word)")
        parser.add_argument(
            "--overlap", type=int, default=2, help="for items with one label or none (default: 2)"
        )
        parser.add_argument(
            "--as-gold", action="store_true", help="take lone TSV files for the curator's"
        )

    def run(self, **options: Any) -> Result:
        choices = {
            key: options[key] for key in ("layer", "feature", "pos", "lemma", "overlap", "as_gold")
        }
        inventory = named_inventory(options["inventory"])
        with progress_bar("Importing") as progress:
            return import_webanno(
                options["name"],
                options["files"],
                **choices,
                authors=Authors(dict(options["account"])),
                inventory=inventory,
                progress=progress,
            )

    def describe(self, result: Result) -> str:
        summary = "{name}: {items:,} items, {labels:,} labels and {decisions:,} decisions."
        return with_accounts(summary.format(**result), result)
