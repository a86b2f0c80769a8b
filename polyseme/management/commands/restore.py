import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from annotation.management.base import PolysemeCommand, Result, progress_bar
from annotation.site.backups.restoring import restore_backup
from polyseme.home import secret_key_file


class Command(PolysemeCommand):
    help = "Bring a backup back, on SQLite or PostgreSQL, whole or not at all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="a file made by `polyseme backup`")
        add("--overwrite", action="store_true", help="replace all the data that this site holds")
        add(
            "--keep-key",
            action="store_true",
            help="keep this site's secret key; annotators get new pseudonyms in exports",
        )

    def run(self, **options: Any) -> Result:
        key_file = None if os.environ.get("POLYSEME_SECRET_KEY") else secret_key_file(settings.HOME)
        with progress_bar("Restoring") as progress:
            return restore_backup(
                options["file"],
                key_file,
                overwrite=options["overwrite"],
                keep_key=options["keep_key"],
                progress=progress,
            )

    def describe(self, result: Result) -> str:
        return (
            "Restored the site as it was at {created_at}. Rows: {rows:,}. Stored files: {files}.\n"
            "Restart the server and the workers if they are running."
        ).format(**result)
