"""Raw text, cut into sentences and parsed by a spaCy pipeline."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any

import spacy
from spacy.lang.fr.lemmatizer import FrenchLemmatizer

from core.errors import PolysemeError
from core.translation import gettext as _
from corpora.formats import SentenceRecord, Token
from corpora.formats.checks import checked_sentences
from corpora.formats.comments import opening_comments
from corpora.formats.conllu import read_sources
from corpora.formats.metadata import kept_metadata
from corpora.formats.spacy_docs import MULTILINGUAL, parse_texts, token_rows
from corpora.pipelines import pipeline_source

_MOST_VECTORS = 100_000


def parse_paragraphs(
    paragraphs: Iterable[SentenceRecord],
    pipeline: str,
    *,
    pos: Collection[str] | None = None,
    notes: Counter[str] | None = None,
    language: str = "",
) -> Iterator[SentenceRecord]:
    """Yield the paragraphs' sentences, each with its parse as a CoNLL-U source."""
    nlp = _load(pipeline)
    if language and nlp.lang not in (language, MULTILINGUAL):
        message = _("The pipeline “%(name)s” is for the language “%(its)s”, not “%(language)s”.")
        raise PolysemeError(message % {"name": pipeline, "its": nlp.lang, "language": language})
    language = language or nlp.lang.replace(MULTILINGUAL, "")
    notes = Counter() if notes is None else notes
    # Pipelines learn from treebanks with straight apostrophes, and misread "s’est".
    texts = ((paragraph.text.replace("’", "'"), paragraph) for paragraph in paragraphs)
    parsed = nlp.pipe(texts, as_tuples=True, batch_size=32)
    for file, docs in groupby(parsed, key=lambda pair: pair[1].file):
        yield from checked_sentences(read_sources(_sources(docs), file, pos, notes, language), file)


def parse_sentences(texts: Sequence[str], pipeline: str) -> Iterator[list[Token]]:
    """Yield the parse of each text, which keeps its offsets."""
    return parse_texts(_load(pipeline), texts)


def word_vectors(pipeline: str) -> tuple[dict[str, int], Any]:
    """Return the row of each word that has a vector, the commonest first, and the table."""
    vocabulary = _load(pipeline).vocab
    rows = sorted(vocabulary.vectors.key2row.items(), key=lambda pair: pair[1])
    strings = vocabulary.strings
    words = {strings[key]: row for key, row in rows if key in strings and row < _MOST_VECTORS}
    if not words:
        message = _("The pipeline “%(name)s” has no table of word vectors. Try an md or lg one.")
        raise PolysemeError(message % {"name": pipeline})
    return words, vocabulary.vectors.data


@lru_cache(maxsize=1)
def _load(pipeline: str) -> Any:
    try:
        nlp = spacy.load(pipeline_source(pipeline), exclude=["ner"])
    except Exception as error:  # A pipeline runs its own code as it loads.
        message = _("The spaCy pipeline “%(name)s” cannot be loaded: %(cause)s")
        raise PolysemeError(message % {"name": pipeline, "cause": error}) from error
    if not {"parser", "senter", "sentencizer"}.intersection(nlp.pipe_names):
        nlp.add_pipe("sentencizer")
    for _name, component in nlp.pipeline:
        if isinstance(component, FrenchLemmatizer) and component.mode == "rule":
            _add_present_tense(component.lookups)
    return nlp


def _add_present_tense(lookups: Any) -> None:
    """spaCy's French rules lack `-e`, and make `porte` its own lemma where a noun has that form."""
    infinitives = set(lookups.get_table("lemma_index").get("verb", ()))
    exceptions = lookups.get_table("lemma_exc").get("verb", {})
    last_resort = lookups.get_table("lemma_lookup")
    for infinitive in infinitives:
        form = infinitive.removesuffix("r")
        # A rule would not do: `ouvre` is already known, and is not of `ouvrer`.
        if infinitive.endswith("er") and last_resort.get(form, [form])[0] not in infinitives:
            exceptions.setdefault(form, [infinitive])


def _sentences(doc: Any) -> Iterator[Any]:
    if not (doc.has_annotation("POS") and doc.has_annotation("LEMMA")):
        raise PolysemeError(_("This pipeline gives no lemmas or no parts of speech. Use another."))
    if doc.has_annotation("DEP"):
        # After a short line, a parser may make a sentence of the full stop alone.
        for before, sentence in pairwise(list(doc.sents)):
            if all(token.is_punct for token in sentence):
                stray = sentence.root
                stray.head, stray.dep_ = before.root, "punct"
    yield from doc.sents


def _sources(docs: Iterable[tuple[Any, SentenceRecord]]) -> Iterator[tuple[Any, str]]:
    """A document's name and metadata go in comments, so that an export gives them back."""
    current: list[str] = []
    for doc, paragraph in docs:
        opening = opening_comments(paragraph.document, kept_metadata(paragraph.metadata))
        for sentence in _sentences(doc):
            comments, current = ([] if opening == current else opening), opening
            yield paragraph.line, "\n".join([*comments, _conllu(sentence, paragraph.text)])


def _conllu(sentence: Any, text: str) -> str:
    rows = map("\t".join, token_rows(sentence, text))
    return "\n".join([f"# text = {text[sentence.start_char : sentence.end_char]}", *rows])
