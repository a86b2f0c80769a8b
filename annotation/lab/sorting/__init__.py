"""Finding the senses of a word that has no entry, from its occurrences."""
