"""spaCy's tokens as CoNLL-U, whose reader then finds the occurrences. spaCy is not imported."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from corpora.formats.conllu import read_sources
from corpora.formats.records import SentenceRecord

MULTILINGUAL = "xx"
# A text that nothing has cut into sentences is read in runs of this many words.
_MOST_WORDS = 2000


def token_rows(tokens: Sequence[Any], text: str) -> Iterator[list[str]]:
    """Yield the columns of each of a sentence's tokens. `text` is the whole document's."""
    numbers = {token.i: number for number, token in enumerate(tokens, 1)}
    for token in tokens:
        is_root = token.head == token
        head = 0 if is_root else numbers.get(token.head.i, 0)
        is_spaced = token.whitespace_ or token.i == len(token.doc) - 1
        columns = (
            str(numbers[token.i]),
            text[token.idx : token.idx + len(token)],
            token.lemma_,
            token.pos_,
            "" if token.tag_ == token.pos_ else token.tag_,
            str(token.morph),
            str(head) if token.dep_ else "",
            token.dep_.lower() if is_root else token.dep_,
            "",
            "" if is_spaced else "SpaceAfter=No",
        )
        yield [column or "_" for column in columns]


def doc_sentences(
    doc: Any, pos: Collection[str], language: str
) -> Iterator[tuple[list[Any], SentenceRecord]]:
    """Yield each sentence's tokens, less white space, with the record that an import would make."""
    text = doc.text
    for words in _sentences(doc):
        written = text[words[0].idx : words[-1].idx + len(words[-1])]
        rows = [[f"# text = {written}"], *token_rows(words, text)]
        source = "\n".join("\t".join(" ".join(cell.split()) for cell in row) for row in rows)
        for record in read_sources(iter([(1, source)]), "", pos, Counter(), language):
            yield words, record


def _sentences(doc: Any) -> Iterator[list[Any]]:
    for sentence in doc.sents if doc.has_annotation("SENT_START") else [doc]:
        words = [token for token in sentence if not token.is_space]
        yield from (words[at : at + _MOST_WORDS] for at in range(0, len(words), _MOST_WORDS))
