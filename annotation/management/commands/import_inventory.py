from argparse import ArgumentParser, ArgumentTypeError
from datetime import date
from pathlib import Path
from typing import Any

from django.conf import settings

from annotation.management.base import PolysemeCommand, Result, comma_separated, progress_bar
from annotation.management.importing import add_table_choices, table_choices
from core.errors import PolysemeError
from core.pos import UD_TAGS, VERB, universal_pos
from senses.formats import READERS, Selection
from senses.importing import fetch_inventory, import_inventory
from senses.models import Inventory


class Command(PolysemeCommand):
    help = "Make an inventory from Wiktionary dumps or pages, a wordnet, or tables of senses."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add(
            "files",
            nargs="*",
            type=Path,
            metavar="FILE",
            help="plain, gz, bz2 or xz; a wordnet may be a folder, a zip or a tar",
        )
        add("--name", required=True, help="the new inventory's name")
        add("--format", choices=READERS, help="by default, recognised from each file")
        add("--language", default="", help="keep one language, such as fr")
        add("--pos", type=_tags, default=(), help="keep these parts of speech: VERB,NOUN")
        add("--lemmas", type=comma_separated, default=(), help="keep these lemmas: a,b")
        add("--dump-date", type=_date, help="by default, a date in the file's name")
        add(
            "--ordered-by",
            choices=[Inventory.Order.FREQUENCY.value],
            default="",
            help="each lemma's commonest sense comes first, as in WordNet; suggestions use that",
        )
        add("--source", default="", help="whom to credit; filled in for Wiktionary and wordnets")
        add("--licence", default="", help="filled in for Wiktionary and wordnets")
        add("--url", default="", help="the link to give with the credit")
        add("--fetch", type=comma_separated, help="get these verbs from French Wiktionary: a,b")
        add("--contact", help="with --fetch, your email or web address, which Wiktionary asks for")
        add_table_choices(parser)

    def run(self, **options: Any) -> Result:
        if bool(options["files"]) == bool(options["fetch"]):
            raise PolysemeError("Name the files to import, or the verbs to --fetch, but not both.")
        stated = ("name", "source", "licence", "url", "dump_date", "ordered_by")
        inventory = Inventory(**{field: options[field] for field in stated})
        language, pos = options["language"], options["pos"]
        with progress_bar("Importing") as progress:
            if options["fetch"]:
                selection = Selection(language, pos or (VERB,), tuple(options["fetch"]))
                contact = options["contact"] or settings.WIKTIONARY_CONTACT
                return fetch_inventory(inventory, selection, contact=contact, progress=progress)
            return import_inventory(
                inventory,
                options["files"],
                format=options["format"],
                selection=Selection(
                    language, pos, tuple(options["lemmas"]), table_choices(options)
                ),
                progress=progress,
            )

    def describe(self, result: Result) -> str:
        lines = ["Imported “{name}”. Lemmas: {lemmas:,}. Senses: {senses:,}.".format(**result)]
        if result["tagsets"]:
            lines.append(f"Tagsets, for every lemma: {', '.join(result['tagsets'])}")
        if result["missing"]:
            lines.append(f"Not found: {', '.join(result['missing'])}")
        lines += [f"Left out: {reason} ({count:,})" for reason, count in result["left_out"].items()]
        return "\n".join(lines)


def _tags(text: str) -> tuple[str, ...]:
    tags = [universal_pos(name) for name in comma_separated(text)]
    if None in tags:
        raise ArgumentTypeError(f"use parts of speech among {', '.join(UD_TAGS)}")
    return tuple(filter(None, tags))


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError("write the date as 2018-04-20") from None
