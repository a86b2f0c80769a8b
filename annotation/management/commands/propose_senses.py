from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from annotation.lab.sorting.proposing import propose_senses
from annotation.management.base import PolysemeCommand, Result, progress_bar
from core.drafts import replacing
from core.errors import PolysemeError


class Command(PolysemeCommand):
    help = "Group each lemma's occurrences by likely sense, with no inventory and no gold."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("data", type=Path, metavar="X.data.xml", help="its key file is not read")
        add("--out", type=Path, required=True, metavar="FILE", help="the key file to write")
        add("--encoder", default=settings.DEFAULT_ENCODER, help="a hub name or a folder")

    def run(self, **options: Any) -> Result:
        data, out = options["data"], options["out"]
        gold = data.with_name(data.name.partition(".data.xml")[0] + ".gold.key.txt")
        if out.resolve() in (data.resolve(), gold.resolve()):
            raise PolysemeError("--out names the dataset or its gold. Choose another file.")
        with replacing(out) as path, progress_bar("Grouping") as progress:
            groups = propose_senses(data, options["encoder"], progress)
            path.write_text("".join(f"{key} {group}\n" for key, group in groups.items()), "utf-8")
        return {
            "instances": len(groups),
            "lemmas": len({group.rpartition(".")[0] for group in groups.values()}),
            "groups": len(set(groups.values())),
            "out": str(out),
        }

    def describe(self, result: Result) -> str:
        return (
            "Model-labelled instances written to {out}: {instances}. "
            "Lemmas: {lemmas}. Groups: {groups}."
        ).format(**result)
