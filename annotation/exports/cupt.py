"""PARSEME's `.cupt`: CoNLL-U with an eleventh column, in which an item's label is its category.

Each item is one expression, if only of one word. Those that came in such a file keep their order.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from urllib.parse import quote

from annotation.exports.conllu import sentence_blocks
from annotation.exports.records import GoldItem, GoldSentence
from annotation.exports.target import Target, Write, create_text
from annotation.exports.words import covered, source_tokens
from corpora.formats.cupt import MARKS, ORDER
from corpora.formats.mending import COLUMNS

_RESERVED = re.compile(r"[%:;,\s]")
_NUMBER_IN_KEY = re.compile(r"\.e([0-9]{3,6})$")
_SENT_ID = re.compile(r"^#\s*sent_id\s*=\s*(\S*)", re.MULTILINE)


@contextmanager
def open_writer(target: Target) -> Iterator[Write]:
    uses: Counter[str] = Counter()
    with create_text(target.path(".cupt")) as file:
        file.write(f"# global.columns = {' '.join([*COLUMNS, MARKS])}\n")
        yield lambda sentence: file.writelines(f"{block}\n\n" for block in _blocks(sentence, uses))


def _blocks(sentence: GoldSentence, uses: Counter[str]) -> Iterator[str]:
    is_placed = all(i.words or (i.token is not None and not i.pieces) for i in sentence.items)
    tokens = source_tokens(sentence) if sentence.source_format == "conllu" and not is_placed else []
    own = {
        item: item.words
        or ([] if item.pieces or item.token is None else [item.token])
        or covered(tokens, item)
        for item in sentence.items
    }
    if sentence.source_format == "conllu" and all(own.values()):
        yield _marked(sentence, sentence.source, own)
        return
    for block, words in sentence_blocks(sentence, uses):
        tokens = [token for token, _item in words]
        yield _marked(
            sentence, block, {item: covered(tokens, item) for _token, item in words if item}
        )


def _number_in_file(item: GoldItem) -> int:
    return int(match[1]) if (match := _NUMBER_IN_KEY.search(item.key)) else 0


def _marked(sentence: GoldSentence, block: str, own: Mapping[GoldItem, Sequence[int]]) -> str:
    # Each of an expression's words may have been an item, and led to the same gold.
    distinct = {(tuple(own[item]), item.answers): item for item in reversed(list(own))}.values()
    codes: dict[str, list[tuple[int, str]]] = defaultdict(list)
    ordered = sorted(distinct, key=lambda item: (_number_in_file(item), own[item][0], item.key))
    for number, item in enumerate(ordered, start=1):
        category = ",".join(_RESERVED.sub(lambda m: quote(m[0]), key) for key in item.answers)
        for place, index in enumerate(own[item]):
            code = str(number) if place else f"{number}:{category}"
            codes[str(index + 1)].append((_number_in_file(item), code))
    lines = [
        line if line.startswith("#") else _row(line, codes.get(line.partition("\t")[0], []))
        for line in block.split("\n")
        if not line.startswith("# global.columns")
    ]
    return "\n".join([*_lacking_comments(sentence, block), *lines])


def _row(line: str, codes: Sequence[tuple[int, str]]) -> str:
    if ORDER in line:
        columns, _tab, misc = line.rpartition("\t")
        parts = misc.split("|")
        said = ",".join(part.removeprefix(ORDER) for part in parts if part.startswith(ORDER))
        places = {number: place for place, number in enumerate(said.split(","))}
        codes = sorted(codes, key=lambda code: places.get(str(code[0]), len(places)))
        line = f"{columns}\t{'|'.join(p for p in parts if not p.startswith(ORDER)) or '_'}"
    return f"{line}\t{';'.join(code for _number, code in codes) or '*'}"


def _lacking_comments(sentence: GoldSentence, block: str) -> Iterator[str]:
    """PARSEME's validator asks for these two."""
    if not re.search(r"^#\s*source_sent_id\s*=", block, re.MULTILINE):
        named = _SENT_ID.search(block)
        yield f"# source_sent_id = . . {(named and named[1]) or sentence.position + 1}"
    if not re.search(r"^#\s*text\s*=", block, re.MULTILINE):
        yield f"# text = {' '.join(sentence.text.split())}"
