from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.audits import Plan, create_audit
from annotation.management.base import PolysemeCommand, Result, progress_bar
from annotation.management.importing import with_notes
from core.errors import PolysemeError
from corpora.formats import raganato, recognise
from senses.models import Inventory


class Command(PolysemeCommand):
    help = "Start a campaign in which judges say whether automatic tags are correct."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("campaign", help="the name of the audit and of its corpus")
        add("file", type=Path, help="a table, CoNLL-U with Sense= in MISC, or X.data.xml")
        add("--inventory", required=True, help="holds the senses that the tags name")
        add("--keys", type=Path, help="for XML, the tagger's key file")
        add("--tagger", help="what made the tags (default: the file's name)")
        add("--sample", type=int, metavar="N", help="draw N tags at random (default: take all)")
        add("--per-lemma", type=int, metavar="N", help="draw N of each lemma instead")
        add("--seed", type=int, default=0, help="default: 0")
        add("--overlap", type=int, default=2, help="judges a tag (default: 2)")

    def run(self, **options: Any) -> Result:
        inventory, path = Inventory.named(options["inventory"]), options["file"]
        keys = options["keys"]
        # The key file beside it is not looked for: that one is usually the gold.
        if keys is None and recognise(path) == raganato.NAME:
            raise PolysemeError("Name the tagger's key file with --keys.")
        tagger = options["tagger"] or (keys or path).name
        with progress_bar("Importing") as progress:
            return create_audit(
                options["campaign"],
                [path, keys] if keys else [path],
                inventory,
                Plan(tagger, options["sample"], options["per_lemma"], options["seed"]),
                overlap=options["overlap"],
                progress=progress,
            )

    def describe(self, result: Result) -> str:
        summary = "{name}: {items:,} of {tags:,} model-labelled tags to judge; lemmas: {lemmas}."
        return with_notes(summary.format(**result), result)
