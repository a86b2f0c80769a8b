from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management.base import PolysemeCommand, Result, progress_bar
from annotation.site.backups.saving import make_backup
from core.limits import MEGABYTE


class Command(PolysemeCommand):
    help = "Save the database, the releases and the secret key in one file, while people work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the file to write, such as polyseme.zip")

    def run(self, **options: Any) -> Result:
        with progress_bar("Saving") as progress:
            result = make_backup(options["file"], progress)
        for name in result["damaged_files"]:
            self.stderr.write(f"{name} is missing or altered in the storage: keep older backups.")
        return result

    def describe(self, result: Result) -> str:
        return (
            "Saved in {file} ({megabytes:,.1f} MB). Rows: {rows:,}. Stored files: {files}.\n"
            "It holds every label and the secret key: keep it private."
        ).format(megabytes=result["bytes"] / MEGABYTE, **result)
