import importlib
import shutil
import stat
import sys
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import connection

from annotation import migrations
from annotation.models import Campaign, Event, Label, Vector
from annotation.site.backups.restoring import restore_backup
from core.errors import PolysemeError
from senses.models import Inventory
from tests.annotation.site.backups.acts import everything, sqlite_site
from tests.builders import command
from tests.stored import VERSIONS

AWKWARD = 'é\t"\\N\\\r\n\u2028%s ? 🙂'
LATER_MIGRATION = """
import os
from django.db import migrations, models

def note_the_labels(apps, editor):
    apps.get_model("annotation", "Label").objects.update(remark="migrated")
    event = apps.get_model("annotation", "Event").objects.first()
    event.pk = None
    event.save()
    assert not os.environ.get("LATER_FAILS")

class Migration(migrations.Migration):
    dependencies = [("annotation", {latest!r})]
    operations = [
        migrations.RenameField("Label", "comment", "remark"),
        migrations.CreateModel("Later", [("id", models.BigAutoField(primary_key=True))]),
        migrations.RunPython(note_the_labels),
    ]
"""


def constraints():
    with connection.cursor() as cursor:
        names = connection.introspection.table_names()
        found = (connection.introspection.get_constraints(cursor, name) for name in names)
        return [sorted(map(str, each.items())) for each in found]


def test_every_value_comes_back_from_a_trip_through_a_new_sqlite_site(
    transactional_db, settings, tmp_path
):
    """On PostgreSQL, this goes from each database to the other."""
    restore_backup(VERSIONS[-1] / "backup.zip", None, keep_key=True)
    whole_second = datetime(2024, 2, 29, 23, 59, 59, tzinfo=UTC)
    Label.objects.filter(pk=Label.objects.first().pk).update(
        comment=AWKWARD, created_at=whole_second, sequence=2**63 - 1, shown=[AWKWARD, None, 1e-9]
    )
    Event.objects.update(created_at=whole_second.replace(microsecond=120_000))
    Vector.objects.filter(pk=Vector.objects.first().pk).update(data=bytes(range(256)))
    Campaign.objects.update(control_share=0.1 + 0.2)
    Inventory.objects.update(dump_date=date(2018, 4, 20))
    erased = User.objects.create_user("gone").pk
    User.objects.filter(pk=erased).delete()
    before, schema = everything(), constraints()

    saved = command("backup", tmp_path / "there.zip")
    other = sqlite_site(tmp_path / "home")
    restored = other.command("restore", tmp_path / "there.zip")
    assert (restored["rows"], restored["files"]) == (saved["rows"], 2)
    assert (other.home / "secret-key").read_text() == settings.SECRET_KEY
    assert stat.S_IMODE((other.home / "secret-key").stat().st_mode) == 0o600
    other.command("backup", tmp_path / "back.zip")
    User.objects.create_user("made after the backup")
    command("restore", tmp_path / "back.zip", "--overwrite")

    assert everything() == before
    assert constraints() == schema
    assert Label.objects.filter(created_at=whole_second, shown=[AWKWARD, None, 1e-9]).count() == 1
    assert User.objects.create_user("next").pk == erased + 1


def test_a_key_from_the_environment_must_be_the_backups_or_be_chosen(
    backup, settings, monkeypatch, tmp_path
):
    monkeypatch.setenv("POLYSEME_SECRET_KEY", settings.SECRET_KEY)
    assert command("restore", backup, "--overwrite")["files"] == 1
    settings.SECRET_KEY = "another"
    with pytest.raises(CommandError, match=r"pseudonyms would change.*--keep-key"):
        command("restore", backup, "--overwrite")
    restore_backup(backup, tmp_path / "key", overwrite=True, keep_key=True)
    assert not (tmp_path / "key").exists()


@pytest.fixture
def later_version(settings, tmp_path, monkeypatch):
    """Give the code one more migration, and return what takes it away again."""
    package = shutil.copytree(Path(migrations.__file__).parent, tmp_path / "later_migrations")
    latest = max(package.glob("0*.py")).stem
    (package / "9999_later.py").write_text(LATER_MIGRATION.format(latest=latest))
    monkeypatch.syspath_prepend(tmp_path)
    importlib.invalidate_caches()
    yield lambda on: setattr(
        settings, "MIGRATION_MODULES", {"annotation": "later_migrations"} if on else {}
    )
    for name in [name for name in sys.modules if name.startswith("later_migrations")]:
        del sys.modules[name]


def test_a_later_version_restores_and_then_migrates_but_not_the_reverse(
    backup, later_version, monkeypatch, tmp_path
):
    User.objects.create_user("made after the backup")
    before = everything()
    later_version(True)
    with monkeypatch.context() as failing, pytest.raises(AssertionError):  # noqa: PT012
        failing.setenv("LATER_FAILS", "1")
        command("restore", backup, "--overwrite")
    assert everything() == before

    try:
        report = command("restore", backup, "--overwrite")
        with connection.cursor() as cursor:
            cursor.execute("SELECT remark FROM annotation_label")
            assert cursor.fetchall() == [("migrated",)] * 20
        assert report["migrations_applied"] == ["annotation.9999_later"]
        command("backup", tmp_path / "later.zip")
        later_version(False)
        with pytest.raises(PolysemeError, match=r"later Polyseme made it.*annotation\.9999_later"):
            restore_backup(tmp_path / "later.zip", None, overwrite=True)
        with pytest.raises(CommandError, match="A later Polyseme has upgraded this database"):
            command("backup", tmp_path / "partial.zip")
    finally:
        # Going back on an upgrade, which also builds the tables at the backup's migrations.
        later_version(False)
        command("restore", backup, "--overwrite")
    assert "annotation_later" not in connection.introspection.table_names()
    assert set(Label.objects.values_list("comment", flat=True)) == {""}
