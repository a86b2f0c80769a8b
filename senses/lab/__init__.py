"""What the vectors of one lemma say of its senses. Nothing here imports Django."""

from senses.lab.analysis import Background, Findings, analyse
from senses.lab.knowledge import shared_words
from senses.lab.points import FEWEST_POINTS, Landmark, Point, balanced
from senses.lab.ranking import likeness
from senses.lab.removal import DECOMPOSITIONS, REMOVALS, Method

__all__ = [
    "DECOMPOSITIONS",
    "FEWEST_POINTS",
    "REMOVALS",
    "Background",
    "Findings",
    "Landmark",
    "Method",
    "Point",
    "analyse",
    "balanced",
    "likeness",
    "shared_words",
]
