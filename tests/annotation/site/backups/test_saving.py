import json
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection

from annotation.models import Decision, Label, Release
from annotation.site.backups.saving import make_backup
from annotation.site.backups.tables import TRANSIENT, columns_of, saved_models
from tests.annotation.site.backups.acts import members_of
from tests.builders import command, label_all

# A type that is not here needs its spelling in annotation/backups/tables.py, and a round trip.
KNOWN_TYPES = """Auto BigAuto BigInteger Binary Boolean Char Date DateTime Float Integer JSON
    PositiveInteger PositiveSmallInteger SmallInteger Text UUID"""


def test_every_table_is_saved_or_listed_as_transient(backup):
    saved = json.loads(members_of(backup)["manifest.json"])["tables"]
    assert sorted([*saved, *TRANSIENT]) == connection.introspection.table_names(include_views=True)
    types = {kind for model in saved_models(apps).values() for kind in columns_of(model).values()}
    assert types <= {f"{name}Field" for name in KNOWN_TYPES.split()}
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


def test_labels_given_during_a_backup_neither_wait_nor_enter_it(
    transactional_db, campaign, ann, bea, tmp_path
):
    label_all(campaign, ann)
    command("backup", tmp_path / "before.zip")

    def work():
        try:
            label_all(campaign, bea)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as colleague:
        # The backup stands still after its first rows, until the colleague has finished.
        make_backup(tmp_path / "during.zip", lambda *_: colleague.submit(work).result(30))
    assert (Label.objects.count(), Decision.objects.count()) == (20, 10)
    before, during = (members_of(tmp_path / name) for name in ("before.zip", "during.zip"))
    del before["manifest.json"], during["manifest.json"]
    assert during == before


def test_a_backup_that_fails_or_is_misplaced_spoils_no_file(backup, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    (tmp_path / "thesis.tex").write_text("Chapter 1")
    files, earlier = set(tmp_path.iterdir()), backup.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        make_backup(backup, interrupt)
    for place, message in [
        (tmp_path / "thesis.tex", "exists and is not a backup"),
        (tmp_path, "is not a file"),
        (tmp_path / "absent" / "backup.zip", "could not be written: No such file"),
    ]:
        with pytest.raises(CommandError, match=message):
            command("backup", place)
    assert (set(tmp_path.iterdir()), backup.read_bytes()) == (files, earlier)
    assert (tmp_path / "thesis.tex").read_text() == "Chapter 1"


def test_a_damaged_release_is_reported_and_an_older_backup_mends_it(backup, tmp_path, capsys):
    name = Release.objects.get().file
    path = tmp_path / "files" / name
    whole = path.read_bytes()
    path.write_bytes(whole[:-1])
    assert command("backup", tmp_path / "altered.zip")["damaged_files"] == [name]
    assert name in capsys.readouterr().err

    for older_then_newer in (backup, tmp_path / "altered.zip"):
        command("restore", older_then_newer, "--overwrite")
        assert path.read_bytes() == whole
    default_storage.delete(name)
    assert command("backup", backup)["damaged_files"] == [name]
