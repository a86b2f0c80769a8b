"""Settling disputes: the lists, the evidence on an item, and the verdicts."""
