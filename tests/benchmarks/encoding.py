"""Encoding speed against the padded float32 baseline, and what the speed costs in accuracy.

python -m tests.benchmarks.encoding [--speed-only]
"""

import argparse
import random
import time
from collections import defaultdict
from dataclasses import replace
from statistics import fmean

import numpy as np
import torch
import transformers

from core.text import sentence_fingerprint
from corpora.formats import read_corpus, read_key_file
from senses.wsd import DEFAULT_READING, RECIPES, Lemma, Target, Trials, Usage
from senses.wsd.encoder import Encoder
from tests.data import public_data

MODEL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
ROUND = 128


def instances():
    keys = read_key_file(public_data("fse/fse-44.gold.key.txt"))
    return [
        (found.lemma, Target(sentence.text, found.start, found.end), keys[found.key][0])
        for sentence in read_corpus(public_data("fse/fse-44.data.xml"))
        for found in sentence.occurrences
    ]


def padded_baseline(device):
    """FLUE's documented settings: every layer in float32, batches of 32 padded to 80 pieces."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    model = transformers.AutoModel.from_pretrained(MODEL, dtype=torch.float32).eval().to(device)

    @torch.inference_mode()
    def encode(targets):
        for start in range(0, len(targets), 32):
            texts = [target.text for target in targets[start : start + 32]]
            options = {"padding": "max_length", "max_length": 80, "truncation": True}
            batch = tokenizer(texts, return_tensors="pt", **options).to(device)
            model(**batch).last_hidden_state.cpu()

    return encode


def speeds(slow, fast, targets):
    """Targets a second for each, by the clock and by CPU time.

    They take turns, so that a machine that slows down for a while slows both.
    """
    slow(targets[:4]), fast(targets[:4])
    shares = [targets[start : start + ROUND] for start in range(0, len(targets), ROUND)]
    seconds = np.sum([(timed(slow, share), timed(fast, targets)) for share in shares], axis=0)
    return len(targets) / seconds[0], len(shares) * len(targets) / seconds[1]


def timed(encode, targets):
    clock, cpu = time.perf_counter(), time.process_time()
    encode(targets)
    return time.perf_counter() - clock, time.process_time() - cpu


def encoded_lemmas(encoder, gold):
    labels = defaultdict(list)
    vectors = encoder.encode([target for _, target, _ in gold])
    for (lemma, target, sense), vector in zip(gold, vectors, strict=True):
        labels[lemma].append(Usage(target, vector, sentence_fingerprint(target.text), sense))
    return [
        Lemma(name, labels=usages, occurrences=[replace(u, sense="") for u in usages[:50]])
        for name, usages in labels.items()
    ]


def is_right(prediction):
    return bool(prediction.ranking) and prediction.ranking.sense == prediction.usage.sense


def online_accuracy(encoder, gold):
    predictions = Trials(RECIPES["default"], encoded_lemmas(encoder, gold)).online(5)
    return 100 * fmean(map(is_right, predictions))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=384)
    parser.add_argument("--speed-only", action="store_true")
    options = parser.parse_args()
    gold = instances()
    sample = [target for _, target, _ in random.Random(0).sample(gold, options.sentences)]
    encoder = Encoder(MODEL, DEFAULT_READING)
    print(f"{len(sample)} sentences, {encoder.device}, {torch.get_num_threads()} threads")
    slow, fast = speeds(padded_baseline(encoder.device), encoder.encode, sample)
    for index, clock in enumerate(("by the clock", "by CPU time")):
        print(
            f"{clock}: baseline {slow[index]:.1f} a second, {encoder.precision} {fast[index]:.1f},"
            f" {fast[index] / slow[index]:.1f} times as fast"
        )
    if not options.speed_only:
        exact = Encoder(MODEL, replace(DEFAULT_READING, reach=256, narrowing=None), "float32")
        print(f"online accuracy, float32, every piece: {online_accuracy(exact, gold):.2f}")
        print(f"online accuracy, as served: {online_accuracy(encoder, gold):.2f}")


if __name__ == "__main__":
    main()
