"""Files that must not be restored. Each test ends by checking that nothing has changed."""

import random
from zipfile import ZIP_BZIP2, ZipFile

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError

from annotation.site.backups.restoring import restore_backup
from core.errors import PolysemeError
from tests.annotation.site.backups.acts import everything, forged, members_of
from tests.builders import command

LABELS = "tables/annotation_label.jsonl"


@pytest.fixture
def refuses(backup, settings, tmp_path):
    User.objects.create_user("made after the backup")
    settings.MEDIA_ROOT, settings.SECRET_KEY = tmp_path / "site" / "files", "this site's"
    key = tmp_path / "site" / "key"
    key.parent.mkdir()
    key.write_text(settings.SECRET_KEY)
    before = everything()

    def check(file, message):
        if isinstance(file, bytes):
            (tmp_path / "given").write_bytes(file)
            file = tmp_path / "given"
        with pytest.raises(PolysemeError, match=f"{file.name} was not restored: .*({message})"):
            restore_backup(file, key, overwrite=True)

    yield check
    assert everything() == before
    assert [path for path in key.parent.rglob("*") if path.is_file()] == [key]
    assert key.read_text() == "this site's"


def test_foreign_damaged_and_newer_files(backup, refuses, tmp_path):
    with pytest.raises(CommandError, match=r"already holds data.*--overwrite"):
        command("restore", backup)
    whole = backup.read_bytes()
    with ZipFile(tmp_path / "other.zip", "w") as other:
        other.writestr("manifest.json", "{}")
    refuses(tmp_path / "absent.zip", "No such file")
    refuses(tmp_path, "Is a directory")
    for foreign in (b"", b"SQLite format 3\0" * 100, tmp_path / "other.zip"):
        refuses(foreign, "not a file made by `polyseme backup`")
    for length in (50, len(whole) // 2, len(whole) - 1):
        refuses(whole[:length], "cut short")
    with ZipFile(backup) as archive:
        starts = [entry.header_offset + 100 for entry in archive.filelist if entry.file_size > 500]
    for place in random.Random(0).sample(starts, 4):
        refuses(whole[:place] + bytes([whole[place] ^ 16]) + whole[place + 1 :], "damaged")
    altered = members_of(backup)[LABELS].replace(b"__ws_1", b"__ws_2", 1)
    refuses(forged(backup, {LABELS: altered}, sealed=False), "checksum of 'tables/annotation_label")
    refuses(forged(backup, {LABELS: None}, sealed=False), "disagree about 'tables/annotation_label")
    refuses(forged(backup, edit=lambda m: m.update(version=2, tables=7)), "version 2.*Upgrade")


def test_malicious_names_sizes_and_manifests(backup, refuses, monkeypatch):
    upload = f"uploads/{'0' * 36}"
    for name in ("../key", "/key", "releases/../../key", "releases/..", f"{upload}/..\\key", "x"):
        refuses(forged(backup, {f"files/{name}": b"x"}), "no release and no upload")
    refuses(forged(backup, {"files/releases/x": bytes(20_000_000)}), "over 300 times its size")
    for manifest in (b"[" * 5000, b"[]", b"\xff", b'{"version": "1"}'):
        refuses(forged(backup, {"manifest.json": manifest}, sealed=False), "manifest cannot be")

    def rename_a_column(manifest):
        manifest["tables"]["auth_user"]["columns"][0] = 'id"); DROP TABLE auth_user; --'

    refuses(forged(backup, edit=rename_a_column), "'auth_user' is not as its migrations")
    refuses(forged(backup, edit=lambda m: m["tables"].pop("auth_user")), "'auth_user' is not as")
    with ZipFile(copy := forged(backup), "a") as archive:
        archive.writestr("x", b"x", ZIP_BZIP2)
    refuses(copy, "compressed in a way")
    monkeypatch.setattr("core.limits.BACKUP_MANIFEST_BYTES", 1000)
    refuses(backup, "manifest.json is larger")


def test_rows_that_fail_halfway_are_all_taken_back(backup, refuses):
    labels = members_of(backup)[LABELS].splitlines(keepends=True)
    refuses(forged(backup, {LABELS: b"".join(labels[1:])}), "19 rows instead of 20")
    refuses(forged(backup, {LABELS: b"[1]\n"}), "does not have the table's columns")

    def forget_the_users(manifest):
        manifest["tables"]["auth_user"]["rows"] = 0

    refuses(forged(backup, {"tables/auth_user.jsonl": b""}, forget_the_users), "foreign key")
