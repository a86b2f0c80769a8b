"""The formats that gold can be written in."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from pathlib import PurePosixPath
from typing import NamedTuple

from annotation.exports import conllu, cupt, fse, layouts, tables, webanno, wic
from annotation.exports.target import Target, Write


class Format(NamedTuple):
    """`is_table`: it has one row an item. `gives_corpus_back`: it takes sentences with no item."""

    title: str
    open_writer: Callable[[Target], AbstractContextManager[Write]]
    is_table: bool = False
    gives_corpus_back: bool = False
    layout: Callable[[str, str, Collection[str]], PurePosixPath] = layouts.folder_each


FORMATS = {
    "fse": Format("FrenchSemEval XML", fse.open_writer),
    "flue": Format("XML for FLUE", fse.open_flue_writer, layout=layouts.for_flue),
    "conllu": Format("CoNLL-U", conllu.open_writer, gives_corpus_back=True),
    "cupt": Format("PARSEME .cupt", cupt.open_writer, gives_corpus_back=True),
    "jsonl": Format("JSONL", tables.open_jsonl_writer, is_table=True),
    "csv": Format("CSV", tables.open_csv_writer, is_table=True),
    "xlsx": Format("Excel", tables.open_xlsx_writer, is_table=True),
    "webanno": Format("WebAnno TSV 3.3", webanno.open_writer),
    "wic": Format("WiC", wic.open_writer),
}
