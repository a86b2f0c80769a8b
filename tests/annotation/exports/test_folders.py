import hashlib
import io
import os
import zipfile

import pytest

from annotation.exports.archive import zip_folder
from annotation.exports.folders import staged_folder
from core.errors import PolysemeError
from tests.annotation.exports.gold import export, json_rows, numbered


def export_to(out, sentences, **options):
    with staged_folder(out, **options) as folder:
        export(folder, sentences)


def test_the_checksums_cover_every_file(tmp_path):
    export_to(tmp_path, numbered(["d1"]))
    lines = (tmp_path / "SHA256SUMS").read_text().splitlines()
    assert sorted(lines) == sorted(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(tmp_path).as_posix()}"
        for path in tmp_path.rglob("*.*")
    )


def test_a_failed_export_leaves_nothing(tmp_path):
    def failing():
        yield from numbered(["d1"])
        raise OSError(28, "No space left on device")

    with pytest.raises(PolysemeError, match="No space left"):
        export_to(tmp_path / "new" / "out", failing())
    assert not list(tmp_path.iterdir())


def test_an_earlier_export_is_replaced(tmp_path):
    export_to(tmp_path, numbered(["d1"]))
    export_to(tmp_path, numbered(["d2"]))
    assert [row["label"] for row in json_rows(tmp_path / "camp.jsonl")] == ["d2"]


@pytest.mark.parametrize("name", ["README.md", "inventory"])
def test_the_users_own_file_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(PolysemeError, match="in the way"):
        export_to(tmp_path, numbered(["d1"]))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_an_export_without_text_does_not_join_one_with_text(tmp_path):
    export_to(tmp_path, numbered(["d1"]))
    with pytest.raises(PolysemeError, match="not empty"):
        export_to(tmp_path, numbered(["d1"]), must_be_empty=True)


def test_archives_do_not_depend_on_the_clock(tmp_path):
    export(tmp_path, numbered(["d1"]), format="xlsx")
    first, second = io.BytesIO(), io.BytesIO()
    zip_folder(tmp_path, "camp", first)
    os.utime(tmp_path / "README.md", (1e9, 1e9))
    zip_folder(tmp_path, "camp", second)
    assert first.getvalue() == second.getvalue()
    with zipfile.ZipFile(tmp_path / "camp.xlsx") as workbook:
        assert {part.date_time[0] for part in workbook.infolist()} == {1980}
