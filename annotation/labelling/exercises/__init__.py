"""Handing out the training and check items that `annotation.quality` draws and marks."""

from annotation.labelling.exercises.checks import checks_with, coming_checks, mix_in_checks
from annotation.labelling.exercises.eligibility import (
    must_train,
    usable_exercises,
)

__all__ = ["checks_with", "coming_checks", "mix_in_checks", "must_train", "usable_exercises"]
