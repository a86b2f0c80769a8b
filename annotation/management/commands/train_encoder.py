from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management.base import PolysemeCommand, Result, progress_bar
from corpora.models import Corpus
from senses.wsd.small.folders import KINDS


class Command(PolysemeCommand):
    help = "Train a small encoder on a corpus, with no label. Run again, it goes on after a stop."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--kind", type=str.lower, choices=KINDS, required=True)
        add("--corpus", required=True, metavar="NAME", help="an imported corpus")
        add("--out", type=Path, required=True, metavar="DIR", help="the folder, for --encoder")
        add("--epochs", type=int, metavar="N", help="0 saves it untrained (default: by size)")
        add("--pipeline", default="", help="spaCy: parses for dag2vec, or word vectors for awe")

    def run(self, **options: Any) -> Result:
        corpus = Corpus.named(options["corpus"])
        from annotation.encoders.training import train_encoder  # Imports torch.

        kind, out, epochs, pipeline = (options[n] for n in ("kind", "out", "epochs", "pipeline"))
        with progress_bar("Training") as progress:
            return train_encoder(kind, corpus, out, epochs, pipeline, progress)

    def describe(self, result: Result) -> str:
        lines = ["Saved {kind} in {folder}. Words: {words}. Epochs: {epochs}.".format(**result)]
        if result["held_out_loss"] is not None:
            first, last = result["losses"][0], result["held_out_loss"]
            lines.append(f"Held-out loss: {last:.3f}, from {first:.3f} before training.")
        return "\n".join(lines)
