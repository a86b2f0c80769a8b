"""WebAnno TSV 3.3, with one span layer for senses.

Offsets count UTF-16 units through the whole document. INCEpTION's reader takes a sentence to start
at its first token, and refuses a final empty line. The library `web_anno_tsv` takes a layer's
second feature for its label, and stops at a `#Sentence.id`.
A span has no gaps, so each word of an expression's other pieces gives only its `occurrence`.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, count
from typing import TextIO

from annotation.exports.records import GoldItem, GoldSentence
from annotation.exports.target import Target, Write, create_text
from annotation.exports.words import Word, other_pieces, written_words

_HEADER = "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Sense|{features}\n\n"
_FEATURES = ("lemma", "value", "occurrence", "pos")
_NO_SENSE = "_\t_\t_\t_"
_NAMED = {"\t": "t", "\n": "n", "\f": "f", "\r": "r", "\b": "b"}
_RESERVED_IN_TEXT = re.compile(r"[\\\x00-\x0a\x0c-\x1f]")
_ENDS_A_CELL = re.compile(r"[\t\n\r]")
_RESERVED_IN_VALUE = re.compile(r"[\\\[\]|_;*\t\n]|->")


@contextmanager
def open_writer(target: Target) -> Iterator[Write]:
    with create_text(target.path(".tsv")) as file:
        yield _Writer(file, target).write


class _Writer:
    def __init__(self, file: TextIO, target: Target) -> None:
        self._file, self._target = file, target
        self._features = sorted(_FEATURES) if target.keeps_faults else _FEATURES
        self._form = _value if target.keeps_faults else _token
        file.write(_HEADER.format(features="|".join(self._features)))
        self._sentences = self._offset = 0

    def write(self, sentence: GoldSentence) -> None:
        key = sentence.key or f"{sentence.corpus}-{sentence.position + 1}"
        for words in written_words(sentence):
            self._write_words(key, sentence.text, words)

    def _write_words(self, key: str, text: str, words: Sequence[Word]) -> None:
        self._sentences += 1
        first, last = words[0][0].start, words[-1][0].end
        units = _utf16_offsets(text)
        shift = self._offset - units[first]
        lines = [f"\n#Sentence.id={_text(key)}\n" if self._target.keeps_faults else "\n"]
        lines += [f"#Text={_text(line)}\n" for line in text[first:last].split("\n")]
        said = [self._sense(item) if item else _NO_SENSE for _token, item in words]
        for index, (head, *_others) in other_pieces(words).items():
            said[index] = f"*\t*\t{said[head].split(chr(9))[_FEATURES.index('occurrence')]}\t*"
        forms = [token.form for token, _item in words]
        if self._target.keeps_faults or _ENDS_A_CELL.search(text):
            forms = list(map(self._form, forms))
        lines += [
            f"{self._sentences}-{number}\t{shift + units[token.start]}-{shift + units[token.end]}"
            f"\t{form}\t{sense}\t\n"
            for number, (token, _item), form, sense in zip(count(1), words, forms, said)
        ]
        self._file.write("".join(lines))
        self._offset = shift + units[last] + 1

    def _sense(self, item: GoldItem) -> str:
        said = item.lemma, self._target.label(item), item.key, item.pos
        values = dict(zip(_FEATURES, said, strict=True))
        return "\t".join(_value(values[feature]) for feature in self._features)


def _utf16_offsets(text: str) -> Sequence[int]:
    if max(text) <= "\uffff":
        return range(len(text) + 1)
    return list(accumulate((1 if char <= "\uffff" else 2 for char in text), initial=0))


def _token(form: str) -> str:
    """INCEpTION writes a token as it stands. Only one that would break its line is escaped."""
    return _text(form) if _ENDS_A_CELL.search(form) else form


def _text(text: str) -> str:
    return _RESERVED_IN_TEXT.sub(_escaped, text)


def _value(text: str) -> str:
    return text if text.isalpha() else _RESERVED_IN_VALUE.sub(_escaped, text.replace("\r", " "))


def _escaped(match: re.Match[str]) -> str:
    return "\\" + _NAMED.get(match[0], match[0])
