"""Seeded chance, and what makes two sentences the same."""

import hashlib

from annotation.exports.records import GoldSentence


def letters(sentence: GoldSentence) -> str:
    """Return what copies of a sentence share, whatever their spacing, case and apostrophes."""
    return "".join(sentence.text.replace("’", "'").split()).casefold()


def draw(seed: int, text: str) -> int:
    """Return 64 random bits that no version of Python will ever draw otherwise."""
    return int.from_bytes(hashlib.blake2b(f"{seed} {text}".encode(), digest_size=8).digest())
