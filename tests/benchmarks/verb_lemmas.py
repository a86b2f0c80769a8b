"""How many of a treebank's verbs a pipeline finds: `python -m tests.benchmarks.verb_lemmas`."""

import argparse
from unittest.mock import patch

from corpora import parsing
from corpora.formats import read_corpus
from tests.data import public_data


def share_found(sentences, pipeline):
    """A verb is found if it has both its part of speech and its lemma."""
    parsing._load.cache_clear()
    parses = parsing.parse_sentences([sentence.text for sentence in sentences], pipeline)
    found = [
        (verb.start, verb.lemma, "VERB") in {(t.start, t.lemma, t.pos) for t in parse}
        for sentence, parse in zip(sentences, parses, strict=True)
        for verb in sentence.occurrences
        if verb.pos == "VERB"
    ]
    return f"{sum(found)} of {len(found)} verbs, {sum(found) / len(found):.1%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", nargs="?", default="fr_core_news_sm")
    pipeline = parser.parse_args().pipeline
    sentences = list(read_corpus(public_data("sequoia/fr_sequoia-ud-test.conllu")))
    with patch.object(parsing, "_add_present_tense"):
        print("spaCy alone:", share_found(sentences, pipeline))
    print("Polyseme:", share_found(sentences, pipeline))


if __name__ == "__main__":
    main()
