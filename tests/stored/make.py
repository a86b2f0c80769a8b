"""Store a database and a backup of this version, for every later one to open.

Run it once before each release: `python -m tests.stored.make`.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path
from unittest.mock import patch
from zipfile import ZIP_DEFLATED, ZipFile

import django
from django.core.management import call_command
from django.db import connection

from tests.data import ROOT

_KEY = "the key of a site stored for tests, which is no secret"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--overwrite", action="store_true", help="only for a version that is not released"
    )
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    target = Path(__file__).parent / version
    if not parser.parse_args().overwrite and target.exists():
        sys.exit(f"{target} exists, and later versions must open it as it is. See --overwrite.")
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as made:
        _start_site(Path(home))
        _store(Path(home), Path(made))
        shutil.copytree(made, target, dirs_exist_ok=True, copy_function=shutil.copyfile)
    target.chmod(0o755)
    sys.stdout.write(f"Wrote {target}\n")


def _start_site(home):
    for name in [name for name in os.environ if name.startswith(("POLYSEME_", "DATABASE_"))]:
        del os.environ[name]
    os.environ.update(
        POLYSEME_HOME=str(home),
        CELERY_BROKER_URL="memory://",
        DJANGO_SETTINGS_MODULE="polyseme.settings",
    )
    (home / "secret-key").write_text(_KEY)
    django.setup()
    call_command("migrate", verbosity=0)


def _store(home, folder):
    from tests.annotation.site.backups.acts import everything
    from tests.annotation.suggestions.fakes import FakeEncoder
    from tests.builders import command
    from tests.stored.facts import facts
    from tests.stored.population import populate

    with patch("annotation.suggestions.vectors._load_encoder", lambda n, *_: FakeEncoder(n, [])):
        token = populate()
    expected = {"token": token, "facts": facts()}
    (folder / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")
    command("backup", folder / "backup.zip")
    if empty := [table for table, (rows, _last_id) in everything().items() if not rows]:
        sys.stdout.write(f"population.py leaves these tables empty: {', '.join(empty)}\n")
    connection.close()
    stored = [path for path in (home / "files").rglob("*") if path.is_file()]
    with ZipFile(folder / "home.zip", "w", ZIP_DEFLATED, compresslevel=9) as archive:
        for path in (home / "polyseme.sqlite3", home / "secret-key", *stored):
            archive.write(path, path.relative_to(home))


if __name__ == "__main__":
    main()
