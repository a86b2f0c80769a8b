import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from core import limits
from core.errors import PolysemeError
from corpora.downloading import download_pipeline
from corpora.pipelines import check_pipeline, downloads_folder, pipeline_for

NAME = "de_core_news_md"
FILES = {"config.cfg": "[nlp]", "parser/model": "w" * 600_000}


def kept():
    files = (path for path in downloads_folder().rglob("*") if path.is_file())
    return {f.relative_to(downloads_folder()).as_posix() for f in files if f.suffix != ".lock"}


def test_a_pipeline_is_downloaded_once_with_progress_and_without_its_code(makers):
    size = len(makers.files[makers.publish(NAME, FILES, requirements=["numpy>=1"])])
    seen = []

    def download(wanted):
        return download_pipeline(wanted, lambda *step: seen.append(step))

    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(download, ["de", NAME]))
    assert sorted(report["downloaded"] for report in reports) == [False, True]
    assert seen[0][0] < seen[-1][0] == seen[-1][1] == size
    assert kept() == {f"{NAME}/config.cfg", f"{NAME}/parser/model"}
    assert makers.requests.count("/compatibility.json") == 1
    check_pipeline(pipeline_for("de"))


def _altered(makers, wheel):
    makers.files[wheel] = makers.files[wheel].replace(b"www", b"wxw")


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (_altered, "its checksum is not"),
        (lambda makers, wheel: makers.cut.add(wheel), "connection to 127.0.0.1 broke"),
        (lambda makers, wheel: makers.files.pop(wheel), "status 404 for de_core"),
        (lambda makers, _: makers.publish("fr_core_news_md", FILES), "publish none of that name"),
        (lambda makers, _: makers.publish(NAME, {"README": ""}), "holds no pipeline"),
        (lambda makers, _: makers.publish(NAME, FILES, requirements=["absent>=1"]), "'absent>=1'"),
        (lambda makers, _: makers.publish(NAME, {"x": "w" * 2**21}), "limit of 1 MB"),
        (lambda makers, _: makers.files.update({"/compatibility.json": b"<html>"}), "spaCy's list"),
    ],
    ids=["altered", "cut", "gone", "unpublished", "empty", "needy", "huge", "portal"],
)
def test_a_failure_is_named_keeps_nothing_and_can_be_tried_again(
    makers, monkeypatch, mishap, cause
):
    monkeypatch.setattr(limits, "PIPELINE_BYTES", limits.MEGABYTE)
    mishap(makers, makers.publish(NAME, FILES))
    with pytest.raises(PolysemeError, match=f"“{NAME}” was not downloaded: .*{cause}"):
        download_pipeline("de")
    assert kept() == set()
    makers.cut.clear()
    makers.publish(NAME, FILES)
    assert download_pipeline("de")["downloaded"]


def test_with_no_connection_the_way_round_is_told(makers, settings):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.SPACY_MIRROR = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(PolysemeError, match=r"cannot be reached.*name that folder"):
            download_pipeline("de")


def test_neither_a_name_nor_a_version_nor_a_file_leads_out_of_the_folder(makers, tmp_path):
    with pytest.raises(PolysemeError, match="neither a pipeline's name"):
        download_pipeline("../de_core")
    assert makers.requests == []
    makers.publish(NAME, {**FILES, "../../../../../escaped": ""})
    table = makers.files["/compatibility.json"]
    wrong = {series: {NAME: ["../1"]} for series in json.loads(table)["spacy"]}
    makers.files["/compatibility.json"] = json.dumps({"spacy": wrong}).encode()
    with pytest.raises(PolysemeError, match="spaCy's list"):
        download_pipeline(NAME)
    makers.files["/compatibility.json"] = table
    download_pipeline(NAME)
    assert [path.parent.name for path in tmp_path.rglob("escaped")] == [NAME]
