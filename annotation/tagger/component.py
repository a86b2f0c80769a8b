"""The spaCy component."""

import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self
from zipfile import ZipFile, ZipInfo

from spacy.tokens import Doc, Token
from spacy.util import minibatch

from annotation.tagger.exported import ExportedTagger
from annotation.tagger.folders import holds_tagger, read_folder, write_folder
from annotation.tagger.packing import Files
from annotation.tagger.ranking import rank_senses
from core.errors import PolysemeError
from core.lemmas import Word
from corpora.formats.spacy_docs import MULTILINGUAL, doc_sentences
from senses.wsd import Target


class SenseComponent:
    """A wrong `path` is told at first use: `spacy.load` makes the component before it fills it."""

    def __init__(
        self, path: str, encoder: str | None, language: str, pipeline: str | None = None
    ) -> None:
        self._path, self._encoder = Path(path).expanduser().absolute(), encoder
        self._pipeline = pipeline
        self._language = "" if language == MULTILINGUAL else language
        self._files = read_folder(self._path) if holds_tagger(self._path) else None
        self._tagger: ExportedTagger | None = None
        _declare_attributes()

    def __call__(self, doc: Doc) -> Doc:
        self._tag([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, size=batch_size):
            self._tag(batch)
            yield from batch

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_folder(self._own_files(), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._files, self._tagger = read_folder(Path(path)), None
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        buffer = io.BytesIO()
        with ZipFile(buffer, "w") as archive:
            for name, content in self._own_files().items():
                archive.writestr(ZipInfo(name), content)
        return buffer.getvalue()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with ZipFile(io.BytesIO(data)) as archive:
            self._files = {name: archive.read(name) for name in archive.namelist()}
        self._tagger = None
        return self

    def __getstate__(self) -> dict[str, Any]:
        # For `n_process`: each process loads its own encoder.
        return {**vars(self), "_tagger": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        _declare_attributes()

    def _own_files(self) -> Files:
        self._files = self._files or read_folder(self._path)
        return self._files

    def _tag(self, docs: Sequence[Doc]) -> None:
        self._tagger = tagger = self._tagger or ExportedTagger(
            self._own_files(), self._encoder, self._pipeline
        )
        found = [each for doc in docs for each in self._targets(tagger, doc)]
        rankings = rank_senses(tagger, [(word, target) for _token, word, target in found])
        for (token, word, _target), ranking in zip(found, rankings, strict=True):
            if ranking:
                token._.sense, token._.sense_probability = ranking.senses[0]
                token._.senses, token._.sense_lemma = dict(ranking.senses), word.lemma

    def _targets(self, tagger: ExportedTagger, doc: Doc) -> Iterator[tuple[Token, Word, Target]]:
        if doc.text.strip() and not (doc.has_annotation("LEMMA") and doc.has_annotation("POS")):
            raise PolysemeError(
                "The tagger needs lemmas and parts of speech. Add it after what gives them."
            )
        for tokens, sentence in doc_sentences(doc, tagger.parts_of_speech, self._language):
            yield from ((tokens[at], *asked) for at, asked in tagger.targets(sentence).items())


def _declare_attributes() -> None:
    for name in "sense", "sense_probability", "senses", "sense_lemma":
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)
