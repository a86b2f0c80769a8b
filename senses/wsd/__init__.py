"""Word sense disambiguation. `encoder` is not listed here, because importing it imports torch."""

from senses.wsd.classifier import Classifier
from senses.wsd.evidence import Lemma, Marks, Ranking, Usage
from senses.wsd.protocols import PROTOCOLS, Prediction, Trials
from senses.wsd.recipes import DEFAULT_READING, RECIPES, rank
from senses.wsd.targets import Reading, Target, Vectors, gloss_target

__all__ = [
    "DEFAULT_READING",
    "PROTOCOLS",
    "RECIPES",
    "Classifier",
    "Lemma",
    "Marks",
    "Prediction",
    "Ranking",
    "Reading",
    "Target",
    "Trials",
    "Usage",
    "Vectors",
    "gloss_target",
    "rank",
]
