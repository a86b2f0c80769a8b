"""The gold, its exports and its releases."""
