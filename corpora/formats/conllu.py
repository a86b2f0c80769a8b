"""CoNLL-U, as https://universaldependencies.org/format.html defines it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from core import limits
from core.errors import FileError
from core.files import read_lines
from core.languages import language_code, takes_french_rules
from core.lemmas import prefixes_particles, with_prefix
from core.pos import UD_TAGS, VERB, universal_pos
from core.progress import Progress
from core.text import composed, normalise_lemma
from core.translation import gettext as _
from corpora.formats.checks import check_line_ends, sentence_too_long
from corpora.formats.comments import Comments
from corpora.formats.mending import mended
from corpora.formats.records import NOTHING_STATED, OccurrenceRecord, SentenceRecord, Stated, Token
from corpora.formats.reflexive import with_reflexive
from corpora.formats.writing import WRITINGS, write_sentence

NAME = "conllu"

_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPREL, _DEPS, _MISC = range(10)
_COLUMNS = 10
# A sentence has no more words than characters; contractions and comments take the other lines.
_MOST_LINES = 2 * limits.SENTENCE_CHARACTERS
_NUMBERS = [str(number) for number in range(_MOST_LINES + 2)]
_NUMBERS_FROM_1 = _NUMBERS[1:]
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_KNOWN_TAGS = frozenset([*UD_TAGS, "_"])
_FRENCH_REFLEXIVES = frozenset({"se", "s'", "s’"})
# As Universal Dependencies and the TIGER treebank name the relation.
_PARTICLE_RELATIONS = frozenset({"compound:prt", "compound:preverb", "svp", "SVP"})
# Only German's tagset has this tag, so it tells the rule where no language is stated.
_GERMAN_PARTICLE = "PTKVZ"
_TREEBANK_FILE = re.compile(r"([a-z]{2,3})_[a-z0-9]+-ud[-.]")

_HEADS: dict[str, int | None] = {"_": None, "0": None, **{n: i for i, n in enumerate(_NUMBERS[1:])}}

_lemma = lru_cache(maxsize=50_000)(normalise_lemma)

_Row = list[str]
_Span = tuple[int, int]


class _Block:
    """One sentence's lines, checked, with the place of each word in its text."""

    def __init__(self, source: str, file: str, first_line: int) -> None:
        self.comments: dict[str, str] = {}
        self.words: list[_Row] = []
        # The index of a contraction's first word gives its row and its number of words.
        self._contractions: dict[int, tuple[_Row, int]] = {}
        self._file, self._first_line = file, first_line
        self._lines = source.split("\n")
        self._read_lines()
        # A stored source has no file, and was checked when it had.
        if file:
            self._check_references()
        self.text = ""
        self.spans: list[_Span] = []

    @cached_property
    def tags(self) -> list[str]:
        tags = [row[_UPOS] for row in self.words]
        return tags if _KNOWN_TAGS.issuperset(tags) else [universal_pos(t) or t for t in tags]

    def _row_error(self, row: _Row, cause: str) -> FileError:
        return FileError(self._file, cause, self._first_line + self._lines.index("\t".join(row)))

    def _read_lines(self) -> None:
        numbers, add = iter(_NUMBERS_FROM_1), self.words.append
        due = next(numbers)
        for number, line in enumerate(self._lines, self._first_line):
            row = line.split("\t")
            if row[_ID] == due and len(row) == _COLUMNS and row[_FORM]:
                add(row)
                due = next(numbers)
            elif line.startswith("#"):
                name, _equals, value = line[1:].partition("=")
                self.comments[name.strip()] = value.strip()
            else:
                self._read_other_line(row, number)

    def _read_other_line(self, row: _Row, number: int) -> None:
        due = len(self.words) + 1
        values = {"id": row[_ID][:40], "due": due, "count": len(row)}
        span = _RANGE.fullmatch(row[_ID])
        if len(row) != _COLUMNS:
            cause = _("a CoNLL-U line has 10 columns, separated by tabs; this one has %(count)d")
        elif not row[_FORM]:
            cause = _("word %(id)s has no form")
        elif _EMPTY_NODE.fullmatch(row[_ID]):
            return
        elif span and int(span[1]) == due < int(span[2]) and not self._in_contraction():
            self._contractions[due - 1] = row, int(span[2]) - due + 1
            return
        elif "-" in row[_ID]:
            cause = _(
                "the range “%(id)s” is malformed: it must go from the next word, %(due)d, "
                "to a later one, and overlap no other range"
            )
        elif row[_ID] == "1":
            cause = _("word 1 comes again; put an empty line between two sentences")
        else:
            cause = _("the id is “%(id)s” where word %(due)d was expected")
        raise FileError(self._file, cause % values, number)

    def _in_contraction(self) -> bool:
        """Tell whether the last range line still waits for some of its words."""
        first = next(reversed(self._contractions), None)
        return first is not None and first + self._contractions[first][1] > len(self.words)

    def _check_references(self) -> None:
        if self._in_contraction():
            row = self._contractions[max(self._contractions)][0]
            cause = _("the range “%(id)s” goes past the sentence's last word")
            raise self._row_error(row, cause % {"id": row[_ID]})
        heads = {"_", *_NUMBERS[: len(self.words) + 1]}
        for row in self.words:
            if row[_HEAD] not in heads:
                cause = _("the head “%(head)s” is not a word of this sentence; is it cut short?")
                raise self._row_error(row, cause % {"head": row[_HEAD][:40]})

    def place_words(self, language: str) -> None:
        written = self.words.copy()
        for first, (row, size) in reversed(self._contractions.items()):
            written[first : first + size] = [row]
        text = self.comments.get("text", "")
        spans = None if "-LRB-" in text else _find_forms(written, text)
        if spans is None:
            text, spans = _join_forms(written, language)
        for first, (_row, size) in self._contractions.items():
            spans[first : first + 1] = [spans[first]] * size
        self.text, self.spans = text, spans

    def occurrences(
        self, pos: Collection[str], language: str, notes: Counter[str]
    ) -> Iterator[OccurrenceRecord]:
        reflexives = self._reflexives_by_head(language) if "PRON" in self.tags else {}
        is_flat = all(row[_DEPREL] in ("root", "dep") for row in self.words)
        particles = {row[_HEAD]: row for row in self.words if row[_DEPREL] in _PARTICLE_RELATIONS}
        for index in [index for index, tag in enumerate(self.tags) if tag in pos]:
            row, tag = self.words[index], self.tags[index]
            lemma, particle = _lemma(row[_LEMMA]), ""
            if lemma in ("", "_"):
                notes[_("Words left out because they have no lemma")] += 1
                continue
            if tag == VERB and row[_ID] in particles:
                lemma, particle = _with_particle(lemma, particles[row[_ID]], language)
            reflexive, is_assumed = reflexives.get(row[_ID], (None, False))
            found = OccurrenceRecord(
                lemma, tag, *self.spans[index], "", index, reflexive, particle, is_assumed
            )
            is_parsed = row[_HEAD] != "_" and not is_flat
            yield found if is_parsed else with_reflexive(found, self.text, language)

    def _reflexives_by_head(self, language: str) -> dict[str, tuple[_Span, bool]]:
        """Each pronoun's span, and whether it takes a French rule on trust."""
        clitics = _FRENCH_REFLEXIVES if takes_french_rules(language) else ()
        return {
            row[_HEAD]: (span, not (language or _is_reflexive(row)))
            for row, tag, span in zip(self.words, self.tags, self.spans, strict=True)
            if tag == "PRON" and (row[_FORM].lower() in clitics or _is_reflexive(row))
        }


