"""Scoring the argument vectors on a gold dataset."""

import random
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotation.agreement.wilson import share
from annotation.lab.arguments.embeddings import embed_heads
from annotation.lab.arguments.parses import SENTENCES_A_STEP
from annotation.lab.arguments.study import BASELINE, KINDS, Sample, Study
from annotation.lab.arguments.vectors import Structure
from annotation.suggestions.dossiers import Mention
from annotation.suggestions.gold import Gold
from annotation.suggestions.vectors import VectorWriter
from core import limits
from core.bulk import batched
from core.errors import PolysemeError
from core.progress import Progress, part_of
from corpora.arguments import find_arguments
from corpora.pipelines import run_pipeline
from senses.wsd import DEFAULT_READING, Target


def evaluate_arguments(
    gold: Gold, pipeline: str, encoder: str, progress: Progress
) -> dict[str, Any]:
    """Run the thesis's tests on the lemmas that have two attested senses or more."""
    lemmas = _testable(gold)
    targets = [label.target for labels in lemmas for label in labels]
    structures = _structures(targets, pipeline, part_of(progress, 0, 3))
    writer = VectorWriter(encoder, DEFAULT_READING, pipeline)
    embeddings = embed_heads(list(structures.values()), writer, part_of(progress, 1, 3))
    studies = {"natural": Study(balanced=False), "balanced": Study(balanced=True)}
    for done, labels in enumerate(lemmas, start=1):
        sample = Sample.of([(each.sense, structures[each.target]) for each in labels], embeddings)
        for study in studies.values():
            study.add(sample)
        part_of(progress, 2, 3)(done, len(lemmas))
    return {
        "pipeline": pipeline,
        "encoder": encoder,
        "instances": len(targets),
        "lemmas": len(lemmas),
        "left_out": gold.left_out + len(gold.answers) - len(targets),
        "without_arguments": sum(not structures[target] for target in targets),
        **{name: _figures(study) for name, study in studies.items()},
    }


def _testable(gold: Gold) -> list[list[Mention]]:
    drawn = (_drawn(dossier.labels) for dossier in gold.dossiers.values())
    if lemmas := [labels for labels in drawn if len({label.sense for label in labels}) > 1]:
        return lemmas
    raise PolysemeError(_("No lemma has two senses in the key file, so none can be tested."))


def _drawn(labels: list[Mention]) -> list[Mention]:
    most = limits.ARGUMENTS_A_LEMMA
    return labels if len(labels) <= most else random.Random(0).sample(labels, most)


def _structures(
    targets: Sequence[Target], pipeline: str, progress: Progress
) -> dict[Target, Structure]:
    by_text: dict[str, list[Target]] = {}
    for target in dict.fromkeys(targets):
        by_text.setdefault(target.text, []).append(target)
    structures: dict[Target, Structure] = {}
    for texts in batched(by_text, SENTENCES_A_STEP):
        for text, tokens in zip(texts, run_pipeline(texts, pipeline), strict=True):
            structures |= {t: find_arguments(tokens, t.start, t.end) for t in by_text[text]}
        progress(len(structures), len(targets))
    return structures


def _figures(study: Study) -> dict[str, Any]:
    def accuracy(name: str) -> dict[str, Any]:
        found = share(study.tallies[name], "")
        return {"accuracy": found["value"], "low": found["low"], "high": found["high"]}

    kinds = {kind: study.cosines[kind].means() | accuracy(kind) for kind in KINDS}
    return kinds | {BASELINE: accuracy(BASELINE)}
