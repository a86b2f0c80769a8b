from argparse import ArgumentParser
from typing import Any

from annotation.management.base import PolysemeCommand, Result, progress_bar
from corpora.downloading import download_pipeline


class Command(PolysemeCommand):
    help = "Get a spaCy pipeline from its makers, into the site's own folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("pipeline", help="a language, such as fr, or a pipeline's name")

    def run(self, **options: Any) -> Result:
        with progress_bar("Downloading") as progress:
            return download_pipeline(options["pipeline"], progress)

    def describe(self, result: Result) -> str:
        return f"{result['pipeline']} is {'ready' if result['downloaded'] else 'already here'}."
