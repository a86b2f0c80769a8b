"""The database files of Princeton's WordNet, as its manual pages wndb(5) and senseidx(5) give them.

Sense keys are made from the data files, so `index.sense` is not needed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from core.errors import FileError
from core.files import decode_text
from core.languages import language_code
from core.progress import Progress, part_of
from core.translation import gettext as _
from senses.formats.records import Credit, EntryRecord
from senses.formats.selection import Selection
from senses.formats.wordnets.synsets import Meaning, Wordnet

# Verbs lead, so that a preview has words to show, and not numerals, before its time is up.
_PARTS = {"verb": "VERB", "noun": "NOUN", "adj": "ADJ", "adv": "ADV"}
_NAME = re.compile(r"(data|index)\.(noun|verb|adj|adv)|(noun|verb|adj|adv)\.exc")
_KINDS = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}
_SATELLITE = "s"
_HYPERNYM, _HEAD = ("@", "@i"), ("&",)
# Where an adjective may stand: `galore(ip)`.
_POSITION = re.compile(r"\((a|p|ip)\)$")
# A quotation is an example if it follows a mark; in `as in "to go"` it is part of the definition.
_FIRST_EXAMPLE = re.compile(r'(?:[;:,]|^)\s*(?=")|(?<=\))\s+(?=")')
_EXAMPLE = re.compile(r'"([^"]+)(?:"\s*(?:-+\s*([^;"]+))?|$)')
_COPYRIGHT = re.compile(r"(?m)^(\S.{0,80}?) (Copyright \d{4} by .{1,80}?)\.(?:\s|$)")


class _Synset(NamedTuple):
    kind: str
    lexicographer_file: int
    # Each word, and the number that tells it from the same word elsewhere in that file.
    words: list[tuple[str, int]]
    pointers: list[tuple[str, str]]
    gloss: str


def reads(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def entries(
    files: Mapping[str, bytes], selection: Selection, notes: Counter[str], progress: Progress
) -> Iterator[EntryRecord]:
    """`files` holds the content of each, by name. Senses come in the index's order."""
    parts = [part for part in _PARTS if {f"data.{part}", f"index.{part}"} & files.keys()]
    for name in (f"{kind}.{part}" for part in parts or ["noun"] for kind in ("data", "index")):
        if name not in files:
            raise FileError(name, _("this file of the wordnet is missing; give its whole folder"))
    notice = _notice(f"data.{parts[0]}", files)
    language = "en" if "Princeton" in notice else language_code(selection.language)
    wordnet = Wordnet(language, _credit(notice), notes)
    for done, part in enumerate(parts):
        yield from _entries_of(part, files, wordnet, selection, part_of(progress, done, len(parts)))


def _entries_of(
    part: str,
    files: Mapping[str, bytes],
    wordnet: Wordnet,
    selection: Selection,
    progress: Progress,
) -> Iterator[EntryRecord]:
    name, pos = f"index.{part}", _PARTS[part]
    synsets, forms = _Synsets(f"data.{part}", files), _irregular_forms(f"{part}.exc", files)
    lines = _lines(name, files)
    for number, line in enumerate(lines, start=1):
        if number % 500 == 0:
            progress(number, len(lines))
        if not line or line.startswith(" "):
            continue
        lemma, *fields = line.split()
        if not selection.admits(lemma, pos, wordnet.language, wordnet.left_out):
            continue
        try:
            offsets = fields[5 + int(fields[2]) :]
            if not 0 < len(offsets) == int(fields[1]):
                raise ValueError
            meanings = [synsets.meaning(lemma, offset) for offset in dict.fromkeys(offsets)]
        except (IndexError, ValueError):
            raise _damaged(name, number) from None
        yield wordnet.entry((_spaced(lemma), pos), meanings, forms.get(lemma, ()), (name, number))


