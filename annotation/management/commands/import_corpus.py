from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management.base import PolysemeCommand, Result, progress_bar
from annotation.management.importing import (
    add_table_choices,
    parts_of_speech,
    table_choices,
    with_notes,
)
from corpora.formats import READERS
from corpora.formats.reading import RAW_TEXT
from corpora.formats.texts import LINE_BREAKS
from corpora.importing import import_corpus
from corpora.models import Corpus


class Command(PolysemeCommand):
    help = "Make a corpus from CoNLL-U, XML, a table of occurrences or raw text."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--name", required=True, help="the corpus's name")
        parser.add_argument("--format", choices=[*READERS, RAW_TEXT])
        parser.add_argument(
            "--pos",
            type=parts_of_speech,
            help="such as VERB,NOUN (default: the targets that the file marks, or else its verbs)",
        )
        parser.add_argument("--language", default="", help="such as fr (default: the file's own)")
        parser.add_argument(
            "--pipeline",
            default="",
            help="for raw text: a spaCy name or folder (default: the language's)",
        )
        parser.add_argument(
            "--line-breaks",
            choices=LINE_BREAKS,
            default="guess",
            help="in raw text: whether one ends a sentence, or is only a space",
        )
        parser.add_argument("--source", default="", help="who made it, for the dataset card")
        parser.add_argument("--licence", default="", help="its licence, for the dataset card")
        add_table_choices(parser)

    def run(self, **options: Any) -> Result:
        corpus = Corpus(
            **{field: options[field] for field in ("name", "language", "source", "licence")}
        )
        given = {name: options[name] for name in ("format", "pos", "pipeline", "line_breaks")}
        with progress_bar("Reading") as progress:
            return import_corpus(
                corpus, options["files"], **given, choices=table_choices(options), progress=progress
            )

    def describe(self, result: Result) -> str:
        summary = (
            "{name}: {sentences:,} sentences, {occurrences:,} occurrences of {lemmas:,} lemmas."
        )
        return with_notes(summary.format(**result), result)
