"""CoNLL-U with `Sense=KEY` in MISC. A sentence that came as CoNLL-U changes in nothing else.

Any other gets what level 2 of UD's validator asks for: an id of its own, tags and a tree.
An expression has its sense on one word, with `SenseLemma` and the ids of all in `SenseWords`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from urllib.parse import quote

from annotation.exports.records import GoldItem, GoldSentence
from annotation.exports.target import Target, Write, create_text
from annotation.exports.words import Word, covered, own_tokens, source_tokens, written_words
from core.pos import universal_pos

_SENSE = "Sense="
_OURS = _SENSE, "SenseLemma=", "SenseWords="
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
    if sentence.source_format == "conllu" and (owners := own_tokens(sentence)) is not None:
        yield _with_senses(sentence, owners)
    else:
        written = sentence_blocks(sentence, uses, keeps_faults=keeps_faults, with_senses=True)
        yield from (block for block, _words in written)


def sentence_blocks(
    sentence: GoldSentence,
    uses: Counter[str],
    *,
    keeps_faults: bool = False,
    with_senses: bool = False,
) -> Iterator[tuple[str, list[Word]]]:
    """Write a sentence out from its words, as often as its targets require."""
    key = _one_line(sentence.key or f"{sentence.corpus}-{sentence.position + 1}")
    if keeps_faults:
        uses.clear()
    else:
        key = re.sub("[ /]", "_", key)
    for words in written_words(sentence):
        suffix = f"-copy{uses[key]}" if uses[key] else ""
        uses[key] += 1
        text, rows = _one_line(sentence.text).strip(), list(_rows(words, with_senses=with_senses))
        if not keeps_faults:
            _fill_in(rows, root=next(n for n, (_token, item) in enumerate(words) if item))
        lines = [f"# sent_id = {key}{suffix}", f"# text = {text}", *map(_line, rows)]
        yield "\n".join(lines), words


def _with_senses(sentence: GoldSentence, owners: Mapping[int, GoldItem]) -> str:
    source, by_id = sentence.source, {str(index + 1): item for index, item in owners.items()}
    tokens = source_tokens(sentence) if any(item.pieces for item in sentence.items) else []
    # Senses that came in with the file are not this campaign's gold.
    has_senses = _SENSE in source
    lines = source.split("\n")
    for index, line in enumerate(lines):
        item = by_id.get(line.partition("\t")[0])
        if item or (has_senses and _SENSE in line and not line.startswith("#")):
            columns, _tab, misc = line.rpartition("\t")
            kept = [part for part in misc.split("|") if not part.startswith(_OURS)]
            words = (item.words or covered(tokens, item)) if item else ()
            lines[index] = f"{columns}\t{_misc(kept, item, words)}"
    return "\n".join(lines)


def _rows(words: Sequence[Word], *, with_senses: bool) -> Iterator[list[str]]:
    tokens = [token for token, _item in words]
    starts = {token.start for token in tokens}
    for number, (token, item) in enumerate(words, start=1):
        own = covered(tokens, item) if item and item.pieces else ()
        spacing = ["SpaceAfter=No"] if token.end in starts else []
        misc = _misc(spacing, item if with_senses else None, own)
        form, lemma = _one_line(token.form).strip(), _one_line(token.lemma)
        tags = universal_pos(token.pos) or "", _one_line(token.fine_pos)
        yield [str(number), form, lemma, *tags, *"____", misc]


def _fill_in(rows: list[list[str]], root: int) -> None:
    """`X` and `dep` are UD's words for a tag and a relation that cannot be told."""
    for index, row in enumerate(rows):
        row[_UPOS], row[_XPOS] = row[_UPOS] or "X", row[_XPOS].replace(" ", "_")
        row[_HEAD], row[_DEPREL] = ("0", "root") if index == root else (str(root + 1), "dep")


def _misc(parts: Sequence[str], item: GoldItem | None, words: Sequence[int]) -> str:
    kept = [part for part in parts if part not in ("_", "")]
    if item:
        values = [",".join(map(_escaped, item.answers))]
        if len(words) > 1 and (item.pieces or item.words):
            values += _escaped(item.lemma), ",".join(str(index + 1) for index in words)
        kept += (name + value for name, value in zip(_OURS, values, strict=False))
    return "|".join(kept) or "_"


def _escaped(value: str) -> str:
    return _RESERVED.sub(lambda match: quote(match[0]), value)


def _one_line(text: str) -> str:
    return _SPACE.sub(" ", text)