class _Synsets:
    """A data file's lines, each read when it is asked for.

    They are found by their first field: the byte offset is wrong once line ends have changed.
    """

    def __init__(self, name: str, files: Mapping[str, bytes]) -> None:
        self._name = name
        self._lines = _lines(name, files)
        self._places = {line[:8]: place for place, line in enumerate(self._lines)}
        self._synset = lru_cache(maxsize=10_000)(self._read)

    def meaning(self, lemma: str, offset: str) -> Meaning:
        synset = self._synset(offset)
        above = (self._synset(to) for symbol, to in synset.pointers if symbol in _HYPERNYM)
        definition, *rest = _FIRST_EXAMPLE.split(synset.gloss, maxsplit=1)
        return Meaning(
            self._key(lemma, synset),
            f"{offset}-{synset.kind}",
            definition.strip("; "),
            [_spaced(word) for word, _number in synset.words],
            [_spaced(word) for hypernym in above for word, _number in hypernym.words],
            _EXAMPLE.findall(rest[0]) if rest else (),
        )

    def _key(self, lemma: str, synset: _Synset) -> str:
        # Where a synset has both `Earth` and `earth`, the first gives the key.
        numbers = [number for word, number in synset.words if word.lower() == lemma]
        head = ":"
        if synset.kind == _SATELLITE:
            heads = [to for symbol, to in synset.pointers if symbol in _HEAD]
            word, number = self._synset(heads[0]).words[0]
            head = f"{word.lower()}:{number:02}"
        return (
            f"{lemma}%{_KINDS[synset.kind]}:{synset.lexicographer_file:02}:{numbers[0]:02}:{head}"
        )

    def _read(self, offset: str) -> _Synset:
        if offset not in self._places:
            cause = _("the synset %(id)s is missing; the file is cut short, or of another version")
            raise FileError(self._name, cause % {"id": offset[:20]})
        try:
            return _synset(self._lines[self._places[offset]])
        except (IndexError, ValueError):
            raise _damaged(self._name, self._places[offset] + 1) from None


def _synset(line: str) -> _Synset:
    fields, gloss = line.split("|", 1)
    _offset, file, kind, count, *rest = fields.split()
    if kind not in _KINDS:
        raise ValueError
    end = 2 * int(count, 16)
    words = [(_POSITION.sub("", rest[at]), int(rest[at + 1], 16)) for at in range(0, end, 2)]
    places = range(end + 1, end + 1 + 4 * int(rest[end]), 4)
    pointers = [(rest[at], rest[at + 1]) for at in places if rest[at] in _HYPERNYM + _HEAD]
    return _Synset(kind, int(file), words, pointers, gloss.strip())


def _irregular_forms(name: str, files: Mapping[str, bytes]) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for form, *lemmas in filter(None, map(str.split, _lines(name, files))):
        for lemma in lemmas:
            forms[lemma].append(form)
    return forms


def _lines(name: str, files: Mapping[str, bytes]) -> list[str]:
    return decode_text(name, files[name]).split("\n") if files.get(name) else []


def _notice(name: str, files: Mapping[str, bytes]) -> str:
    """The licence, which opens each file in lines that start with a space and a number."""
    top = files[name][:20_000].decode(errors="replace").replace("\0", "")
    return "\n".join(line.strip() for line in re.findall(r"(?m)^ +\d+(.*)", top))


def _credit(notice: str) -> Credit:
    if not (found := _COPYRIGHT.search(notice)):
        return Credit(notice=notice, by_frequency="Princeton" in notice)
    title, holder = found.groups()
    url = "https://wordnet.princeton.edu/" if "Princeton" in holder else ""
    return Credit(f"{title}, {holder}", f"{title} licence", url, notice, "Princeton" in notice)


def _spaced(word: str) -> str:
    return word.replace("_", " ")


def _damaged(name: str, line: int) -> FileError:
    return FileError(name, _("this line is damaged, or is not in WordNet's format"), line)
