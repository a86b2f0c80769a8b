"""Gold whose answers a test chooses, and systems that answer it."""

from annotation.models import Campaign
from annotation.systems.storing import store_predictions
from corpora.formats.predictions import PredictionRecord
from tests.annotation.revisions.acts import items_of
from tests.builders import command, key, label_all


def make_gold(campaign, annotators, juger=(1, 1, 2, 3, 4)):
    """All of aboutir's items get its first sense, and those of juger these."""
    answers = dict(zip(items_of(campaign), juger, strict=True))
    for user in annotators:
        label_all(campaign, user, lambda item: answers.get(item, 1))


def predict(campaign, name, answers, lemma="juger", confidence=None, **options):
    """Each of `answers` is a sense's number, several in a tuple, or None to leave an item out."""
    records = [
        PredictionRecord(item.key, tuple(key(lemma, n) for n in _tuple(given)), confidence)
        for item, given in zip(items_of(campaign, lemma), answers, strict=False)
        if given
    ]
    fresh = Campaign.objects.get(pk=campaign.pk)
    return store_predictions(fresh, name, records, actor=None, **options)


def scores(campaign, name, *flags):
    """The system's answered items and its precision."""
    found = command("score", campaign.name, *flags)["systems"][name]
    return found["answered"], found["precision"]["value"]


def _tuple(given):
    return given if isinstance(given, tuple) else (given,)
