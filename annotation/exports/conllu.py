"""CoNLL-U with `Sense=KEY` in MISC. A sentence that came as CoNLL-U changes in nothing else.

Any other gets what level 2 of UD's validator asks for: an id of its own, tags and a tree.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import quote

from annotation.exports.records import GoldItem, GoldSentence
from annotation.exports.target import Target, Write, create_text
from annotation.exports.words import Word, has_own_tokens, written_words
from core.pos import universal_pos

_SENSE = "Sense="
_UPOS, _XPOS, _HEAD, _DEPREL = 3, 4, 6, 7
_RESERVED = re.compile(r"[%|,=\s]")
_SPACE = re.compile(r"\s")


@contextmanager
def open_writer(target: Target) -> Iterator[Write]:
    uses: Counter[str] = Counter()
    with create_text(target.path(".conllu")) as file:
        yield lambda sentence: file.writelines(
            f"{block}\n\n" for block in _blocks(sentence, uses, keeps_faults=target.keeps_faults)
        )


def _line(row: list[str]) -> str:
    return "\t".join(column or "_" for column in row)


def _blocks(sentence: GoldSentence, uses: Counter[str], *, keeps_faults: bool) -> Iterator[str]:
    if sentence.source_format == "conllu" and has_own_tokens(sentence):
        yield _with_senses(sentence.source, sentence.items)
        return
    key = _one_line(sentence.key or f"{sentence.corpus}-{sentence.position + 1}")
    if keeps_faults:
        uses.clear()
    else:
        key = re.sub("[ /]", "_", key)
    for words in written_words(sentence):
        suffix = f"-copy{uses[key]}" if uses[key] else ""
        uses[key] += 1
        text, rows = _one_line(sentence.text).strip(), list(_rows(words))
        if not keeps_faults:
            _fill_in(rows, root=next(n for n, (_token, item) in enumerate(words) if item))
        yield "\n".join([f"# sent_id = {key}{suffix}", f"# text = {text}", *map(_line, rows)])


def _with_senses(source: str, items: Sequence[GoldItem]) -> str:
    by_id = {str(item.token + 1): item for item in items if item.token is not None}
    # Senses that came in with the file are not this campaign's gold.
    has_senses = _SENSE in source
    lines = source.split("\n")
    for index, line in enumerate(lines):
        item = by_id.get(line.partition("\t")[0])
        if item or (has_senses and _SENSE in line and not line.startswith("#")):
            columns, _tab, misc = line.rpartition("\t")
            kept = [part for part in misc.split("|") if not part.startswith(_SENSE)]
            lines[index] = f"{columns}\t{_misc(kept, item)}"
    return "\n".join(lines)


def _rows(words: Sequence[Word]) -> Iterator[list[str]]:
    starts = {token.start for token, _item in words}
    for number, (token, item) in enumerate(words, start=1):
        misc = _misc(["SpaceAfter=No"] if token.end in starts else [], item)
        form, lemma = _one_line(token.form).strip(), _one_line(token.lemma)
        tags = universal_pos(token.pos) or "", _one_line(token.fine_pos)
        yield [str(number), form, lemma, *tags, *"____", misc]


def _fill_in(rows: list[list[str]], root: int) -> None:
    """`X` and `dep` are UD's words for a tag and a relation that cannot be told."""
    for index, row in enumerate(rows):
        row[_UPOS], row[_XPOS] = row[_UPOS] or "X", row[_XPOS].replace(" ", "_")
        row[_HEAD], row[_DEPREL] = ("0", "root") if index == root else (str(root + 1), "dep")


def _misc(parts: Sequence[str], item: GoldItem | None) -> str:
    kept = [part for part in parts if part not in ("_", "")]
    if item:
        keys = (_RESERVED.sub(lambda match: quote(match[0]), key) for key in item.answers)
        kept.append(_SENSE + ",".join(keys))
    return "|".join(kept) or "_"


def _one_line(text: str) -> str:
    return _SPACE.sub(" ", text)
