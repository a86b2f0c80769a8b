"""Encoding lemmas and storing their findings, for a command or a step at a time for a worker."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

from django.utils.translation import gettext as _

from annotation.answers import OTHER_POS
from annotation.jobs.queueing import enqueue
from annotation.jobs.running import progress_of
from annotation.lab.arguments.lemma import LemmaArguments
from annotation.lab.material import Material, related_words
from annotation.models import Campaign, CampaignLemma, Item, Job, LabResult, Membership
from annotation.models.jobs import JobQuerySet
from annotation.rules.carrying.lineage import revisions_of
from annotation.rules.policies import visible_lemmas
from annotation.suggestions import encoder_of
from annotation.suggestions.dossiers import MOST_OCCURRENCES, Dossier, item_targets
from annotation.suggestions.sources import source_of
from core import limits
from core.bulk import batched
from core.errors import ConflictError
from core.lookups import find
from core.progress import Progress, ignore_progress
from senses.lab import (
    DECOMPOSITIONS,
    REMOVALS,
    Background,
    Findings,
    Landmark,
    Method,
    analyse,
    balanced,
)
from senses.wsd import Target, Vectors
from senses.wsd.evidence import fold_of

JOB_KIND = "sense_lab"
_METHODS = [Method(*names) for names in product(DECOMPOSITIONS, REMOVALS)]
# A few seconds' work, so that annotators' sentences get their turn.
_LEMMAS_A_STEP = 8


class _Teachers:
    """The sentences of the campaign's first lemmas, and never their answers."""

    def __init__(self, campaign: Campaign) -> None:
        self._mentions: list[tuple[str, Target, tuple[str, ...]]] = []
        for lemma in campaign.lemmas.all()[: limits.LAB_TEACHING_LEMMAS]:
            senses, dossier = list(lemma.senses()), Dossier(lemma.lemma)
            dossier.add_senses(senses)
            words = {sense.key: tuple(related_words(sense)) for sense in senses}
            items = Item.objects.regular().filter(lemma=lemma).order_by("rank")[:MOST_OCCURRENCES]
            self._mentions += [(lemma.lemma, target, ()) for target in item_targets(items)]
            self._mentions += [
                (lemma.lemma, example.target, words[example.sense])
                for example in dossier.examples[:MOST_OCCURRENCES]
            ]

    def targets(self) -> list[Target]:
        return [target for _lemma, target, _words in self._mentions]

    def background(self, fold: int, vectors: Mapping[Target, Vectors]) -> Background:
        """A lemma's own forms are left out: removing them would remove senses that go with one."""
        landmarks = [
            Landmark(lemma, target.form, balanced(vectors[target]), words)
            for lemma, target, words in self._mentions
            if fold_of(lemma) != fold
        ]
        return Background(landmarks, len(next(iter(vectors.values()))))


def compute_lemmas(
    campaign: Campaign,
    lemmas: Iterable[CampaignLemma],
    methods: Sequence[Method],
    progress: Progress = ignore_progress,
) -> None:
    """Encode what has no vector, and store each method's findings."""
    writer, teachers = source_of(campaign).writer(), _Teachers(campaign)
    batches = _batches(lemmas)
    taught = writer.vectors(teachers.targets(), progress)
    for done, (fold, batch) in enumerate(batches):
        materials = [each for each in map(Material, batch) if each.specimens]
        vectors = writer.vectors([target for each in materials for target in each.targets()])
        if materials:
            background = teachers.background(fold, taught | vectors)
            for material, method in product(materials, methods):
                _store(material, method, vectors, background)
        for material in materials:
            LemmaArguments(material).compute(writer)
        progress(done + 1, len(batches))


def request_computation(member: Membership, lemma_id: int | None, *, back: str) -> Job:
    """Ask a worker for one lemma or, with None, for all that the person may see."""
    lemmas = visible_lemmas(member)
    chosen = list(lemmas) if lemma_id is None else [find(lemmas, pk=lemma_id)]
    if not chosen:
        raise ConflictError(_("There is no lemma that you may see yet."))
    ids = [lemma.pk for _fold, batch in _batches(chosen) for lemma in batch]
    return enqueue(
        JOB_KIND,
        {"lemmas": ids, "back": back},
        requested_by=member.user,
        campaign=member.campaign,
        key=f"{JOB_KIND} {member.pk} {lemma_id}",
    )


def own_computations(member: Membership) -> JobQuerySet:
    return member.campaign.jobs.filter(kind=JOB_KIND, requested_by=member.user).order_by("-pk")


def run_computation(job: Job) -> dict[str, Any] | None:
    """Its report and its progress tell nothing of any answer."""
    campaign = Campaign.objects.get(pk=job.campaign_id or 0)
    left = job.state.setdefault("left", job.parameters["lemmas"])
    lemmas = campaign.lemmas.in_bulk(left[:_LEMMAS_A_STEP])
    _fold, batch = _batches(lemmas.values())[0]
    writer = source_of(campaign).writer()
    own = [target for lemma in batch for target in Material(lemma).targets()]
    missing = writer.missing([*_Teachers(campaign).targets(), *own])
    # Work is counted in sentences to encode, and a lemma is about as long as a few dozen.
    work = len(missing) + len(left) * MOST_OCCURRENCES // 2
    total = max(job.total, work)
    progress_of(job)(max(job.done, total - work), total)
    if missing:
        writer.add(missing[: writer.step])
        return None
    compute_lemmas(campaign, batch, _METHODS)
    done = {lemma.pk for lemma in batch}
    job.state["left"] = [pk for pk in left if pk not in done]
    return None if job.state["left"] else {"lemmas": len(job.parameters["lemmas"])}


def _batches(lemmas: Iterable[CampaignLemma]) -> list[tuple[int, Sequence[CampaignLemma]]]:
    """Lemmas of one fold share what the others teach."""
    folds = defaultdict(list)
    for lemma in lemmas:
        folds[fold_of(lemma.lemma)].append(lemma)
    return [(fold, batch) for fold in sorted(folds) for batch in batched(folds[fold], 100)]


def _store(
    material: Material, method: Method, vectors: Mapping[Target, Vectors], background: Background
) -> None:
    words = {word for listed in material.words.values() for word in listed}
    senses = {*material.senses, OTHER_POS}
    findings = analyse(material.points(vectors), senses, words, background, method)
    version = material.lemma.campaign.senses_version
    if revisions_of(material.lemma).filter(number__gt=version).exists():
        # It was revised while being read, so its senses and its answers may not be of one time.
        return
    computed = {
        "senses_version": version,
        "encoder": encoder_of(material.lemma.campaign),
        "state": material.state,
        "findings": findings,
        "separability": _separability(material, findings),
    }
    LabResult.objects.update_or_create(lemma=material.lemma, **method._asdict(), defaults=computed)


def _separability(material: Material, findings: Findings) -> float | None:
    gold = [item for item in material.items if item.gold]
    if len({item.gold[0] for item in gold}) < 2:
        return None
    return sum(findings["doubts"][item.key]["score"] < 0 for item in gold) / len(gold)
