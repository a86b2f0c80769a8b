"""How many of a treebank's arguments a pipeline finds: `python -m tests.benchmarks.arguments`."""

import argparse
import time

from corpora.arguments import find_arguments
from corpora.formats import read_corpus
from corpora.formats.tokens import sentence_tokens
from corpora.parsing import parse_sentences
from tests.data import public_data


def slots(sentence, tokens):
    """Each verb's arguments, by function and by where their last word ends."""
    return {
        (verb.start, argument.function, argument.spans[-1][1])
        for verb in sentence.occurrences
        for argument in find_arguments(tokens, verb.start, verb.end)
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", nargs="?", default="fr_core_news_sm")
    pipeline = parser.parse_args().pipeline
    sentences = list(read_corpus(public_data("sequoia/fr_sequoia-ud-test.conllu")))
    list(parse_sentences(["Il pleut."], pipeline))
    start = time.process_time()
    parses = list(parse_sentences([sentence.text for sentence in sentences], pipeline))
    print(f"{len(sentences) / (time.process_time() - start):.0f} sentences a second of CPU")
    pairs = [
        (slots(sentence, sentence_tokens(sentence)), slots(sentence, tokens))
        for sentence, tokens in zip(sentences, parses, strict=True)
    ]
    right = sum(len(gold & found) for gold, found in pairs)
    gold, found = (sum(map(len, column)) for column in zip(*pairs, strict=True))
    print(f"{gold} arguments: precision {right / found:.1%}, recall {right / gold:.1%}")


if __name__ == "__main__":
    main()
