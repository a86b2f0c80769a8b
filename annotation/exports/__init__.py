"""Gold as files, with one writer a format. Nothing here imports Django."""

from annotation.exports.comparison import Comparison, compare
from annotation.exports.export import write_export
from annotation.exports.formats import FORMATS
from annotation.exports.options import LEVELS, SPLIT_UNITS, Options
from annotation.exports.records import (
    Dataset,
    GoldItem,
    GoldSentence,
    Group,
    Reason,
    Sentences,
    Source,
)
from annotation.exports.summary import Summary

__all__ = [
    "FORMATS",
    "LEVELS",
    "SPLIT_UNITS",
    "Comparison",
    "Dataset",
    "GoldItem",
    "GoldSentence",
    "Group",
    "Options",
    "Reason",
    "Sentences",
    "Source",
    "Summary",
    "compare",
    "write_export",
]
