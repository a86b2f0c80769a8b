"""Agreement and progress on the lemmas that the caller passes in, as figures, charts and files."""
