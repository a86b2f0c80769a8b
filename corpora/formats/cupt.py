"""CoNLL-U Plus with a column of marks: PARSEME's `.cupt`, and FrSemCor's six columns.

`1:VID` opens an expression that later `1`s go on with, a tag with no number is the word's own, and
`;` parts a word's marks. The other columns are kept as plain CoNLL-U.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from core import limits
from core.errors import FileError
from core.pos import VERB, universal_pos, written_pos
from core.progress import Progress
from core.text import composed, normalise_lemma
from core.translation import gettext as _
from corpora.formats import conllu
from corpora.formats.checks import check_line_ends
from corpora.formats.expressions import expression_record, head_of
from corpora.formats.mending import COLUMNS
from corpora.formats.records import (
    NOTHING_STATED,
    OccurrenceRecord,
    SentenceRecord,
    Stated,
    Token,
    made_key,
)

NAME = "cupt"
MARKS = "PARSEME:MWE"
# Kept in MISC where a word's expressions do not come by rising number.
ORDER = "ExpressionOrder="

_SUPERSENSES = "FRSEMCOR:NOUN"
_BY_WIDTH = {6: ("ID", "FORM", "LEMMA", "XPOS", "FEATS", _SUPERSENSES), 11: (*COLUMNS, MARKS)}
_DECLARATION = re.compile(r"\s*#\s*global\.columns\s*=(.*)")
_DECLARES_MARKS = re.compile(rb"^#\s*global\.columns\s*=.*(PARSEME:MWE|FRSEMCOR:NOUN)", re.M)
_SIX_COLUMNS = re.compile(rb"1 *(\t[^\t]+){5}\s*")
_NUMBERED = re.compile(r"([0-9]{1,6})\s*(?::\s*(.*))?")
_VERBAL = re.compile(r"(VID|LVC|IRV|VPC|IVPC|MVC|IAV|LS\.ICV)\b")
# Those of the French Treebank's tags that `written_pos` does not know.
_FRENCH_TAGS = {
    **dict.fromkeys(("CLS", "CLO", "CLR", "PROREL", "PROWH"), "PRON"),
    **dict.fromkeys(("P+D", "P+PRO"), "ADP"),
    **dict.fromkeys(("VS", "VIMP"), VERB),
    "CC": "CCONJ",
    "CS": "SCONJ",
    "I": "INTJ",
    "ADVWH": "ADV",
    "ADJWH": "ADJ",
    "DETWH": "DET",
}


class Marked(NamedTuple):
    """A sentence whose targets are those that the file marks, and each one's tags by its id."""

    sentence: SentenceRecord
    answers: dict[str, tuple[str, ...]]


@dataclass
class _Mark:
    line: int
    words: list[int] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)


# By an expression's number, or by a word's id as text for its own tag.
_Marks = dict[int | str, _Mark]


def is_cupt(head: bytes, suffix: str) -> bool:
    if suffix in (".cupt", ".frsemcor") or _DECLARES_MARKS.search(head):
        return True
    lines = (line for line in head.splitlines() if line.strip() and not line.startswith(b"#"))
    return head.startswith(b"# ") and bool(_SIX_COLUMNS.fullmatch(next(lines, b"")))


