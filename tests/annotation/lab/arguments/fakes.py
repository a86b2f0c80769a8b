"""A parser without spaCy, and a campaign whose corpus has a parse of its own."""

import re

from annotation.campaigns.lifecycle import create_campaign
from annotation.campaigns.sampling import Sampling
from annotation.models import Campaign
from corpora.formats import Token
from corpora.formats.conllu import read_sources
from corpora.importing import store_corpus
from corpora.models import Corpus
from tests.builders import make_inventory
from tests.corpora.trees import source

# "Le 😀 plan aboutit au traité N", where the emoji takes two UTF-16 units.
TO_SOMETHING = (
    "Le//DET/3/det 😀//SYM/3/dep plan//NOUN/4/nsubj aboutit/aboutir/VERB/0/root "
    "5-6/au à//ADP/7/case le//DET/7/det traité//NOUN/4/obl:arg {}//NUM/7/nummod"
)
ALONE = "Enquête/enquête/NOUN/3/nsubj {}//NUM/1/nummod aboutit/aboutir/VERB/0/root"


def parse_flat(text):
    """The last word is the object of the first that ends in r, as the builders' targets do."""
    words = list(re.finditer(r"\w+", text))
    verb = next(n for n, word in enumerate(words) if word[0].endswith("r"))
    relations = {verb: "root", len(words) - 1: "obj"}
    return [
        Token(word[0], *word.span(), head=None if n == verb else verb, relation=relation)
        for n, word in enumerate(words)
        for relation in [relations.get(n, "dep")]
    ]


def parsed_campaign(trees):
    sources = ((1, source(tree.format(n))) for n, tree in enumerate(trees))
    records = read_sources(sources, "trees", None, {})
    corpus = store_corpus(Corpus(name="trees", language="fr"), records)
    campaign = Campaign(name="verbs", inventory=make_inventory({"aboutir": 3}))
    create_campaign(campaign, [corpus], Sampling(), manager=None)
    return campaign
