"""Raw text, cut into sentences and parsed by a spaCy pipeline. The only import of spaCy."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc

from core import limits
from core.errors import FileError, PolysemeError
from core.files import read_lines
from core.progress import Progress, ignore_progress
from core.text import composed
from core.translation import gettext as _
from corpora.formats import SentenceRecord, Token
from corpora.formats.checks import checked_sentences
from corpora.formats.conllu import read_sources

# Past this, a paragraph is handed over at its next line that ends a sentence.
_BATCH_CHARACTERS = 10_000
_SENTENCE_ENDS = tuple('.!?…»”"。')


def parse_text(
    path: Path,
    pipeline: str,
    *,
    pos: Collection[str] | None = None,
    notes: Counter[str] | None = None,
    progress: Progress = ignore_progress,
) -> Iterator[SentenceRecord]:
    """Yield the sentences of a UTF-8 text, each with its parse as a CoNLL-U source."""
    # Pipelines learn from treebanks with straight apostrophes, and misread "s’est".
    texts = ((text.replace("’", "'"), (text, line)) for text, line in _paragraphs(path, progress))
    sources = (
        (line, _conllu(sentence, text))
        for doc, (text, line) in _load(pipeline).pipe(texts, as_tuples=True, batch_size=32)
        for sentence in _sentences(doc)
    )
    sentences = read_sources(sources, path.name, pos, Counter() if notes is None else notes)
    return checked_sentences(sentences, path.name)


def parse_sentences(texts: Sequence[str], pipeline: str) -> Iterator[list[Token]]:
    """Yield the parse of each text, which keeps its offsets."""
    nlp = _load(pipeline)
    # A parser would take a run of spaces, or a no-break one, for a word.
    cuts = [
        [word for word in nlp.make_doc(text.replace("’", "'")) if not word.is_space]
        for text in texts
    ]
    docs = (
        Doc(nlp.vocab, [word.text for word in cut], [bool(word.whitespace_) for word in cut])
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


@lru_cache(maxsize=1)
def _load(pipeline: str) -> Any:
    try:
        nlp = spacy.load(pipeline, exclude=["ner"])
    except Exception as error:  # A pipeline runs its own code as it loads.
        message = _("The spaCy pipeline “%(name)s” cannot be loaded: %(cause)s")
        raise PolysemeError(message % {"name": pipeline, "cause": error}) from error
    if not {"parser", "senter", "sentencizer"}.intersection(nlp.pipe_names):
        nlp.add_pipe("sentencizer")
    return nlp


def _sentences(doc: Any) -> Iterator[Any]:
    if not (doc.has_annotation("POS") and doc.has_annotation("LEMMA")):
        raise PolysemeError(_("This pipeline gives no lemmas or no parts of speech. Use another."))
    yield from doc.sents


def _paragraphs(path: Path, progress: Progress) -> Iterator[tuple[str, int]]:
    """Yield each paragraph with its first line. Only an empty line is sure to end one."""
    lines: list[str] = []
    first = size = 0
    for number, raw_line in read_lines(path, progress):
        line = " ".join(composed(raw_line).split())
        if line:
            first = first if lines else number
            lines.append(line)
            size += len(line) + 1
        if size > limits.PARAGRAPH_CHARACTERS:
            cause = _("this paragraph has more than %(most)d characters; add empty lines")
            raise FileError(path.name, cause % {"most": limits.PARAGRAPH_CHARACTERS}, first)
        if lines and (not line or (size > _BATCH_CHARACTERS and line.endswith(_SENTENCE_ENDS))):
            yield " ".join(lines), first
            lines, size = [], 0
    if lines:
        yield " ".join(lines), first


def _conllu(sentence: Any, text: str) -> str:
    rows = ("\t".join(_columns(token, sentence, text)) for token in sentence)
    return "\n".join([f"# text = {text[sentence.start_char : sentence.end_char]}", *rows])


def _columns(token: Any, sentence: Any, text: str) -> Sequence[str]:
    is_root = token.head == token
    head = "0" if is_root else str(token.head.i - sentence.start + 1)
    is_spaced = token.whitespace_ or token.i == len(token.doc) - 1
    columns = (
        str(token.i - sentence.start + 1),
        text[token.idx : token.idx + len(token)],
        token.lemma_,
        token.pos_,
        "" if token.tag_ == token.pos_ else token.tag_,
        str(token.morph),
        head if token.dep_ else "",
        token.dep_.lower() if is_root else token.dep_,
        "",
        "" if is_spaced else "SpaceAfter=No",
    )
    return [column or "_" for column in columns]
