"""Word sense disambiguation. `encoder` is not listed here, because importing it imports torch."""

from senses.wsd.calibration import calibration_error
from senses.wsd.classifier import Classifier
from senses.wsd.evidence import Lemma, Ranking, Usage, fold_of, held_out
from senses.wsd.protocols import PROTOCOLS, Prediction, Trials
from senses.wsd.recipes import DEFAULT_READING, RECIPES, REMEMBERED_LABELS, rank
from senses.wsd.targets import Reading, Target, Vectors, gloss_target, word_part

__all__ = [
    "DEFAULT_READING",
    "PROTOCOLS",
    "RECIPES",
    "REMEMBERED_LABELS",
    "Classifier",
    "Lemma",
    "Prediction",
    "Ranking",
    "Reading",
    "Target",
    "Trials",
    "Usage",
    "Vectors",
    "calibration_error",
    "fold_of",
    "gloss_target",
    "held_out",
    "rank",
    "word_part",
]