class _Columns:
    """Takes the marks out of a file's sentences, which keep their lines' numbers."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._names: Sequence[str] = ()
        # Those of the sentence that was last handed on.
        self.marks: _Marks = {}

    @property
    def has_supersenses(self) -> bool:
        return _SUPERSENSES in self._names

    def plain(self, sources: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        for first, source in sources:
            check_line_ends(source, self._file, first)
            lines: list[str] = []
            self.marks = {}
            for number, line in enumerate(source.split("\n"), first):
                if declared := _DECLARATION.match(line):
                    self._declare(declared[1].upper().split(), number)
                else:
                    is_comment = line.lstrip().startswith("#")
                    lines.append(line if is_comment else self._row(line, number))
            if lines:
                yield number + 1 - len(lines), "\n".join(lines)

    def _declare(self, names: Sequence[str], line: int) -> None:
        if not ({"ID", "FORM"} <= {*names} and {MARKS, _SUPERSENSES} & {*names}):
            cause = _("“# global.columns” must name ID, FORM and PARSEME:MWE")
            raise FileError(self._file, cause, line)
        self._names = names

    def _row(self, line: str, number: int) -> str:
        cells = [cell.strip() or cell for cell in line.rstrip().split("\t")]
        self._names = self._names or _BY_WIDTH.get(len(cells), _BY_WIDTH[11])
        if len(cells) != len(self._names):
            cause = _("a line has %(due)d columns, separated by tabs; this one has %(count)d")
            raise FileError(
                self._file, cause % {"due": len(self._names), "count": len(cells)}, number
            )
        row = dict(zip(self._names, cells, strict=True))
        if "UPOS" not in row:
            tag = row.get("XPOS", "")
            row["UPOS"] = _FRENCH_TAGS.get(tag) or written_pos(tag) or "X"
        cell = row[_SUPERSENSES if self.has_supersenses else MARKS]
        if cell not in ("*", "_"):
            numbers = self._mark(row["ID"], cell, number)
            if numbers != sorted(numbers):
                order = ORDER + ",".join(map(str, numbers))
                row["MISC"] = order if row.get("MISC", "_") == "_" else f"{row['MISC']}|{order}"
        return "\t".join(row.get(name, "_") for name in COLUMNS)

    def _mark(self, word: str, cell: str, line: int) -> list[int]:
        """Add a word's marks to the sentence's, and return the numbers of its expressions."""
        if not re.fullmatch("[0-9]{1,9}", word):
            cause = _("“%(id)s” is not a word, so it cannot be marked; mark its words")
            raise FileError(self._file, cause % {"id": word[:40]}, line)
        numbers = []
        for code in filter(None, map(str.strip, cell.split(";"))):
            numbered = _NUMBERED.fullmatch(code)
            name, tags = (int(numbered[1]), numbered[2] or "") if numbered else (word, code)
            mark = self.marks.setdefault(name, _Mark(line))
            mark.tags += filter(None, (composed(unquote(tag.strip())) for tag in tags.split(",")))
            if mark.words[-1:] != [int(word) - 1]:
                mark.words.append(int(word) - 1)
                numbers += [name] if isinstance(name, int) else []
        return numbers


def _sentences(
    path: Path, pos: Collection[str] | None, notes: Counter[str], progress: Progress, language: str
) -> Iterator[tuple[SentenceRecord, _Marks, bool]]:
    columns = _Columns(path.name)
    sources = columns.plain(conllu.sentence_sources(path, progress))
    for sentence in conllu.read_sources(sources, path.name, pos, notes, language):
        yield sentence, columns.marks, columns.has_supersenses


def read(
    path: Path,
    pos: Collection[str] | None,
    notes: Counter[str],
    progress: Progress,
    stated: Stated = NOTHING_STATED,
) -> Iterator[SentenceRecord]:
    """As a corpus, the file is a treebank like any other: its marks are gold, and are left out."""
    return (found[0] for found in _sentences(path, pos, notes, progress, stated.language))


def read_marked(path: Path, notes: Counter[str], progress: Progress) -> Iterator[Marked]:
    for position, (sentence, marks, nominal) in enumerate(
        _sentences(path, (), notes, progress, "")
    ):
        tokens = conllu.tokens(sentence.source, sentence.text) if marks else []
        targets, answers = [], {}
        for name, mark in marks.items():
            if nominal and not mark.tags:
                notes[_("Expressions left out because they have no supersense")] += 1
                continue
            tags = _checked_tags(name, mark, path.name)
            target = _target(sentence.text, tokens, mark, nominal=nominal)
            # A word's own tag has the id that the word gets in any corpus of this file.
            last = f"e{name:03}" if isinstance(name, int) else f"t{mark.words[0]:03}"
            targets.append(replace(target, key=made_key(position, last)))
            answers[targets[-1].key] = tags
        yield Marked(replace(sentence, occurrences=tuple(targets)), answers)


def _checked_tags(name: int | str, mark: _Mark, file: str) -> tuple[str, ...]:
    values = {"number": name, "most": limits.KEY_CHARACTERS}
    if not mark.tags:
        cause = _("expression %(number)s has no category; write it on its first word, as 1:VID")
    elif max(map(len, mark.tags)) > limits.KEY_CHARACTERS:
        cause = _("a key is longer than the limit of %(most)d characters")
    elif any("\0" in tag for tag in mark.tags):
        cause = _("a category holds a null character")
    else:
        return tuple(dict.fromkeys(mark.tags))
    raise FileError(file, cause % values, mark.line)


def _target(text: str, tokens: Sequence[Token], mark: _Mark, *, nominal: bool) -> OccurrenceRecord:
    own = [tokens[index] for index in mark.words]
    lemma = " ".join(token.form if token.lemma in ("", "_") else token.lemma for token in own)
    head = tokens[head_of(tokens, mark.words, "NOUN" if nominal else "")]
    pos = universal_pos(head.pos) or "X"
    if nominal and len(own) > 1 and pos != "PROPN":
        pos = "NOUN"
    elif _VERBAL.match(mark.tags[0]):
        pos = VERB
    return expression_record(text, tokens, mark.words, normalise_lemma(lemma), pos)
