"""Tell a corpus's format from its content, and read it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from core.errors import FileError, PolysemeError
from core.files import peek, plain_suffix
from core.headers import NO_CHOICES, Choices
from core.languages import checked_language
from core.progress import Progress, ignore_progress
from core.translation import gettext as _
from corpora.formats import conllu, cupt, raganato, table
from corpora.formats.checks import checked_sentences
from corpora.formats.records import SentenceRecord, Stated
from corpora.formats.texts import holds_texts

_Reader = Callable[
    [Path, Collection[str] | None, Counter[str], Progress, Stated], Iterator[SentenceRecord]
]

READERS: dict[str, _Reader] = {
    conllu.NAME: conllu.read,
    cupt.NAME: cupt.read,
    raganato.NAME: raganato.read,
    table.NAME: table.read,
}
# Not among the readers, because it takes a pipeline: see `corpora.parsing`.
RAW_TEXT = "text"

_HEAD_BYTES = 64 * 1024
_SUFFIXES = {
    **dict.fromkeys((".conllu", ".conll"), conllu.NAME),
    **dict.fromkeys((".csv", ".tsv", ".xlsx", ".xls", ".ods", ".jsonl"), table.NAME),
    ".xml": raganato.NAME,
}
_CONLLU_LINE = re.compile(rb"^1(-[0-9]+)? *(\t[^\t\n]*){9,12}$|^# sent_id =", re.MULTILINE)
# A wiktextract entry, which has none of a table's occurrences, or Turtle.
_DICTIONARY = re.compile(rb'\{(?!.*"occurrence"\s*:).*"senses"\s*:\s*\[|@prefix\s')
_TABLE_HEADER = re.compile(
    rb'(^|[,;\t|\r])[ "]*lemm[ae][ "]*([,;\t|\r]|$)'
    rb'|(left ?(context)?|gauche)"?[,;\t]"?(kwic|pivot|hit)"?[,;\t]'
    # AntConc 3 numbers its lines, and writes no header.
    rb"|\A1\t.+\t.+\n2\t",
    re.MULTILINE | re.IGNORECASE,
)


def recognise(path: Path) -> str:
    """Return the name of the file's format: a key of `READERS`, or `RAW_TEXT`."""
    # Without its null bytes and its mark, ASCII looks the same in UTF-16 as in UTF-8.
    head = peek(path, _HEAD_BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    suffix = plain_suffix(path)
    if not head:
        raise FileError(path.name, _("the file is empty"))
    if holds_texts(path):
        return RAW_TEXT
    if head.startswith(b"#FORMAT=WebAnno") or suffix == ".zip":
        cause = _(
            "WebAnno files and INCEpTION projects have an import of their own (import_webanno); "
            "any other zip must hold .txt, .docx or TEI files, or be unpacked first"
        )
        raise FileError(path.name, cause)
    if _DICTIONARY.match(head):
        raise FileError(path.name, _("this is a dictionary; import it as an inventory"))
    if name := _by_content(head, suffix) or _SUFFIXES.get(suffix):
        return name
    if head.startswith(b"PK\x03\x04") or _TABLE_HEADER.search(head[:4096]):
        return table.NAME
    if suffix in (".txt", ".text", "") and not head.startswith(b'{"'):
        return RAW_TEXT
    cause = _(
        "this is not a corpus in CoNLL-U, in FrenchSemEval or Raganato XML, "
        "in a table (CSV, TSV, xlsx, JSONL) or in raw text (.txt, .docx, TEI)"
    )
    raise FileError(path.name, cause)


def _by_content(head: bytes, suffix: str) -> str | None:
    if head.startswith(b"<"):
        return raganato.NAME
    # Before CoNLL-U, which would take its marks for a stray column.
    if cupt.is_cupt(head, suffix):
        return cupt.NAME
    return conllu.NAME if _is_conllu(head) else None


def _is_conllu(head: bytes) -> bool:
    """A table of as many columns may have a row 1 too, but under a header."""
    lines = (line.strip() for line in head.splitlines())
    first = next((line for line in lines if line and not line.startswith(b"#")), b"1")
    return first[:1].isdigit() and bool(_CONLLU_LINE.search(head))


def read_corpus(
    path: Path,
    *,
    format: str | None = None,  # noqa: A002
    pos: Collection[str] | None = None,
    notes: Counter[str] | None = None,
    progress: Progress = ignore_progress,
    language: str = "",
    choices: Choices = NO_CHOICES,
) -> Iterator[SentenceRecord]:
    """Yield a file's sentences, and count in `notes` what was left out or mended.

    Without `pos`, the targets are those that the file marks or, if it marks none, its verbs.
    `language` overrides the one that the file states, and `choices` are for a table.
    """
    name = format or recognise(path)
    if name == RAW_TEXT:
        cause = _("raw text needs a spaCy pipeline; give its language, or name one")
        raise FileError(path.name, cause)
    if name not in READERS:
        message = _("“%(name)s” is not a corpus format. Use one of %(names)s.")
        raise PolysemeError(message % {"name": name, "names": ", ".join([*READERS, RAW_TEXT])})
    stated = Stated(checked_language(language), choices)
    sentences = READERS[name](path, pos, Counter() if notes is None else notes, progress, stated)
    yield from checked_sentences(sentences, path.name)
