"""Lemmas whose vectors are made of known parts: lemma, sense, inflected form and noise."""

from dataclasses import replace

import numpy as np

from senses.wsd import Lemma, Target, Usage

SIZE = 160
FORMS = ("aboutit", "abouti", "aboutir")


def make_lemmas(count, occurrences=24, seed=0, *, tagset=False):
    """The form moves a vector further than the sense does, and the same way in every lemma."""
    rng = np.random.default_rng(seed)
    forms = 1.5 * rng.standard_normal((len(FORMS), SIZE))
    lemmas, senses = [], None
    for number in range(count):
        centre = rng.standard_normal(SIZE)
        if senses is None or not tagset:
            senses = 0.4 * rng.standard_normal((3, SIZE))
        labels = []
        for index in range(occurrences):
            sense, form = rng.choice(3, p=[0.5, 0.3, 0.2]), rng.integers(len(FORMS))
            vector = centre + senses[sense] + forms[form] + rng.standard_normal(SIZE)
            target = Target(FORMS[form], 0, len(FORMS[form]))
            sentence = 1000 * number + index
            labels.append(Usage(target, np.float32(vector), sentence, str(sense), str(sentence)))
        unlabelled = [replace(usage, sense="") for usage in labels]
        lemmas.append(Lemma(f"lemma {number}", labels=labels, occurrences=unlabelled))
    return lemmas
