"""What an exported tagger knows."""

import io
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from zipfile import BadZipFile

import numpy as np
import spacy

from annotation.tagger import packing
from core.errors import PolysemeError
from core.lemmas import LemmaIndex, Word
from corpora.expressions import Finder, has_several_words
from corpora.formats import OccurrenceRecord, SentenceRecord, Token
from corpora.formats.expressions import expression_record
from corpora.formats.spacy_docs import parse_texts
from corpora.formats.tokens import sentence_tokens
from senses.wsd import Classifier, Lemma, Reading, Target, Vectors
from senses.wsd.evidence import fold_of
from senses.wsd.targets import as_stored


class ExportedTagger:
    """`encoder` and `pipeline` say where the tagger's own are, if not under their old names."""

    def __init__(
        self, files: packing.Files, encoder: str | None = None, pipeline: str | None = None
    ) -> None:
        with _reading():
            manifest = json.loads(files[packing.MANIFEST])
            if manifest["version"] != packing.VERSION:
                raise PolysemeError(
                    "Another version of Polyseme made this tagger. Export it again."
                )
            self.about = packing.unpack_about(manifest)
            self._described = manifest["lemmas"]
            self._numbers = {Word(d["name"], d["pos"]): n for n, d in enumerate(self._described)}
            self._arrays = np.load(io.BytesIO(files[packing.VECTORS]), allow_pickle=False)
            folds = {fold_of(word.lemma) for word in self._numbers}
            self._models = {n: Classifier.from_bytes(files[packing.model_file(n)]) for n in folds}
        self._words = LemmaIndex(self.about.words, self.about.language)
        self._encoder_name = encoder or self.about.encoder
        self._pipeline = pipeline or self.about.pipeline
        self._evidence: dict[Word, Lemma] = {}
        self._finders: dict[str, Finder] = {}
        self._has_expressions = any(has_several_words(word.lemma) for word in self._numbers)
        self.parts_of_speech = {word.pos for word in self._numbers}

    def targets(self, sentence: SentenceRecord) -> dict[int, tuple[Word, Target]]:
        """What there is to tag, by token. An expression takes its head from any shorter word."""
        words = self._words.in_language(sentence.language)
        found = [*sentence.occurrences, *self._expressions(sentence, words)]
        return {
            each.token or 0: (word, Target(sentence.text, each.start, each.end))
            for each in found
            if (word := words.filed(each.lemma, each.pos, each.particle)) in self._numbers
        }

    def vectors(self, targets: Sequence[Target]) -> dict[Target, Vectors]:
        distinct = list(dict.fromkeys(targets))
        found = as_stored(self._encoder.encode(distinct)).astype(np.float32) if distinct else ()
        return dict(zip(distinct, found, strict=True))

    def evidence(self, word: Word) -> Lemma:
        if word not in self._evidence:
            number = self._numbers[word]
            with _reading():
                lemma = packing.unpack_lemma(self._described[number], number, self._arrays)
            self._evidence[word] = lemma
        return self._evidence[word]

    def model(self, fold: int) -> Classifier:
        return self._models[fold]

    def _expressions(self, sentence: SentenceRecord, words: LemmaIndex) -> list[OccurrenceRecord]:
        if not self._has_expressions:
            return []
        if words.language not in self._finders:
            rivals = (word for word in words if word.pos in self.parts_of_speech)
            self._finders[words.language] = Finder(rivals, words.language)
        tokens = sentence_tokens(sentence)
        matches = self._finders[words.language].find(sentence.text, tokens)
        return [
            expression_record(sentence.text, tokens, own, *word)
            for word, own in sorted(matches, key=lambda match: len(match.tokens))
        ]

    @cached_property
    def _encoder(self) -> Any:
        advice = f"Say where “{self.about.encoder}” is, with `encoder` in the component's config."
        try:
            about = self.about
            encoder = _load_encoder(self._encoder_name, about.reading, about.pipeline, self._parse)
        except PolysemeError as error:
            raise PolysemeError(f"{error}\n{advice}") from error
        if encoder.fingerprint != self.about.fingerprint:
            message = f"“{self._encoder_name}” is not the model that this tagger learned with."
            raise PolysemeError(f"{message} {advice}")
        return encoder

    def _parse(self, texts: Sequence[str], _name: str) -> Iterator[list[Token]]:
        return parse_texts(self._parser, texts)

    @cached_property
    def _parser(self) -> Any:
        """The one whose parses the encoder has read so far, which may not be the user's."""
        try:
            return spacy.load(self._pipeline, exclude=["ner"])
        except OSError as error:
            raise PolysemeError(
                f"The tagger's encoder reads the parses of “{self._pipeline}”. Install it, "
                "or say where it is, with `pipeline` in the component's config."
            ) from error


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError, EOFError, BadZipFile) as error:
        message = f"A file of the tagger is missing or damaged ({error!r}). Export it again."
        raise PolysemeError(message) from error


def _load_encoder(name: str, reading: Reading, pipeline: str, parse: Any) -> Any:
    # Slow to import, and many texts have no target.
    from annotation.tagger.encoders import load_encoder

    return load_encoder(name, reading, pipeline, parse)