def _is_reflexive(row: _Row) -> bool:
    is_argument = row[_DEPREL].startswith(("expl", "obj", "iobj"))
    return row[_DEPREL] == "expl:pv" or (is_argument and "Reflex=Yes" in row[_FEATS])


def _with_particle(verb: str, row: _Row, language: str) -> tuple[str, str]:
    """Return the lemma and, unless the language joins the two, the particle beside it."""
    particle = _lemma(row[_FORM]).lower()[: limits.LEMMA_CHARACTERS]
    if prefixes_particles(language) or row[_XPOS] == _GERMAN_PARTICLE:
        return with_prefix(verb, particle), ""
    return verb, particle


def _find_forms(rows: Sequence[_Row], text: str) -> list[_Span] | None:
    """Return each form's span, or None unless the text is these forms and white space."""
    spans = []
    end = 0
    for row in rows:
        start = text.find(form := row[_FORM], end)
        if start != end and (start < 0 or not text[end:start].isspace()):
            return None
        end = start + len(form)
        spans.append((start, end))
    return spans if end == len(text) else None


def _join_forms(rows: Sequence[_Row], language: str) -> tuple[str, list[_Span]]:
    forms = [row[_FORM] for row in rows]
    if "-LRB-" in forms or not any("SpaceAfter=No" in row[_MISC] for row in rows):
        return write_sentence(forms, [row[_UPOS] for row in rows], language)
    text, spans = "", []
    for row in rows:
        spans.append((len(text), len(text) + len(row[_FORM])))
        text += row[_FORM] + ("" if "SpaceAfter=No" in row[_MISC] else " ")
    return text[: spans[-1][1]], spans


