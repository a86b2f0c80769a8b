"""A campaign on `mettre`, whose first sentence has `mettre en place` with a gap."""

from annotation.answers import ExtentAnswer
from annotation.campaigns.lifecycle import create_campaign
from annotation.campaigns.sampling import Sampling
from annotation.models import Campaign
from corpora.formats import conllu
from corpora.importing import store_corpus
from corpora.models import Corpus
from tests.builders import claim, key, make_inventory
from tests.corpora.test_expressions import PUT, source

SENSES = {"mettre": 2, "mettre en place": 3, "mettre en scène": 1, "mettre tout": 1}
PLAIN = "Elle il PRON 2 nsubj; met mettre VERB 0 root; ça ça PRON 2 obj"


def in_place(number):
    """The answer on `Il met tout en place` that is this sense of the expression."""
    answer = key("mettre en place", number) if isinstance(number, int) else number
    return ExtentAnswer("mettre en place", "VERB", ((3, 6), (12, 20)), answer).answer


def make_expression_campaign(
    lemmas=("mettre",), order="lemma", sentences=(PUT, PLAIN), senses=SENSES, **rules
):
    blocks = iter([(1, source(words)) for words in sentences])
    corpus = store_corpus(Corpus(name="texts"), conllu.read_sources(blocks, "a", None, {}, "fr"))
    campaign = Campaign(name="verbs", inventory=make_inventory(senses), suggestions="off", **rules)
    create_campaign(campaign, [corpus], Sampling(lemmas=lemmas, order=order), manager=None)
    return campaign


def slot_on(campaign, user, beginning="Il met", lemma="mettre"):
    slots = (slot for slot in claim(campaign, user, 9) if slot.item.lemma.lemma == lemma)
    return next(slot for slot in slots if slot.item.occurrence.sentence.text.startswith(beginning))
