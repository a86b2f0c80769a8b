"""Wordnets: WN-LMF, and the database files of Princeton's WordNet."""

from senses.formats.wordnets.reading import is_wordnet, read_wordnet

__all__ = ["is_wordnet", "read_wordnet"]
