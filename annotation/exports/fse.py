"""FrenchSemEval's XML and key files, as Raganato's scorer and FLUE's reader take them.

Both want a key line for every instance, and split it on white space. FLUE also wants a lemma, a
part of speech and some text on every token; `V` for a verb; and ids of one, two and three parts
for texts, sentences and instances, since it takes others for repeats of each other.
An instance is one element, so the words of its other pieces name it in `part_of`.
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from typing import TextIO

from annotation.exports.markup import escape_xml
from annotation.exports.records import GoldItem, GoldSentence
from annotation.exports.target import Target, Write, create_text, joined_keys
from annotation.exports.words import Word, other_pieces, own_tokens, source_tokens, written_words
from core.languages import language_code, takes_french_rules
from core.pos import VERB
from corpora.formats.records import Token

_THREE_PARTS = re.compile(r"[^.\s]+\.[^.\s]+\.[^.\s]+")
_NAMES_ITS_SENTENCE = re.compile(r"(?P<id>(?P<text>\w+)\.s(?P<number>[0-9]{1,18}))\.[^.\s]+")
_ANY_SHAPE = re.compile(r"\S+")


def open_writer(target: Target) -> AbstractContextManager[Write]:
    """Give ids and parts of speech back as they came. Other French verbs are `V`."""
    is_french = takes_french_rules(language_code(target.language))
    verb = "V" if is_french and not target.keeps_faults else VERB
    return _open(target, verb, keeps_any_id=not target.keeps_faults)


def open_flue_writer(target: Target) -> AbstractContextManager[Write]:
    target.pos_names[VERB] = "V"
    return _open(target, "V", keeps_any_id=False)


@contextmanager
def _open(target: Target, verb: str, *, keeps_any_id: bool) -> Iterator[Write]:
    with (
        create_text(target.path(".data.xml")) as xml,
        create_text(target.path(".gold.key.txt")) as keys,
    ):
        language, name = escape_xml(target.language), escape_xml(target.name)
        xml.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        xml.write(f'<corpus lang="{language}" source="{name}">\n')
        yield _Writer(xml, keys, target.pos_names, verb, keeps_any_id).write
        xml.write("</text>\n</corpus>\n")


class _Writer:
    def __init__(
        self, xml: TextIO, keys: TextIO, pos_names: dict[str, str], verb: str, keeps_any_id: bool
    ) -> None:
        self._xml, self._keys, self._pos_names = xml, keys, pos_names
        self._verb, self._keeps_any_id = verb, keeps_any_id
        self._open_text = ""
        self._last_numbers: dict[str, int] = {}

    def write(self, sentence: GoldSentence) -> None:
        for copy, words in enumerate(self._words(sentence)):
            # The corpus's checksum keeps a made-up id clear of those that came with the data.
            spare_id = f"d{zlib.crc32(sentence.corpus.encode())}.s{sentence.position:03d}"
            spare_id += f"-{copy}" if copy else ""
            sentence_id = self._id_from_items(words) or spare_id
            ids = sentence_id.partition(".")[0], sentence_id
            if self._keeps_any_id and sentence.source_format == "xml" and not copy:
                ids = sentence.document or ids[0], sentence.key or sentence_id
            self._start_sentence(*ids)
            self._xml.write("".join(self._elements(words, spare_id)) + "</sentence>\n")

    def _elements(self, words: Sequence[Word], spare_id: str) -> list[str]:
        ids = {
            index: item.key if self._keeps(item.key) else f"{spare_id}.t{index:03d}"
            for index, (_token, item) in enumerate(words)
            if item
        }
        elements = [
            self._instance(token, item, ids[index])
            if item
            else _context_word(token.form, token.lemma, token.pos, token.fine_pos)
            for index, (token, item) in enumerate(words)
        ]
        for index, heads in other_pieces(words).items():
            named = escape_xml(" ".join(ids[head] for head in heads))
            elements[index] = elements[index].replace(">", f' part_of="{named}">', 1)
        return elements

    def _words(self, sentence: GoldSentence) -> Iterator[list[Word]]:
        if sentence.source_format != "xml" or (items := own_tokens(sentence)) is None:
            yield from written_words(sentence)
            return
        words = [(token, items.get(index)) for index, token in enumerate(source_tokens(sentence))]
        for token, item in words:
            if item:
                self._pos_names.setdefault(item.pos, token.pos)
        yield words

    def _id_from_items(self, words: Sequence[Word]) -> str:
        """Return the sentence id that the first instance id starts with, if it is surely unused."""
        match = _NAMES_ITS_SENTENCE.fullmatch(next(item.key for _token, item in words if item))
        if not match or int(match["number"]) <= self._last_numbers.get(match["text"], -1):
            return ""
        self._last_numbers[match["text"]] = int(match["number"])
        return match["id"]

    def _start_sentence(self, text_id: str, sentence_id: str) -> None:
        if text_id != self._open_text:
            closing = "</text>\n" if self._open_text else ""
            self._xml.write(f'{closing}<text id="{escape_xml(text_id)}">\n')
            self._open_text = text_id
        self._xml.write(f'<sentence id="{escape_xml(sentence_id)}">\n')

    def _keeps(self, key: str) -> bool:
        shape = _ANY_SHAPE if self._keeps_any_id else _THREE_PARTS
        return bool(shape.fullmatch(key)) and key.isprintable()

    def _instance(self, token: Token, item: GoldItem, instance_id: str) -> str:
        self._keys.write(f"{instance_id} {joined_keys(item.answers)}\n")
        # FLUE pairs training and test instances by lemma and part of speech, as they are spelt.
        pos = self._pos_names.setdefault(item.pos, self._verb if item.pos == VERB else item.pos)
        attributes = f'id="{escape_xml(instance_id)}"{_tags(item.lemma, pos, token.fine_pos)}'
        if not self._keeps(item.key):
            attributes += f' occurrence="{escape_xml(item.key)}"'
        return f"<instance {attributes}>{escape_xml(token.form)}</instance>\n"


@lru_cache(maxsize=16_384)
def _context_word(form: str, lemma: str, pos: str, fine_pos: str) -> str:
    return f"<wf{_tags(lemma, pos, fine_pos)}>{escape_xml(form)}</wf>\n"


def _tags(lemma: str, pos: str, fine_pos: str) -> str:
    tags = f' lemma="{escape_xml(lemma or "_")}" pos="{escape_xml(pos or "_")}"'
    return f'{tags} fine_pos="{escape_xml(fine_pos)}"' if fine_pos else tags
