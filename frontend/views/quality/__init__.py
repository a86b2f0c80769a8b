"""Annotators' quality and training, and the log of what was done."""
