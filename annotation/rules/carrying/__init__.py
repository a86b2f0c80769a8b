"""Carrying labels and decisions over a revision of the senses, so that they keep their meaning."""
