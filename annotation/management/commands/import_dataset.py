from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.importing import import_dataset
from annotation.management.base import PolysemeCommand, Result, progress_bar
from annotation.management.importing import add_name_and_inventory, named_inventory, with_notes


class Command(PolysemeCommand):
    help = "Make a corpus and a finished campaign from XML and its keys, .cupt or FrSemCor."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="X.data.xml, X.cupt or X.frsemcor"
        )
        add_name_and_inventory(parser)
        parser.add_argument("--keys", type=Path, help="the key file (default: X.gold.key.txt)")

    def run(self, **options: Any) -> Result:
        inventory = named_inventory(options["inventory"])
        with progress_bar("Importing") as progress:
            return import_dataset(
                options["name"],
                options["file"],
                options["keys"],
                inventory=inventory,
                progress=progress,
            )

    def describe(self, result: Result) -> str:
        summary = "{name}: {items:,} gold items of {lemmas:,} lemmas, in {sentences:,} sentences."
        return with_notes(summary.format(**result), result)
