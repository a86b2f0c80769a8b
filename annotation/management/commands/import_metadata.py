from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management.base import PolysemeCommand, Result, progress_bar
from annotation.management.importing import with_notes
from corpora.describing import describe_corpus
from corpora.models import Corpus


class Command(PolysemeCommand):
    help = "Give a corpus's texts their titles, genres or dates, from a table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus", help="the corpus's name")
        parser.add_argument("file", type=Path, help="a row a text, named in the column `document`")

    def run(self, **options: Any) -> Result:
        with progress_bar("Describing") as progress:
            return describe_corpus(Corpus.named(options["corpus"]), options["file"], progress)

    def describe(self, result: Result) -> str:
        fields = ", ".join(result["fields"])
        return with_notes(
            f"{result['name']}: {result['documents']:,} documents have {fields}.", result
        )
