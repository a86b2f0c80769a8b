"""The gold as it stands, in the records that exports and releases are made from."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from heapq import merge
from itertools import groupby
from operator import itemgetter
from tempfile import TemporaryFile

from django.utils.translation import gettext as _

from annotation.campaigns.lifecycle import refuse_audit
from annotation.exports import Dataset, GoldSentence, Sentences
from annotation.gold.description import describe
from annotation.gold.items import ItemSpool, Placed
from annotation.gold.work import add_work
from annotation.models import Campaign
from annotation.models.selections import Selection
from core import limits
from core.bulk import batched
from core.errors import ConflictError
from core.progress import Progress
from corpora.models import Corpus, Sentence

_SENTENCES_A_QUERY = 500
_POSITION = itemgetter(1)


@contextmanager
def live_gold(
    campaign: Campaign,
    selection: Selection,
    *,
    with_labels: bool,
    whole_corpus: bool,
    with_work: bool = False,
) -> Iterator[tuple[Dataset, Sentences]]:
    """Other items than these are withheld. `whole_corpus` adds sentences with no item."""
    refuse_audit(campaign)
    campaign = Campaign.objects.get(pk=campaign.pk)
    dataset = describe(campaign, selection)
    with TemporaryFile() as file:
        items = ItemSpool(file, campaign, selection, with_labels=with_labels)
        if Campaign.objects.get(pk=campaign.pk).senses_version != campaign.senses_version:
            raise ConflictError(_("The senses changed while the gold was being read. Try again."))

        def sentences() -> Iterator[GoldSentence]:
            plain = _sentences(items, whole_corpus=whole_corpus)
            return add_work(campaign, plain) if with_work else plain

        yield dataset, sentences


def watched(sentences: Sentences, total: int, progress: Progress) -> Sentences:
    """Report the items that go by, over all passes."""
    done = 0

    def watch() -> Iterator[GoldSentence]:
        nonlocal done
        for sentence in sentences():
            yield sentence
            progress(done := done + len(sentence.items), total)

    return watch


def _sentences(items: Iterable[Placed], *, whole_corpus: bool) -> Iterator[GoldSentence]:
    for corpus_id, in_corpus in groupby(items, key=itemgetter(0)):
        corpus = Corpus.objects.get(pk=corpus_id)
        both = merge(in_corpus, _whole_treebank(corpus) if whole_corpus else (), key=_POSITION)
        placed = (next(twins) for _position, twins in groupby(both, key=_POSITION))
        for batch in batched(placed, _SENTENCES_A_QUERY):
            rows = (
                Sentence.objects.filter(corpus=corpus, position__in=map(_POSITION, batch))
                .order_by("position")
                .values_list("text", "position", "key", "document", "source_format", "source")
            )
            for (_corpus, _position, gold), (text, *details) in zip(batch, rows, strict=True):
                yield GoldSentence._make((text, gold, corpus.name, *details, ()))


def _whole_treebank(corpus: Corpus) -> Iterable[Placed]:
    """Place every CoNLL-U sentence, with no item, so that its file can be given back whole."""
    if corpus.sentences.filter(position__gte=limits.WHOLE_CORPUS_SENTENCES).exists():
        return ()
    treebank = corpus.sentences.filter(source_format="conllu").order_by("position")
    return ((corpus.pk, position, ()) for position in treebank.values_list("position", flat=True))
