"""Corpus readers, one a format."""

from core.headers import Choices
from corpora.formats.labels import LabelRecord, read_labels
from corpora.formats.raganato import read_key_file
from corpora.formats.reading import READERS, read_corpus, recognise
from corpora.formats.records import OccurrenceRecord, SentenceRecord, Token

__all__ = [
    "READERS",
    "Choices",
    "LabelRecord",
    "OccurrenceRecord",
    "SentenceRecord",
    "Token",
    "read_corpus",
    "read_key_file",
    "read_labels",
    "recognise",
]
