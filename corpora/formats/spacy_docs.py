"""spaCy's tokens as CoNLL-U, whose reader then finds the occurrences. spaCy is not imported."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from core.errors import PolysemeError
from core.translation import gettext as _
from corpora.formats.conllu import read_sources
from corpora.formats.records import SentenceRecord, Token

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


def parse_texts(nlp: Any, texts: Sequence[str]) -> Iterator[list[Token]]:
    """Yield the parse of each text, which keeps its offsets."""
    # A parser would take a run of spaces, or a no-break one, for a word.
    cuts = [
        [word for word in nlp.make_doc(text.replace("’", "'")) if not word.is_space]
        for text in texts
    ]
    make_doc = type(nlp.make_doc(""))
    docs = (
        make_doc(nlp.vocab, [word.text for word in cut], [bool(word.whitespace_) for word in cut])
        for cut in cuts
    )
    for cut, doc in zip(cuts, nlp.pipe(docs, batch_size=32), strict=True):
        if len(doc) != len(cut) or not doc.has_annotation("DEP"):
            raise PolysemeError(_("This pipeline gives no word-by-word parse. Use another."))
        yield [_token(token, word.idx) for token, word in zip(doc, cut, strict=True)]


def _token(token: Any, start: int) -> Token:
    return Token(
        token.text,
        start,
        start + len(token),
        token.lemma_ or "_",
        token.pos_ or "_",
        head=None if token.head == token else token.head.i,
        relation=token.dep_.lower(),
        features=str(token.morph),
    )


def _sentences(doc: Any) -> Iterator[list[Any]]:
    for sentence in doc.sents if doc.has_annotation("SENT_START") else [doc]:
        words = [token for token in sentence if not token.is_space]
        yield from (words[at : at + _MOST_WORDS] for at in range(0, len(words), _MOST_WORDS))