def sentence_sources(path: Path, progress: Progress) -> Iterator[tuple[int, str]]:
    lines: list[str] = []
    number = size = 0
    for number, line in read_lines(path, progress):
        if line and not line.isspace():
            lines.append(line)
            size += len(line)
            if len(lines) > _MOST_LINES or size > limits.LINE_BYTES:
                raise sentence_too_long(path.name, number - len(lines) + 1)
        elif lines:
            yield number - len(lines), "\n".join(lines)
            lines, size = [], 0
    if lines:
        yield number - len(lines) + 1, "\n".join(lines)


def read_sources(
    sources: Iterator[tuple[int, str]],
    file: str,
    pos: Collection[str] | None,
    notes: Counter[str],
    language: str = "",
) -> Iterator[SentenceRecord]:
    """Read CoNLL-U sentences, each given with the number of its first line in the file."""
    wanted = frozenset([VERB] if pos is None else pos)
    document = name = file.partition(".")[0]
    comments = Comments()
    for line, raw_source in sources:
        check_line_ends(raw_source, file, line)
        source = composed(raw_source)
        try:
            block = _Block(source, file, line)
        except FileError:
            # Kept as it is mended, so that every export of it is CoNLL-U.
            source = mended(source, notes)
            block = _Block(source, file, line)
        if "newdoc id" in block.comments or "newdoc" in block.comments:
            document = block.comments.get("newdoc id") or f"{name}-{line}"
        language = language or _own_language(block, file)
        metadata = comments.metadata(block.comments, has_words=bool(block.words))
        if not block.words:
            notes[_("Blocks of comments left out because they have no words")] += 1
            continue
        block.place_words(language)
        if block.comments.get("text", block.text) != block.text:
            notes[_("Sentences written out from their words, which differ from “# text”")] += 1
        yield SentenceRecord(
            text=block.text,
            occurrences=tuple(block.occurrences(wanted, language, notes)),
            key=block.comments.get("sent_id", ""),
            document=document,
            source_format=NAME,
            source=source,
            file=file,
            line=line,
            language=language,
            metadata=metadata,
        )


def _own_language(block: _Block, file: str) -> str:
    """The language in a comment or, as in `de_gsd-ud-dev.conllu`, in a treebank's name."""
    if said := block.comments.get("language") or block.comments.get("lang"):
        return language_code(said)
    return named[1] if (named := _TREEBANK_FILE.match(file)) else ""


def read(
    path: Path,
    pos: Collection[str] | None,
    notes: Counter[str],
    progress: Progress,
    stated: Stated = NOTHING_STATED,
) -> Iterator[SentenceRecord]:
    return read_sources(sentence_sources(path, progress), path.name, pos, notes, stated.language)


def _stored_block(source: str, text: str) -> _Block:
    """Read a source again. Its text tells which language's rules wrote it out, if any did."""
    block = _Block(source, "", 1)
    for language in (*WRITINGS, ""):
        block.place_words(language)
        if text in ("", block.text):
            break
    return block


def occurrences(sentence: SentenceRecord, pos: Collection[str]) -> tuple[OccurrenceRecord, ...]:
    block = _stored_block(sentence.source, sentence.text)
    return tuple(block.occurrences(pos, sentence.language, Counter()))


def tokens(source: str, text: str = "") -> list[Token]:
    block = _stored_block(source, text)
    return list(map(_as_token, block.words, block.spans))


def _as_token(row: _Row, span: _Span) -> Token:
    _id, form, lemma, pos, fine_pos, features, head, relation, _deps, _misc = row
    fine_pos = "" if fine_pos == "_" else fine_pos
    relation = "" if relation == "_" else relation
    features = "" if features == "_" else features
    # An export makes one for each word, and `Token` itself takes twice as long.
    fields = form, span[0], span[1], lemma, pos, fine_pos, _HEADS[head], relation, features
    return tuple.__new__(Token, fields)
